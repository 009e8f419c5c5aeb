"""TeX as MathML, which browsers typeset with no script or font of ours."""

import re

from markupsafe import Markup

TAGS = set(
    """math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover
    mtable mtr mtd mstyle mpadded mphantom menclose""".split()  # noqa: SIM905
)
ATTRIBUTES = set(
    """display displaystyle scriptlevel mathvariant stretchy fence form accent separator
    linethickness movablelimits columnalign width""".split()  # noqa: SIM905
)

_MAX_LENGTH = 2000
# Macros can expand without end.
_DEFINES = re.compile(r"\\(def|let|(re)?new|provide|Declare)")


def typeset(tex: str, *, block: bool) -> str:
    """Not yet safe to show: the caller cleans it. What cannot be typeset stays as it was typed."""
    from latex2mathml.converter import convert

    if len(tex) <= _MAX_LENGTH and not _DEFINES.search(tex):
        try:
            return convert(tex, display="block" if block else "inline")
        except Exception:  # the library has no common base for its errors
            pass
    return str(Markup("<code>{}</code>").format(tex))
