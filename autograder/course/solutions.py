"""Functions in the course's `reference/`, read as text and never imported."""

import ast
import copy
import textwrap
from collections.abc import Iterator
from pathlib import Path

from autograder.course.regions import CODE_STUB

PACKAGE = "reference"


class Module:
    def __init__(self, course: Path, name: str) -> None:
        self._course = course
        self.path = course.joinpath(*name.split(".")).with_suffix(".py")
        try:
            self._body = ast.parse(self.path.read_bytes()).body
        except (OSError, SyntaxError) as error:
            raise ValueError(f"needs {self.path}, which cannot be read: {error}") from None

    def public_functions(self) -> list[str]:
        functions = (node for node in self._body if isinstance(node, ast.FunctionDef))
        return [node.name for node in functions if not node.name.startswith("_")]

    def source(self, name: str, *, called: str | None = None) -> str:
        """The function after all that it uses, ready to stand in a notebook."""
        function = self._function(name)
        needs = dict.fromkeys(self._needs(function, seen={name}))
        function.name = called or name
        return "\n\n".join([*needs, ast.unparse(function)])

    def stub(self, name: str) -> str:
        function = self._function(name)
        function.body = function.body[:1] if ast.get_docstring(function) else []
        return ast.unparse(function) + "\n" + textwrap.indent(CODE_STUB, "    ")

    def _function(self, name: str) -> ast.FunctionDef:
        for node in self._body:
            if isinstance(node, ast.FunctionDef) and node.name == name:
                return _without_annotations(node)
        raise ValueError(f"imports {name}; define a function of that name in {self.path}")

    def _needs(self, node: ast.stmt, seen: set[str]) -> Iterator[str]:
        for used in (item.id for item in ast.walk(node) if isinstance(item, ast.Name)):
            if used not in seen:
                seen.add(used)
                yield from self._definition(used, seen)

    def _definition(self, name: str, seen: set[str]) -> Iterator[str]:
        for node in self._body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    if name == (alias.asname or alias.name.partition(".")[0]):
                        yield from self._import(node, alias)
            elif name in _names_bound(node):
                bare = _without_annotations(node) if isinstance(node, ast.FunctionDef) else node
                yield from self._needs(bare, seen)
                yield ast.unparse(bare)

    def _import(self, node: ast.Import | ast.ImportFrom, alias: ast.alias) -> Iterator[str]:
        if module := _reference_module(node):
            yield from Module(self._course, module)._definition(alias.name, {alias.name})
            if alias.asname:
                yield f"{alias.asname} = {alias.name}"
        else:
            single = copy.copy(node)
            single.names = [alias]
            yield ast.unparse(single)


def imported_solutions(cell_source: str) -> list[tuple[str, str]]:
    """The (module, function) pairs of a cell that only imports from `reference`."""
    try:
        body = ast.parse(cell_source).body
    except SyntaxError:
        return []
    imports = [
        node for node in body if isinstance(node, ast.ImportFrom) and _reference_module(node)
    ]
    renames = any(alias.asname for node in imports for alias in node.names)
    if imports and (len(imports) < len(body) or renames):
        raise ValueError(f"imports from {PACKAGE}, so leave only such imports in it, without `as`")
    return [(str(node.module), alias.name) for node in imports for alias in node.names]


def known_mistakes(course: Path, module: str, function: str) -> dict[str, str]:
    """Wrong versions of `reference.a.f`, by name, from `reference/mistakes/a/f.py`."""
    name = f"{PACKAGE}.mistakes{module.removeprefix(PACKAGE)}.{function}"
    if not course.joinpath(*name.split(".")).with_suffix(".py").exists():
        return {}
    mistakes = Module(course, name)
    return {
        mistake.replace("_", "-"): mistakes.source(mistake, called=function)
        for mistake in mistakes.public_functions()
    }


def _reference_module(node: ast.stmt) -> str | None:
    module = node.module if isinstance(node, ast.ImportFrom) else None
    return module if module and module.partition(".")[0] == PACKAGE else None


def _names_bound(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            return [node.name]
        case ast.Assign(targets=targets):
            return [i.id for target in targets for i in ast.walk(target) if isinstance(i, ast.Name)]
        case ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
    return []


def _without_annotations(function: ast.FunctionDef) -> ast.FunctionDef:
    """They name types that the notebook has not imported."""
    function = copy.deepcopy(function)
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return function
