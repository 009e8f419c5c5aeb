"""Runs student code: a warm process, its confined forks, their limits, and the wire to them."""
