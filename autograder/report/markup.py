"""Students' Markdown and cell outputs, as HTML that can run and fetch nothing."""

import base64
import functools
import re
from typing import Any
from urllib.parse import unquote

import nh3
from markupsafe import Markup

from autograder.report import maths
from autograder.sandbox.messages import Output

# Parsers slow down on long, deeply nested input. Past this length it is shown as text.
_MAX_MARKUP = 100_000
_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f]")


def output(shown: Output) -> Markup:
    if shown.kind in ("text/markdown", "text/latex"):
        return markdown(shown.data)
    if shown.kind == "text/html" and len(shown.data) <= _MAX_MARKUP:
        return Markup('<div class="rich">{}</div>').format(_clean(shown.data, {}))
    if shown.kind in _IMAGE_TYPES:
        is_text = shown.kind == "image/svg+xml"
        data = base64.b64encode(shown.data.encode()).decode() if is_text else shown.data
        image = Markup('<img alt="A figure that this cell drew" src="data:{};base64,{}">')
        return image.format(shown.kind, data)
    # A progress bar draws over its line, and only the last state stays.
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in shown.data.split("\n"))
    return Markup('<pre class="output">{}</pre>').format(_TERMINAL_CODES.sub("", "\n".join(lines)))


def markdown(source: str, attachments: Any = None) -> Markup:
    if len(source) > _MAX_MARKUP:
        return Markup("<pre>{}</pre>").format(source)
    html = _clean(_markdown_parser().render(source), _pictures(attachments))
    return Markup('<div class="rich">{}</div>').format(html)


def with_code(text: str) -> Markup:
    """Plain text in which only `backticks` mean anything."""
    parts = enumerate(text.split("`"))
    return Markup().join(Markup("<code>{}</code>").format(p) if n % 2 else p for n, p in parts)


def _clean(html: str, pictures: dict[str, str]) -> Markup:
    def keep(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            # Each picture is put in once, or a short text could make an enormous page.
            return value if value.startswith("data:image/") else pictures.pop(unquote(value), None)
        return value if attribute != "href" or value.startswith(("https:", "http:")) else None

    schemes = {"http", "https", "data", "attachment"}
    return Markup(
        nh3.clean(
            html,
            tags=nh3.ALLOWED_TAGS | maths.TAGS,
            attributes=nh3.ALLOWED_ATTRIBUTES | dict.fromkeys(maths.TAGS, maths.ATTRIBUTES),
            attribute_filter=keep,
            url_schemes=schemes,
        )
    )


def _pictures(attachments: Any) -> dict[str, str]:
    """Pictures pasted into a Markdown cell, by the address that the cell uses for them."""
    found = {}
    for name, bundle in attachments.items() if isinstance(attachments, dict) else ():
        for kind, data in bundle.items() if isinstance(bundle, dict) else ():
            if kind in _IMAGE_TYPES and isinstance(data, str | list):
                found[f"attachment:{name}"] = f"data:{kind};base64,{''.join(map(str, data))}"
    return found


@functools.cache
def _markdown_parser() -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("js-default")
    parser.use(amsmath_plugin, renderer=lambda tex: maths.typeset(tex, block=True))
    return parser.use(
        dollarmath_plugin,
        allow_labels=False,
        double_inline=True,
        renderer=lambda tex, how: maths.typeset(tex, block=how["display_mode"]),
    )
