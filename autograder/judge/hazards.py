"""Reads a test cell for what only works in the student's own process.

Run anywhere else, such a cell could pass wrong work in silence.
"""

import ast
from collections.abc import Collection, Iterable

from autograder.course import names

_WORDS = {
    "looks at the notebook itself": """
        globals locals vars dir eval exec get_ipython In Out _ih _oh __main__ __builtins__ inspect
        dis getsource __code__ __globals__ __closure__ _getframe""",
    "patches what the student's code uses": "patch monkeypatch MonkeyPatch",
    "watches for warnings": """
        catch_warnings simplefilter warns assertWarns assert_warns assert_no_warnings errstate
        seterr""",
    "looks at open figures": "gca gcf gci get_fignums fignum_exists",
    "asks whether two objects share memory": """
        shares_memory may_share_memory assertIsNot assert_is_not owndata""",
    "measures the process": "tracemalloc getsizeof getrefcount",
    "seeds a library": "manual_seed set_seed set_state setstate",
}
_REASONS = {word: reason for reason, words in _WORDS.items() for word in words.split()}
# As attributes, these are ordinary names.
_ONLY_AS_NAMES = {"globals", "locals", "vars", "dir", "eval", "exec", "In", "Out", "dis"}


def hazard_in(
    source: str,
    helpers: Iterable[names.Statement],
    imported: Collection[str],
    taken: Collection[str],
) -> str:
    """Completes "it ...". `taken` are names that the notebook binds, so they are not Python's."""
    try:
        ast.parse(source)
    except SyntaxError:
        if any(not magic.startswith("%matplotlib") for magic in names.magics_in(source)):
            return "uses a magic or a shell command"
    nodes = [statement.node for statement in [*names.statements_of(source), *helpers]]
    found = (_hazard(part, imported, taken) for node in nodes for part in ast.walk(node))
    return next(filter(None, found), "")


def _hazard(node: ast.AST, imported: Collection[str], taken: Collection[str]) -> str | None:
    match node:
        case ast.Name(name, ast.Load()) if name in _REASONS:
            return _REASONS[name] if name not in taken or name in imported else None
        case ast.Attribute(ctx=ast.Store() | ast.Del()) if names.root_of(node) in imported:
            return f"replaces {ast.unparse(node)}"
        case ast.Attribute(attr=name) if name not in _ONLY_AS_NAMES:
            return _REASONS.get(name)
        case ast.ImportFrom(module=module) | ast.alias(name=module):
            return _REASONS.get(module or "")
        case ast.Call(ast.Name("setattr" | "delattr"), [target, *_]):
            return "patches a library" if names.root_of(target) in imported else None
        case ast.Call(ast.Name("id")) | ast.Compare(left=ast.Attribute(attr="base")):
            return "asks whether two objects are the same one"
        case ast.Compare(left, [ast.Is() | ast.IsNot()], [right]):
            is_plain = any(_is_constant_or_type(side) for side in (left, right))
            return None if is_plain else "asks whether two objects are the same one"
        case ast.Compare(left, [ast.NotEq()], [ast.Attribute() as right]):
            is_library = names.root_of(right) in imported and isinstance(left, ast.Name)
            return "compares with a library's own object" if is_library else None
    return None


def _is_constant_or_type(node: ast.expr) -> bool:
    is_type = isinstance(node, ast.Call) and ast.unparse(node.func) == "type"
    return is_type or isinstance(node, ast.Constant)
