"""Definitions in the course's `reference/`, as source that can stand in a notebook."""

import ast
import copy
import textwrap
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from autograder.course.regions import CODE_STUB

PACKAGE = "reference"
MISTAKES = f"{PACKAGE}.mistakes"


class Module:
    def __init__(self, root: Path, name: str) -> None:
        self._root = root
        self._package = name.partition(".")[0]
        self.path = _file_of(root, name)
        try:
            self._body = ast.parse(self.path.read_bytes()).body
        except (OSError, SyntaxError) as error:
            raise ValueError(f"needs {self.path}, which cannot be read: {error}") from None

    def pieces(self, name: str, provided: Collection[str] = ()) -> list[str]:
        """The definition, after all that it uses but what the notebook has `provided`."""
        found = list(self._definition(name, {name, *provided}))
        if not found:
            raise ValueError(f"imports {name}; define it in {self.path}")
        return found

    def stub(self, name: str) -> str:
        for node in self._body:
            if isinstance(node, ast.FunctionDef) and node.name == name:
                function = _without_annotations(node)
                function.body = function.body[:1] if ast.get_docstring(function) else []
                return ast.unparse(function) + "\n" + textwrap.indent(CODE_STUB, "    ")
        raise ValueError(f"imports {name}; define a function of that name in {self.path}")

    def _definition(self, name: str, seen: set[str]) -> Iterator[str]:
        for node in self._body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    if name == (alias.asname or alias.name.partition(".")[0]):
                        yield from self._import(node, alias, seen)
            elif name in _names_bound(node):
                bare = _without_annotations(node) if isinstance(node, ast.FunctionDef) else node
                for used in _free_names(bare):
                    if used not in seen:
                        seen.add(used)
                        yield from self._definition(used, seen)
                yield ast.unparse(bare)

    def _import(
        self, node: ast.Import | ast.ImportFrom, alias: ast.alias, seen: set[str]
    ) -> Iterator[str]:
        if module := _module_in(self._package, node):
            yield from Module(self._root, module)._definition(alias.name, seen | {alias.name})
            if alias.asname:
                yield f"{alias.asname} = {alias.name}"
        else:
            single = copy.copy(node)
            single.names = [alias]
            yield ast.unparse(single)


def source_of(root: Path, names: Iterable[tuple[str, str]], provided: Collection[str] = ()) -> str:
    """These (module, name) pairs, each piece once, with the imports at the top."""
    pieces = dict.fromkeys(p for m, name in names for p in Module(root, m).pieces(name, provided))
    imports = [piece for piece in pieces if piece.startswith(("import ", "from "))]
    rest = [piece for piece in pieces if piece not in imports]
    return "\n\n".join(filter(None, ["\n".join(imports), *rest]))


def enclosed(source: str, result: str, target: str) -> str:
    """Code that runs `source` and keeps `result` as `target`. Its other names stay its own."""
    body = textwrap.indent(f"{source}\n\nreturn {result}", "    ")
    return f"def _enclosed():\n{body}\n\n{target} = _enclosed()"


def imported_names(cell_source: str) -> list[tuple[str, str]]:
    """The (module, name) pairs of a cell that only imports from `reference`."""
    try:
        body = ast.parse(cell_source).body
    except SyntaxError:
        return []
    imports = [n for n in body if isinstance(n, ast.ImportFrom) and _module_in(PACKAGE, n)]
    renames = any(alias.asname for node in imports for alias in node.names)
    if imports and (len(imports) < len(body) or renames):
        raise ValueError(f"imports from {PACKAGE}, so leave only such imports in it, without `as`")
    return [(str(node.module), alias.name) for node in imports for alias in node.names]


def mistakes_module(module: str, function: str) -> str:
    return f"{MISTAKES}{module.removeprefix(PACKAGE)}.{function}"


def has_mistakes(course: Path, module: str, function: str) -> bool:
    return _file_of(course, mistakes_module(module, function)).is_file()


def _file_of(root: Path, module: str) -> Path:
    return root.joinpath(*module.split(".")).with_suffix(".py")


def _module_in(package: str, node: ast.stmt) -> str | None:
    module = node.module if isinstance(node, ast.ImportFrom) else None
    return module if module and module.partition(".")[0] == package else None


def _free_names(node: ast.stmt) -> list[str]:
    """A parameter that happens to be called like a solution must not bring that along."""
    names = [item for item in ast.walk(node) if isinstance(item, ast.Name)]
    local = {item.arg for item in ast.walk(node) if isinstance(item, ast.arg)}
    local |= {item.id for item in names if isinstance(item.ctx, ast.Store)}
    outside = node.args.defaults if isinstance(node, ast.FunctionDef) else []
    local -= {item.id for it in outside for item in ast.walk(it) if isinstance(item, ast.Name)}
    return [item.id for item in names if item.id not in local]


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
