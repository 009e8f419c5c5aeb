"""Finds each of the instructor's cells in a student's notebook, however that was treated."""

import bisect
import functools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from autograder.course.ipynb import RawCell
from autograder.course.names import defined_in, words_in
from autograder.course.notebook import Cell, Notebook

# The share of their words that an edited cell has in common with the original.
_ALIKE = 0.6
_WORD = re.compile(r"\w+")


class Match(NamedTuple):
    place: int
    # Completes "It was found by ...".
    by: str


BY_METADATA, BY_ID, BY_TEXT = "its metadata", "its id", "its text"
BY_NAMES, BY_PLACE = "the names that it defines", "its place"


def is_unanswered(answer: Cell, source: str | None = None) -> bool:
    source = answer.source if source is None else source
    return not source.strip() or answer.is_as_released(source)


def names_asked_for(notebook: Notebook, index: int) -> set[str]:
    """What an answer cell must define, as far as the rest of the notebook shows."""
    answer = notebook.cells[index]
    used = words_in(cell.source for cell in notebook.cells[index + 1 :] if cell.is_code)
    solved = {name for _, name in answer.solutions}
    return solved or defined_in(answer.source) & (used | defined_in(answer.released))


def in_order(places: list[int]) -> set[int]:
    """The most of these that have not been moved: the longest rising run, gaps allowed."""
    ends: list[int] = []
    before: dict[int, int | None] = {}
    for place in places:
        length = bisect.bisect(ends, place)
        before[place] = ends[length - 1] if length else None
        ends[length : length + 1] = [place]
    run, last = set(), ends[-1] if ends else None
    while last is not None:
        run.add(last)
        last = before[last]
    return run


