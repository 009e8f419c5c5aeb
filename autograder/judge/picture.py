"""A drawing that a check attaches to a public failure: `error.picture = {...}`."""

import math
from typing import Annotated, Any

import msgspec

from autograder.errors import GraderError

Line = Annotated[list[tuple[float, float]], msgspec.Meta(max_length=2000)]


class Picture(msgspec.Struct, forbid_unknown_fields=True):
    caption: str
    xlabel: str
    ylabel: str
    # The lower left and the upper right corner.
    view: tuple[tuple[float, float], tuple[float, float]]
    expected: Line
    theirs: Line
    background: list[Line] = msgspec.field(default_factory=list)
    # Whether a unit is as long on both axes, so that angles are true.
    same_scale: bool = False

    def __post_init__(self) -> None:
        if not all(0 < high - low < math.inf for low, high in zip(*self.view, strict=True)):
            raise ValueError("its view must have a finite size above 0")


def picture_of(error: BaseException) -> Picture | None:
    try:
        plain = msgspec.to_builtins(getattr(error, "picture", None), enc_hook=_as_list)
        picture: Picture | None = msgspec.convert(plain, Picture | None)
    except (AttributeError, msgspec.ValidationError) as cause:
        raise GraderError(f"Mend the picture that a check attached: {cause}") from None
    return picture


def _as_list(array: Any) -> object:
    return array.tolist()
