"""IPython's parts, changed to keep what a cell shows and to spare work that nobody would see.

Traits that are set for each cell become plain attributes here: checking them, in a fresh fork,
takes longer than running most cells.
"""

import contextlib
import re
import sys
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.events import EventManager
from IPython.core.formatters import DisplayFormatter
from IPython.core.history import HistoryManager
from IPython.core.inputtransformer2 import TransformerManager

from autograder.sandbox.guest.drawing import quick_png

_REDRAW = "_draw_all_if_interactive"
_MAGIC = re.compile(r"^[^\S\n]*[%!?,;/]|=\s*[%!]|\?[^\S\n]*$", re.MULTILINE)
# What else IPython changes: an indented start, a line of blanks, and pasted prompts.
_UNTIDY = re.compile(r"\A\s|^[ \t]+\r?$|>>>|In \[|\.\.\.", re.MULTILINE)


class LastValue(DisplayHook):
    exec_result: Any = None

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.outputs.display(format_dict)  # type: ignore[union-attr]


class Publisher(DisplayPublisher):
    def publish(self, data: Any, *args: Any, **kwargs: Any) -> None:
        self.shell.outputs.display(data)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.clear()


class Formatter(DisplayFormatter):
    def format(self, obj: Any, *args: Any, **kwargs: Any) -> Any:
        shell: Any = self.parent
        if shell.displayed is not None:
            shell.displayed.append(obj)
        # Drawing a figure is the dearest thing that most notebooks do.
        if not shell.outputs.has_room:
            return {}, {}
        with contextlib.suppress(Exception):  # IPython meets the same error, and reports it
            if type(obj) in self.formatters["image/png"] and (png := quick_png(obj)):
                return {"image/png": png}, {}
        return super().format(obj, *args, **kwargs)


class Events(EventManager):
    def trigger(self, event: str, *args: Any, **kwargs: Any) -> None:
        # pyplot would draw each figure once more, for a window that is not there.
        if "matplotlib.pyplot" in sys.modules and event == "post_execute":
            wanted = (it for it in self.callbacks[event] if getattr(it, "__name__", "") != _REDRAW)
            self.callbacks[event] = list(wanted)
        super().trigger(event, *args, **kwargs)

    def unregister(self, event: str, function: Any) -> None:
        with contextlib.suppress(ValueError):
            super().unregister(event, function)


class Transformer(TransformerManager):
    def transform_cell(self, cell: str) -> str:
        cell = cell.lstrip("\n")
        if _MAGIC.search(cell) or _UNTIDY.search(cell):
            return super().transform_cell(cell)
        return cell if cell.endswith("\n") else cell + "\n"

    def do_token_transforms(self, lines: list[str]) -> list[str]:
        return super().do_token_transforms(lines) if any(map(_MAGIC.search, lines)) else lines


class History(HistoryManager):
    _i00: Any = ""
    _i: Any = ""
    _ii: Any = ""
    _iii: Any = ""
