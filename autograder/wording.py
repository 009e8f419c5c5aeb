"""Phrases that every layer may need."""


def counted(number: int, noun: str) -> str:
    """Such as "1 seed" or "2 seeds"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
