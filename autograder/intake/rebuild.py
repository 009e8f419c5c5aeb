"""Rebuilds a student's notebook on the instructor's copy, which decides the tests and points."""

import ast
import functools
from collections import defaultdict

import msgspec

from autograder.course.hints import without_hints
from autograder.course.ipynb import RawCell
from autograder.course.names import defined_in, statements_of, words_in
from autograder.course.notebook import SKIP_TAG, Cell, Notebook, role_of
from autograder.intake.matching import (
    BY_METADATA,
    Match,
    Matching,
    in_order,
    is_unanswered,
    names_asked_for,
)
from autograder.intake.unrunnable import leave_out_unrunnable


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


def rebuild(notebook: Notebook, theirs: list[RawCell], file: str | None) -> Rebuilt:
    """The instructor's cells, with the student's answers in them and own cells among them."""
    return _Rebuilding(notebook, theirs, file).finish()


class _Rebuilding:
    def __init__(self, notebook: Notebook, theirs: list[RawCell], file: str | None) -> None:
        self._notebook, self._cells, self._theirs = notebook, notebook.cells, theirs
        self._found = Matching(notebook, theirs).found
        self._rebuilt = Rebuilt(notebook.name, [], file)
        self._repairs = self._rebuilt.repairs if file else []

    def finish(self) -> Rebuilt:
        order = self._order()
        steady = in_order([self._found[index].place for index in order if index in self._found])
        own = self._own_cells(steady)
        self._take_answers_from_other_cells()
        self._report_finds(steady)
        # The student's cells come after what is put back, so that their own version wins.
        cells, waiting = self._rebuilt.cells, own[None]
        for index in order:
            if index in self._found or self._cells[index].role not in ("locked", "plain"):
                cells += waiting
                waiting = []
            cells += self._restored(index)
            waiting += own[index]
        cells += waiting
        self._rebuilt.cells = list(leave_out_unrunnable(cells, self._notebook, self._repairs))
        return self._rebuilt

    def _order(self) -> list[int]:
        """The instructor's, unless the student has put an answer above another that needs it."""
        blocks = _blocks(self._cells)
        places = {
            answer: self._found[answer].place
            for answer in blocks
            if answer is not None and answer in self._found
        }
        texts = {answer: self._theirs[place].text for answer, place in places.items()}
        is_on_purpose = any(
            names_asked_for(self._notebook, later) & words_in([texts[one]]) - defined_in(texts[one])
            for one in places
            for later in places
            if one < later and places[later] < places[one]
        )
        shuffled = iter(sorted(places, key=places.__getitem__) if is_on_purpose else places)
        answers = [next(shuffled) if answer in places else answer for answer in blocks]
        return [index for answer in answers for index in blocks[answer]]

    def _own_cells(self, steady: set[int]) -> dict[int | None, list[Cell]]:
        """By the instructor's cell that they follow."""
        owners = {match.place: index for index, match in self._found.items()}
        own: dict[int | None, list[Cell]] = defaultdict(list)
        anchor = above = None
        for place, raw in enumerate(self._theirs):
            if place in owners:
                above = owners[place]
                if self._is_needed_early(above):
                    own[anchor].append(self._merged(self._cells[above], self._found[above])[0])
                anchor = above if place in steady else anchor
            elif cell := self._own(raw):
                grade_id = raw.nbgrader.get("grade_id")
                is_second_half = above is not None and self._cells[above].grade_id == grade_id
                own[above if is_second_half else anchor].append(cell)
        return own

    def _is_needed_early(self, index: int) -> bool:
        """Whether the student has moved a provided cell up, above code of theirs that uses it."""
        cell, place = self._cells[index], self._found[index].place
        proper = max((it.place for other, it in self._found.items() if other < index), default=0)
        if proper < place or not cell.is_code or cell.role not in ("plain", "locked"):
            return False
        provided = {it.place for i, it in self._found.items() if self._cells[i].role != "answer"}
        used = words_in(self._theirs[p].text for p in range(place, proper + 1) if p not in provided)
        return any(statement.binds & used for statement in statements_of(cell.source))

    def _own(self, raw: RawCell) -> Cell | None:
        text = without_hints(raw.text)
        if not text.strip():
            return None
        grade_id = raw.nbgrader.get("grade_id")
        for cell in self._cells:
            is_a_copy = cell.grade_id == grade_id or cell.role in ("answer", "test")
            if is_a_copy and cell.is_as_released(text):
                self._repairs.append(f"A spare copy of the cell {cell.grade_id} was left out.")
                return None
        if role_of(raw) == "test" and all(cell.grade_id != grade_id for cell in self._cells):
            self._repairs.append("A test that is not in today's assignment was left out.")
            text = self._additions(raw, "")
        is_skipped = SKIP_TAG in raw.tags
        own = Cell("own", raw.cell_type, text, attachments=raw.attachments, is_skipped=is_skipped)
        return own if text else None

    def _take_answers_from_other_cells(self) -> None:
        """Two cells that are merged keep the metadata of only one."""
        self._answers = {
            index: self._theirs[match.place].text
            for index, match in self._found.items()
            if self._cells[index].role == "answer"
        }
        for index, cell in enumerate(self._cells):
            if not cell.is_code_answer or not is_unanswered(cell, self._answers.get(index, "")):
                continue
            for other, match in self._found.items():
                host, text = self._cells[other], self._theirs[match.place].text
                if not host.is_code or host.is_as_released(text):
                    continue
                new = defined_in(text) - defined_in(host.source)
                if new & names_asked_for(self._notebook, index):
                    self._answers[index] = text.replace(host.released, "")
                    self._repairs.append(f"The answer {cell.grade_id} was found in another cell.")
                    break

    def _report_finds(self, steady: set[int]) -> None:
        names = defaultdict(list)
        for index, match in sorted(self._found.items()):
            if grade_id := self._cells[index].grade_id:
                names[match.by].append(grade_id)
                if match.place not in steady:
                    self._repairs.append(f"The cell {grade_id} was moved back to its place.")
        self._repairs += [
            f"Found by {by}, not by {BY_METADATA}: the cell {', the cell '.join(cells)}."
            for by, cells in names.items()
            if by != BY_METADATA
        ]

    def _restored(self, index: int) -> list[Cell]:
        cell, match = self._cells[index], self._found.get(index)
        name = f"The cell {cell.grade_id}" if cell.grade_id else "A cell of the assignment"
        if match and cell.is_code and self._theirs[match.place].cell_type != cell.type:
            self._repairs.append(f"{name} was turned back into code.")
        if cell.role == "answer":
            if index not in self._answers:
                self._rebuilt.lost_answers.append(cell.grade_id)
            pictures = match and self._theirs[match.place].attachments
            source = self._answers.get(index, "")
            return [msgspec.structs.replace(cell, source=source, attachments=pictures)]
        if not match or not self._theirs[match.place].text.strip():
            if cell.is_code and cell.source.strip():
                self._repairs.append(f"{name} was put back in its place.")
            return [cell]
        return self._merged(cell, match)

    def _merged(self, cell: Cell, match: Match) -> list[Cell]:
        raw = self._theirs[match.place]
        if cell.is_as_released(raw.text) or raw.text == cell.source:
            return [cell]
        if cell.role == "plain":
            own = Cell("own", cell.type, raw.text, attachments=raw.attachments)
            return [msgspec.structs.replace(own, is_skipped=cell.is_skipped)]
        if not cell.is_code:
            return [cell]
        self._repairs.append(
            f"The cell {cell.grade_id} had been changed, so the original was used."
        )
        if not (added := self._additions(raw, cell.source)):
            return [cell]
        own = Cell("own", "code", added)
        return [own, cell] if cell.role == "test" else [cell, own]

    def _additions(self, raw: RawCell, original: str) -> str:
        """The imports and helpers that a student has put into a cell that is not theirs."""
        ours = {name for it in self._cells if it.is_code for name in defined_in(it.source)}
        return _added(raw.text, original, frozenset(ours))


@functools.lru_cache(32)  # once a cell is mended after its release, the whole class's differs
def _added(text: str, original: str, ours: frozenset[str]) -> str:
    known = {statement.source for statement in statements_of(original)}
    return "\n".join(
        statement.source
        for statement in statements_of(text)
        if isinstance(statement.node, ast.Import | ast.ImportFrom)
        or (statement.binds and statement.binds.isdisjoint(ours))
        if statement.source not in known
    )


def _blocks(cells: list[Cell]) -> dict[int | None, list[int]]:
    """Each code answer with its task and its tests. What opens the notebook is nobody's."""
    blocks: dict[int | None, list[int]] = {None: []}
    block, loose = blocks[None], []
    for index, cell in enumerate(cells):
        if cell.is_code_answer:
            block = blocks[index] = []
        loose.append(index)
        if cell.is_code_answer or cell.role == "test" or len(blocks) == 1:
            block += loose
            loose = []
    block += loose
    return blocks