class Matching:
    """`found` maps the place of an instructor's cell to where the student has it."""

    def __init__(self, notebook: Notebook, theirs: list[RawCell]) -> None:
        self.found: dict[int, Match] = {}
        self._notebook, self._cells, self._theirs = notebook, notebook.cells, theirs
        self._texts = [raw.text for raw in theirs]
        self._copies = Counter(_squeezed(cell.released) for cell in self._cells)
        self._by_key(BY_METADATA, lambda it: it.grade_id, lambda it: it.nbgrader.get("grade_id"))
        self._by_key(BY_ID, lambda it: it.id, _id_of)
        self._by_text()
        self._by_names()
        self._by_likeness()
        self._by_place()

    def _free(self) -> list[int]:
        taken = {match.place for match in self.found.values()}
        return [p for p, text in enumerate(self._texts) if p not in taken and text.strip()]

    def _missing(self) -> list[tuple[int, Cell]]:
        return [(index, cell) for index, cell in enumerate(self._cells) if index not in self.found]

    def _by_key(
        self, by: str, ours: Callable[[Cell], object], theirs: Callable[[RawCell], object]
    ) -> None:
        taken = {match.place for match in self.found.values()}
        free = defaultdict(list)
        for place, raw in enumerate(self._theirs):
            if place not in taken and isinstance(key := theirs(raw), str) and key:
                free[key].append(place)
        for index, cell in self._missing():
            if places := free.get(str(ours(cell) or "")):
                # Among copies, an answer is one that was worked on; any other, one that was not.
                is_wanted = functools.partial(self._is_fitting, cell)
                self.found[index] = Match(next(filter(is_wanted, places), places[0]), by)
                places.remove(self.found[index].place)

    def _is_fitting(self, cell: Cell, place: int) -> bool:
        if cell.role == "answer":
            return not is_unanswered(cell, self._texts[place])
        return cell.is_as_released(self._texts[place])

    def _by_text(self) -> None:
        """Cells that read the same, such as stubs, are told apart by where they stand."""
        if not self._missing():
            return
        copies = self._copies
        free = defaultdict(list)
        for place in self._free():
            free[_squeezed(self._texts[place])].append(place)
        for index, cell in sorted(
            self._missing(), key=lambda it: copies[_squeezed(it[1].released)]
        ):
            key = _squeezed(cell.released)
            gap = self._gap(index) if copies[key] > 1 else range(len(self._theirs))
            if places := [place for place in free[key] if place in gap]:
                self.found[index] = Match(places[0], BY_TEXT)
                free[key].remove(places[0])

    def _by_names(self) -> None:
        """Also where the stub was left as it is, and the work stands in another cell."""
        for index, cell in enumerate(self._cells):
            match = self.found.get(index)
            if not cell.is_code_answer or (match and self._is_fitting(cell, match.place)):
                continue
            names, gap = names_asked_for(self._notebook, index), self._gap(index)
            # A name that other cells bind too, such as `x`, says little away from its place.
            others = (it for it in self._cells if it.is_code and it is not cell)
            telling = names.difference(*(defined_in(it.source) for it in others))
            candidates = [
                (place in gap, len(shared), -place)
                for place in self._free()
                if self._is_fitting(cell, place) and not self._is_a_copy(place)
                if (shared := defined_in(self._texts[place]) & (names if place in gap else telling))
            ]
            if candidates:
                self.found[index] = Match(-max(candidates)[2], BY_NAMES)

    def _is_a_copy(self, place: int) -> bool:
        return _squeezed(self._texts[place]) in self._copies

    def _by_likeness(self) -> None:
        for index, cell in self._missing():
            if cell.role != "answer":
                overlaps = {p: _overlap(cell.released, self._texts[p]) for p in self._in_gap(index)}
                if overlaps and overlaps[best := max(overlaps, key=overlaps.__getitem__)] >= _ALIKE:
                    self.found[index] = Match(best, BY_TEXT)

    def _by_place(self) -> None:
        for index, cell in self._missing():
            if cell.role == "answer":
                places = (p for p in self._in_gap(index) if self._theirs[p].cell_type == cell.type)
                if (place := next((p for p in places if not self._is_a_copy(p)), None)) is not None:
                    self.found[index] = Match(place, BY_PLACE)

    def _in_gap(self, index: int) -> Iterator[int]:
        return filter(self._gap(index).__contains__, self._free())

    def _gap(self, index: int) -> range:
        """The places between the cell's nearest neighbours that have been found."""
        others = sorted(item for item in self.found.items() if item[0] != index)
        steady = in_order([match.place for _, match in others])
        above = [it.place for other, it in others if other < index and it.place in steady]
        below = [it.place for other, it in others if other > index and it.place in steady]
        return range(max(above, default=-1) + 1, min(below, default=len(self._theirs)))


def likeness(notebook: Notebook, theirs: list[RawCell], stem: str) -> float:
    """How well a file with this name fits the notebook. It is 0 for any other work."""
    found = {i for i, it in Matching(notebook, theirs).found.items() if it.by != BY_PLACE}
    share = len(found) / max(len(notebook.cells), 1)
    is_named = stem.lower() == notebook.name.lower()
    exercises = {i for i, cell in enumerate(notebook.cells) if cell.role in ("answer", "test")}
    # Every assignment has a few cells in common with the others, such as its imports.
    if share >= 1 / 3 or (is_named and (found & exercises or not exercises)):
        return share + is_named
    answers = [index for index, cell in enumerate(notebook.cells) if cell.is_code_answer]
    asked = {name for index in answers for name in names_asked_for(notebook, index)}
    defined = {name for raw in theirs for name in defined_in(raw.text)}
    return share if answers and (found >= set(answers) or (asked and defined >= asked)) else 0


def _id_of(raw: RawCell) -> object:
    """Colab and Deepnote keep it in the metadata."""
    return raw.id or (raw.metadata or {}).get("id") or (raw.metadata or {}).get("cell_id")


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _overlap(one: str, other: str) -> float:
    if len(other) > 4 * len(one) + 100:
        return 0
    ours, theirs = (Counter(_WORD.findall(text)) for text in (one, other))
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)
