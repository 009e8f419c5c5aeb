"""Unpacks a zip file that nobody vouches for."""

import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from autograder.course.files import is_litter
from autograder.errors import UnreadableError
from autograder.sandbox.limits import MEGABYTE

MAX_DEPTH = 20
_LONGEST_NAME = 250
_IS_ENCRYPTED, _IS_UTF8 = 0x1, 0x800


def is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def unpack(archive: Path, target: Path, *, max_files: int, max_mb: int) -> None:
    """All is checked before anything is written. A link comes out as a plain file."""
    try:
        with zipfile.ZipFile(archive) as opened:
            members = _checked(opened.infolist(), max_files, max_mb)
            for name, member in members.items():
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                with opened.open(member) as source, (target / name).open("wb") as copy:
                    shutil.copyfileobj(source, copy)  # zipfile stops at the size that was declared
    except ValueError as error:
        raise UnreadableError(f"{archive.name} {error}.") from None
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise UnreadableError(f"{archive.name} has a file and a folder of one name.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise UnreadableError(f"{archive.name} is damaged, or no zip file ({error}).") from None


def _checked(
    members: list[zipfile.ZipInfo], max_files: int, max_mb: int
) -> dict[PurePosixPath, zipfile.ZipInfo]:
    files = [member for member in members if not member.is_dir()]
    if len(files) > max_files or sum(member.file_size for member in files) > max_mb * MEGABYTE:
        raise ValueError(f"holds more than {max_files} files or {max_mb} MB")
    checked = {}
    for member in files:
        path = PurePosixPath(_name_of(member).replace("\\", "/"))
        if member.flag_bits & _IS_ENCRYPTED:
            raise ValueError("is encrypted; zip it again without a password")
        # The other methods can blow one block up without bound, whatever size is declared.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("uses an unusual compression; zip it again with the usual one")
        if path.is_absolute() or ".." in path.parts or not path.parts:
            raise ValueError(f"points outside its folder, with {str(path)[:80]!r}")
        if len(path.parts) > MAX_DEPTH or any(len(p.encode()) > _LONGEST_NAME for p in path.parts):
            raise ValueError(f"has folders more than {MAX_DEPTH} deep, or a name that is too long")
        if path in checked:
            raise ValueError(f"holds {str(path)[:80]!r} twice")
        if not any(map(is_litter, path.parts)):
            checked[path] = member
    return checked


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS and some servers write UTF-8 without setting the flag that says so."""
    if not member.flag_bits & _IS_UTF8:
        try:
            return member.filename.encode("cp437").decode()
        except UnicodeError:
            pass
    return member.filename
