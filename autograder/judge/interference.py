"""Whether a check meets the same names at the end of a notebook as at its own place."""

from collections import defaultdict
from collections.abc import Container

from autograder.course.names import Names, names_in, union
from autograder.course.notebook import Cell

# With more code than this, running the cells again is quicker than reading them.
_MOST_CHARACTERS = 100_000


class Interference:
    """The cells in `aside` count as later ones, since a run for scores leaves them out."""

    def __init__(self, cells: list[Cell], aside: Container[int]) -> None:
        code = {index: cell.source for index, cell in enumerate(cells) if cell.is_code}
        self._is_read = sum(map(len, code.values())) <= _MOST_CHARACTERS
        self._names = {index: names_in(it) for index, it in code.items() if self._is_read}
        self._aside = aside

    def spares(self, asked: set[str], place: int) -> bool:
        """No later cell sets what these rest on, or uses data among that: it might change it."""
        if not self._is_read:
            return False
        before: list[Names] = []
        later: list[Names] = []
        for index, statements in self._names.items():
            (later if index >= place or index in self._aside else before).extend(statements)
        needed = _reached(asked, before) | {"*"}
        imported = union(it.imports for it in before)
        changed = union(
            (it.binds | it.deletes | it.imports) - (it.imports & imported) for it in later
        )
        data = needed & union(it.binds - it.imports for it in before if not it.is_definition)
        if data:
            changed |= data & _reached(union(it.reads for it in later), before + later)
        return needed.isdisjoint(changed)


def _reached(names: set[str], statements: list[Names]) -> set[str]:
    """These names, and all that went into them."""
    binders = defaultdict(list)
    for number, statement in enumerate(statements):
        for name in statement.binds:
            binders[name].append(number)
    reached, waiting = set(names), list(names)
    seen: set[int] = set()
    while waiting:
        for number in set(binders[waiting.pop()]) - seen:
            seen.add(number)
            waiting += statements[number].reads - reached
            reached |= statements[number].reads
    return reached
