"""Small wrong changes to a solution. One that the checks let pass shows a gap in them."""

import ast
import copy
import difflib
from collections.abc import Iterator

from autograder.course import regions
from autograder.course.names import parse

_SWAPS: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult,),
    ast.FloorDiv: (ast.Div,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.Lt),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
_DROPPED = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Raise, ast.Break, ast.Continue)


def mutants_of(source: str) -> list[str]:
    """Each differs from `source` in one place, inside its solution markers if it has any."""
    try:
        tree = parse(source)
    except SyntaxError:
        return []
    lines = regions.line_numbers(source, regions.SOLUTION)
    in_strings = {
        id(part)
        for node in ast.walk(tree)
        if isinstance(node, ast.JoinedStr)
        for part in ast.walk(node)
    }
    nodes = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.expr | ast.stmt)
        and id(node) not in in_strings
        and (not lines or node.lineno in lines)
    ]
    nodes.sort(key=lambda node: (node.lineno, node.col_offset))
    mutants = (_put(source, node, changed) for node in nodes for changed in _changes(node))
    return list(dict.fromkeys(mutants))


def difference(source: str, mutant: str) -> str:
    lines = difflib.unified_diff(source.split("\n"), mutant.split("\n"), n=1, lineterm="")
    return "\n".join(list(lines)[2:])


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (_with(node, op=swap()) for swap in _SWAPS.get(type(op), ()))
        case ast.Compare(ops=ops):
            for place, old in enumerate(ops):
                for swap in _SWAPS[type(old)]:
                    yield _with(node, ops=[*ops[:place], swap(), *ops[place + 1 :]])
        case ast.UnaryOp(op=ast.USub() | ast.Not() | ast.Invert(), operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield ast.Constant(value + 1)
        case ast.Expr(value=ast.Constant()):  # a docstring
            return
    if isinstance(node, _DROPPED):
        yield ast.Pass()


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _put(source: str, node: ast.expr | ast.stmt, changed: ast.AST) -> str:
    lines = source.encode().splitlines(keepends=True)  # the parser counts bytes
    start = len(b"".join(lines[: node.lineno - 1])) + node.col_offset
    end = len(b"".join(lines[: (node.end_lineno or 0) - 1])) + (node.end_col_offset or 0)
    before, after = source.encode()[:start].decode(), source.encode()[end:].decode()
    bare, bracketed = (
        before + form.format(ast.unparse(changed)) + after for form in ("{}", "({})")
    )
    is_operation = isinstance(changed, ast.BinOp | ast.BoolOp)
    return bracketed if is_operation and _meaning(bare) != _meaning(bracketed) else bare


def _meaning(source: str) -> str:
    return ast.dump(parse(source))
