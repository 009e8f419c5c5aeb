"""Which global names each statement of a cell reads, binds and changes."""

import ast
import functools
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields

_MAGIC = re.compile(r"^([ \t]*)(?:\w+ *= *)?[%!](?![ =])[^\n]*", re.MULTILINE)
_DEFINITION = re.compile(
    r"^(?:(?:async +)?def|class) +(\w+)|^(\w[\w, ]{0,200})(?::[^=\n]{1,200})?=(?!=)", re.MULTILINE
)
_LONGEST = 200_000
_LONGEST_REMEMBERED = 5000
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(kw_only=True)
class Names:
    is_definition: bool = False
    # Such as a loop, which may read what it has itself bound.
    is_block: bool = False
    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    deletes: set[str] = field(default_factory=set)
    # Those of `binds` that it imports, and "*" if it imports all of a module.
    imports: set[str] = field(default_factory=set)
    # Names whose object it may change in place.
    touches: set[str] = field(default_factory=set)


@dataclass
class Statement(Names):
    node: ast.stmt

    @property
    def source(self) -> str:
        return ast.unparse(self.node)


def magics_in(source: str) -> list[str]:
    return [found[0].strip() for found in _MAGIC.finditer(source)]


def parse(source: str) -> ast.Module:
    """With `pass` for each of IPython's own lines. Raises SyntaxError."""
    try:
        return ast.parse(source)
    except SyntaxError:
        return ast.parse(_MAGIC.sub(r"\1pass", source))


def statements_of(source: str) -> list[Statement]:
    """A cell that Python cannot read has none, and so has one too long to be typed."""
    if len(source) > _LONGEST:
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = [Statement(node) for node in parse(source).body]
        for statement in statements:
            statement.is_definition = isinstance(statement.node, _SCOPES)
            statement.is_block = hasattr(statement.node, "body") and not statement.is_definition
            _collect(statement.node, statement)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    return statements


def names_in(source: str) -> tuple[Names, ...]:
    """Without the trees, so that the cells that a whole class shares are cheap to remember."""
    return (_names_in if len(source) <= _LONGEST_REMEMBERED else _names_in.__wrapped__)(source)


@functools.lru_cache(64)
def _names_in(source: str) -> tuple[Names, ...]:
    kept = [it.name for it in fields(Names)]
    return tuple(Names(**{key: getattr(it, key) for key in kept}) for it in statements_of(source))


def union(sets: Iterable[set[str]]) -> set[str]:
    return set().union(*sets)


def words_in(sources: Iterable[str]) -> set[str]:
    return {word for source in sources for word in _words(source)}


@functools.lru_cache(1024)
def _words(source: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", source))


def defined_in(source: str) -> set[str]:
    """By its lines alone, so that a cell with a syntax error is still recognised."""
    return words_in(name for found in _DEFINITION.findall(source) for name in found)


def reads_from_above(statements: Iterable[Names]) -> set[str]:
    """The names that a cell reads before it has bound them."""
    reads: set[str] = set()
    bound: set[str] = set()
    for statement in statements:
        reads |= statement.reads - bound - (statement.binds if statement.is_block else set())
        bound |= statement.binds
    return reads


def root_of(node: ast.expr) -> str | None:
    """The `a` of `a.b[0].c`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _collect(node: ast.AST, into: Statement) -> None:
    match node:
        case ast.Name(name, ast.Load()) | ast.AugAssign(target=ast.Name(name)):
            into.reads.add(name)
        case ast.Name(name, ast.Del()):
            into.deletes.add(name)
        case ast.Name(name) | ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
            into.binds.add(name)
        case ast.ClassDef(name) | ast.ExceptHandler(name=str(name)):
            into.binds.add(name)
        case ast.arg(name):
            into.binds.add(name)
        case ast.alias(name, asname):
            into.imports.add(asname or name.partition(".")[0])
            into.binds |= into.imports - {"*"}
        case (
            ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del())
        ):
            into.touches.add(root_of(node) or "")
        case ast.Expr(ast.Call(ast.Attribute() as method)):
            into.touches.add(root_of(method) or "")
    is_scope = isinstance(node, (*_SCOPES, *_COMPREHENSIONS))
    inner = Statement(into.node) if is_scope else into
    for child in ast.iter_child_nodes(node):
        _collect(child, inner)
    if is_scope:
        declared = {
            name for it in ast.walk(node) if isinstance(it, ast.Global) for name in it.names
        }
        into.reads |= inner.reads - (inner.binds - declared) | set(_outer_reads(node))
        into.binds |= inner.binds & declared
        into.deletes |= inner.deletes & declared


def _outer_reads(scope: ast.AST) -> Iterator[str]:
    """The `x` on the right of `lambda x=x: ...` or `[x for x in x]`."""
    outer = [it.iter for it in getattr(scope, "generators", [])[:1]]
    outer += getattr(getattr(scope, "args", None), "defaults", [])
    return (it.id for node in outer for it in ast.walk(node) if isinstance(it, ast.Name))
