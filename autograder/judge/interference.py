"""Whether a check meets the same names at the end of a notebook as at its own place."""

from collections.abc import Container, Iterable

from autograder.course.names import Names, names_in
from autograder.course.notebook import Cell


def is_undisturbed(asked: set[str], cells: list[Cell], place: int, aside: Container[int]) -> bool:
    """No later cell sets what these names rest on, or uses data among that: it might change it.

    The cells in `aside` count as later ones, since a run for scores leaves them out.
    """
    before: list[Names] = []
    later: list[Names] = []
    for index, cell in enumerate(cells):
        if cell.is_code:
            (later if index >= place or index in aside else before).extend(names_in(cell.source))
    needed = _reached(asked, before) | {"*"}
    imported = _union(it.imports for it in before)
    if any(needed & (it.binds | it.deletes | it.imports) - (it.imports & imported) for it in later):
        return False
    data = needed & _union(it.binds - it.imports for it in before if not it.is_definition)
    used = _union(it.reads for it in later)
    return not data or data.isdisjoint(_reached(used, before + later))


def _reached(names: set[str], statements: list[Names]) -> set[str]:
    """These names, and all that went into them."""
    reached = set(names)
    while (
        more := _union(it.reads for it in statements if not reached.isdisjoint(it.binds)) - reached
    ):
        reached |= more
    return reached


def _union(sets: Iterable[set[str]]) -> set[str]:
    return set().union(*sets)
