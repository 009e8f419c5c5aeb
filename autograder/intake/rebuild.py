"""Rebuilds a student's notebook on the instructor's copy, which decides the tests and points."""

from collections import defaultdict
from collections.abc import Callable

import msgspec

from autograder.course.hints import without_hints
from autograder.course.ipynb import RawCell
from autograder.course.notebook import Cell, Notebook


class Rebuilt(msgspec.Struct):
    name: str
    cells: list[Cell]
    file: str | None = None
    repairs: list[str] = msgspec.field(default_factory=list)
    # Answer cells that were not found. Their work may stand in one of the student's own cells.
    lost_answers: list[str] = msgspec.field(default_factory=list)

    @property
    def work(self) -> list[str]:
        """What the student wrote in the answer cells."""
        answers = (cell for cell in self.cells if cell.role == "answer")
        return [cell.source for cell in answers if not is_unanswered(cell)]


def is_unanswered(answer: Cell) -> bool:
    return not answer.source.strip() or answer.is_as_released(answer.source)


def match_cells(notebook: Notebook, theirs: list[RawCell]) -> dict[int, int]:
    """For each of the instructor's cells that the student still has, where it now stands."""
    keys: list[tuple[Callable[[Cell], object], Callable[[RawCell], object]]] = [
        (lambda cell: cell.grade_id, lambda raw: raw.nbgrader.get("grade_id")),
        (lambda cell: cell.id, lambda raw: raw.id),
        (lambda cell: cell.released.strip(), lambda raw: raw.text.strip()),
    ]
    matches: dict[int, int] = {}
    for our_key, their_key in keys:
        taken = set(matches.values())
        free = defaultdict(list)
        for place, raw in enumerate(theirs):
            if place not in taken and isinstance(key := their_key(raw), str) and key:
                free[key].append(place)
        for index, cell in enumerate(notebook.cells):
            places = free.get(str(our_key(cell) or ""))
            if index in matches or not places:
                continue
            # Among copies, the answer is one that was worked on; any other cell, one that was not.
            wanted = cell.role != "answer"
            fitting = (p for p in places if cell.is_as_released(theirs[p].text) == wanted)
            matches[index] = next(fitting, places[0])
            places.remove(matches[index])
    return matches


def rebuild(notebook: Notebook, theirs: list[RawCell], file: str | None) -> Rebuilt:
    """The student's cells in their order, with the instructor's tests and locked cells restored."""
    matches = match_cells(notebook, theirs)
    owners = {place: notebook.cells[index] for index, place in matches.items()}
    originals = {cell.grade_id: cell for cell in notebook.cells if cell.grade_id}
    rebuilt = Rebuilt(notebook.name, [], file)
    strayed = _tests_above_their_answer(notebook, matches)

    # Each cell that has a grade_id heads a group, with the cells below it that have none.
    groups: dict[str, list[Cell]] = {"": []}
    group = groups[""]
    for place, raw in enumerate(theirs):
        original = originals.get(str(raw.nbgrader.get("grade_id")))
        if place in strayed:
            continue
        if cell := owners.get(place):
            if cell.grade_id:
                group = groups[cell.grade_id] = []
            group.append(_merge(cell, raw, rebuilt.repairs))
        elif original and original.is_as_released(raw.text):
            rebuilt.repairs.append(f"A second copy of the cell {original.grade_id} was left out.")
        elif (own := _own(raw)).source.strip():
            group.append(own)

    group = groups[""]
    for grade_id, cell in originals.items():
        if grade_id in groups:
            group = groups[grade_id]
        elif cell.role == "answer":
            group.append(msgspec.structs.replace(cell, source=""))
            rebuilt.lost_answers.append(grade_id)
        else:
            group.append(cell)
            if cell.is_code and file:
                rebuilt.repairs.append(f"The cell {grade_id} was put back in its place.")
    rebuilt.cells = [cell for group in groups.values() for cell in group]
    return rebuilt


def _tests_above_their_answer(notebook: Notebook, matches: dict[int, int]) -> set[int]:
    places, answer_place = set(), -1
    for index, cell in enumerate(notebook.cells):
        if cell.is_code_answer:
            answer_place = matches.get(index, -1)
        elif cell.role == "test" and matches.get(index, answer_place) < answer_place:
            places.add(matches[index])
    return places


def _merge(cell: Cell, raw: RawCell, repairs: list[str]) -> Cell:
    if cell.role == "plain":
        return cell if raw.text == cell.source else _own(raw)
    if cell.is_code and raw.cell_type != cell.type:
        repairs.append(f"The cell {cell.grade_id} was turned back into code.")
    if cell.role == "answer":
        return msgspec.structs.replace(cell, source=raw.text, attachments=raw.attachments)
    if cell.is_code and not cell.is_as_released(raw.text) and raw.text != cell.source:
        repairs.append(f"The cell {cell.grade_id} had been changed, so the original was used.")
    return cell


def _own(raw: RawCell) -> Cell:
    return Cell("own", raw.cell_type, without_hints(raw.text), attachments=raw.attachments)
