"""`autograder.toml`, in the course's folder and in an assignment's, which overrides it."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

import msgspec

from autograder.errors import InputError
from autograder.sandbox.limits import Limits

FILE_NAME = "autograder.toml"


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    seed: Annotated[int, msgspec.Meta(ge=0)] = 0
    limits: Limits = Limits()


def load_settings(*folders: Path) -> Settings:
    merged: dict[str, Any] = {}
    for path in (folder / FILE_NAME for folder in folders):
        if not path.is_file():
            continue
        try:
            found = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            msgspec.convert(found, Settings)
        except ValueError as error:
            names = ", ".join(Limits.__struct_fields__)
            raise InputError(
                f"Mend {path}: {error}; it is UTF-8 TOML with seed and, under [limits], {names}."
            ) from None
        merged |= found | {"limits": merged.get("limits", {}) | found.get("limits", {})}
    return msgspec.convert(merged, Settings)
