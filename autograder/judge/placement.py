"""Works out, from the instructor's notebook alone, what the examiner needs for each test cell."""

import ast
import builtins
import re
from collections.abc import Mapping

import msgspec

from autograder.course.names import Statement, reads_from_above, statements_of, union, words_in
from autograder.course.notebook import Cell, Notebook
from autograder.judge.hazards import hazard_in
from autograder.sandbox.link.briefing import Brief, Step


class Outside(msgspec.Struct):
    """A test cell that runs in the examiner. It may leave names behind for the student's code."""

    brief: Brief
    # Statements, by the names that they bind.
    imports: list[Step]
    definitions: list[Step]
    values: list[str]

    def for_notebook(
        self, earlier: set[str], later: set[str]
    ) -> tuple[Brief, list[str], list[str]]:
        """With only what these words of the student's cells might use."""
        anywhere = earlier | later
        handed_over = [name for name in self.values if name in later]
        return (
            msgspec.structs.replace(self.brief, handed_over=handed_over),
            [step.source for step in self.imports if not anywhere.isdisjoint(step.names)],
            [step.source for step in self.definitions if not later.isdisjoint(step.names)],
        )


class Placement(msgspec.Struct):
    """The test cells of one notebook, by grade_id."""

    outside: dict[str, Outside] = msgspec.field(default_factory=dict)
    # Why each of the others must run in the student's process.
    inside: dict[str, str] = msgspec.field(default_factory=dict)


def place(notebook: Notebook, inside: Mapping[str, str]) -> Placement:
    """`inside` holds the cells that are known already to need the student's process."""
    cells = [(cell, statements_of(cell.source)) for cell in notebook.cells if cell.is_code]
    placement = Placement(inside=_hazards(cells) | dict(inside))

    def is_outside(cell: Cell) -> bool:
        return cell.role == "test" and cell.grade_id not in placement.inside

    provided = [
        s for cell, body in cells if cell.role != "answer" and not is_outside(cell) for s in body
    ]
    wanted = union(_free_names(body) for cell, body in cells if is_outside(cell))
    needed = {id(statement) for statement in _slice(provided, wanted)}
    steps: list[Step] = []
    # Names that the student's code may rely on.
    theirs: set[str] = set(vars(builtins))
    for number, (cell, body) in enumerate(cells):
        if cell.role == "answer":
            stub = [s for s in statements_of(cell.released) if s.imports and not s.reads]
            steps += [Step(statement.source, sorted(statement.binds)) for statement in stub]
            steps.append(Step("", sorted(union(s.binds - s.imports for s in body))))
            theirs |= union(statement.reads for statement in body)
        elif not is_outside(cell):
            steps += [_step(statement) for statement in body if id(statement) in needed]
        else:
            later = [(is_outside(cell), body) for cell, body in cells[number + 1 :]]
            placement.outside[cell.grade_id] = _outside(cell, body, list(steps), theirs, later)
        if cell.role != "test":
            theirs |= union(statement.binds for statement in body)
    return placement


def _outside(
    cell: Cell,
    body: list[Statement],
    steps: list[Step],
    theirs: set[str],
    later: list[tuple[bool, list[Statement]]],
) -> Outside:
    deleted = union(statement.deletes for statement in body)
    bound = union(statement.binds - statement.imports for statement in body)
    brief = Brief(steps, sorted((bound & theirs) | deleted), sorted(deleted), [])

    # What a hidden test binds is kept from the student's code, unless the solution needs it.
    seen = statements_of(cell.released)
    seen_sources = {statement.source for statement in seen}
    hidden = union(s.binds for s in body if s.source not in seen_sources)
    for_tests, for_cells = (
        union(reads_from_above(below) for outside, below in later if outside == is_test)
        for is_test in (True, False)
    )
    left = (union(s.binds for s in seen) - (hidden & for_tests)) | (bound & for_cells)
    imports = [s for s in body if isinstance(s.node, ast.Import | ast.ImportFrom)]
    definitions = [s for s in body if s.is_definition and s.binds <= left]
    values = left - union(statement.binds for statement in imports + definitions)
    return Outside(brief, list(map(_step, imports)), list(map(_step, definitions)), sorted(values))


def _hazards(cells: list[tuple[Cell, list[Statement]]]) -> dict[str, str]:
    everything = [statement for _, body in cells for statement in body]
    imported = union(statement.imports for statement in everything)
    taken = union(statement.binds for statement in everything)
    found = {}
    helpers: list[Statement] = []
    for cell, body in cells:
        if cell.role == "test" and (
            hazard := hazard_in(cell.source, _slice(helpers, _free_names(body)), imported, taken)
        ):
            found[cell.grade_id] = f"it {hazard}"
        if cell.role != "answer":
            helpers += [statement for statement in body if statement.is_definition]
    return found


def _free_names(body: list[Statement]) -> set[str]:
    """All that a cell reads, but for its loops' own variables."""
    loops = (it.node for it in body if isinstance(it.node, ast.For))
    counters = words_in(ast.unparse(loop.target) for loop in loops) - reads_from_above(body)
    return union(statement.reads for statement in body) - counters


def _slice(statements: list[Statement], names: set[str]) -> list[Statement]:
    """Those on which these names depend."""
    libraries = union(statement.imports for statement in statements)
    chosen: dict[int, Statement] = {}
    while more := [
        statement
        for statement in statements
        if id(statement) not in chosen
        and (
            names & (statement.binds | (statement.touches - libraries))
            or "*" in statement.imports
            or (statement.touches & libraries and _prepares(statement))
        )
    ]:
        chosen |= {id(statement): statement for statement in more}
        names = names | union(statement.reads for statement in more)
    return list(chosen.values())


def _prepares(statement: Statement) -> bool:
    return bool(re.match(r"[\w.]*(\.seed|sys\.path\.\w+|\.set_printoptions)\(", statement.source))


def _step(statement: Statement) -> Step:
    return Step(statement.source, sorted(statement.binds))
