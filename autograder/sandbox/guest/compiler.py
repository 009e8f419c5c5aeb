"""IPython's compiler, with the instructor's released cells compiled once for all forks."""

import ast
import contextlib
import warnings
from types import CodeType
from typing import Any

from IPython.core.compilerop import CachingCompiler


class Compiler(CachingCompiler):
    def __init__(self) -> None:
        super().__init__()
        self._usual_flags = self.flags
        self._trees: dict[str, ast.Module] = {}
        self._by_node: dict[ast.stmt, CodeType] = {}
        self._by_text: dict[str, CodeType] = {}

    def prepare(self, cell: str) -> None:
        """A cell that draws a warning or an error is left to each fork, which reports it."""
        name = self.get_code_name(cell, cell, 0)
        with contextlib.suppress(Exception), warnings.catch_warnings(action="error"):
            tree = ast.parse(cell, name)
            if not any(getattr(node, "module", "") == "__future__" for node in tree.body):
                for node in tree.body:
                    code = compile(ast.Module([node], []), name, "exec", dont_inherit=True)
                    self._by_node[node] = self._by_text[ast.unparse(node)] = code
                self._trees[cell] = tree

    def statement(self, source: str) -> CodeType | str:
        """For `exec`. The source is as `ast.unparse` writes it."""
        return self._by_text.get(source, source)

    def forget_prepared(self) -> None:
        self._trees.clear()

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        """It does not depend on the cell's number, which is not known in advance."""
        return f"<ipython-input-0-{hash(transformed_code) & 0xFFFFFFFFFFFF:012x}>"

    def ast_parse(self, source: str, filename: str = "<unknown>", symbol: str = "exec") -> ast.AST:
        is_usual = self.flags == self._usual_flags and symbol == "exec"
        tree = self._trees.get(source) if is_usual else None
        if tree and filename == self.get_code_name(source, source, 0):
            return tree
        return super().ast_parse(source, filename, symbol)

    def __call__(self, source: Any, filename: str, symbol: str, *args: Any, **kwargs: Any) -> Any:
        is_one = isinstance(source, ast.Module) and len(source.body) == 1
        code = self._by_node.get(source.body[0]) if is_one else None
        return code or super().__call__(source, filename, symbol, *args, **kwargs)
