"""Which files student code may read: the Python environment and the system that it runs on."""

import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

_SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/local/lib
    /usr/share/fonts /usr/local/share/fonts /usr/share/zoneinfo
    /etc/ld.so.cache /etc/localtime /etc/mime.types
    /dev/zero /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu
"""
_PACKAGE = Path(__file__).resolve().parents[1]


class Readable:
    """Landlock can only allow, so a folder that holds a secret is allowed entry by entry."""

    def __init__(self, secrets: Iterable[Path], extra: Iterable[Path] = ()) -> None:
        roots = {root.resolve() for root in [*_environment(), *extra] if root.exists()}
        self._secrets = {path.resolve() for path in [*secrets, *_installed_copies(roots)]}
        self.whole: set[Path] = set()
        # Imports need to list such a folder. That shows the names beneath it, not the contents.
        self.listable: set[Path] = set()
        for root in roots:
            self._allow(root)

    def covers(self, path: Path) -> bool:
        path = path.resolve()
        return not self.whole.isdisjoint([path, *path.parents])

    def _allow(self, path: Path) -> None:
        if path in self._secrets or path in self.listable:
            return
        if not any(secret.is_relative_to(path) for secret in self._secrets):
            self.whole.add(path)
            return
        self.listable.add(path)
        self._allow_entries(path)

    def _allow_entries(self, folder: Path) -> None:
        towards_secrets = {
            secret.relative_to(folder).parts[0]
            for secret in self._secrets
            if secret.is_relative_to(folder)
        }
        for entry in folder.iterdir():
            if entry.name in towards_secrets:
                self._allow(entry)
            elif not entry.is_symlink() or (entry.exists() and self._is_harmless(entry.resolve())):
                self.whole.add(entry.resolve())

    def _is_harmless(self, link_target: Path) -> bool:
        return not any(
            link_target.is_relative_to(secret) or secret.is_relative_to(link_target)
            for secret in self._secrets
        )


def _environment() -> Iterator[Path]:
    # Not sys.path: an editable install puts the whole checkout there.
    yield from map(Path, _SYSTEM.split())
    yield from map(Path, site.getsitepackages())
    yield from (Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib"))
    if site.ENABLE_USER_SITE:
        yield Path(site.getusersitepackages())
    for prefix in map(Path, (sys.prefix, sys.base_prefix)):
        yield from (prefix / name for name in ("bin", "lib", "pyvenv.cfg"))


def _installed_copies(roots: Iterable[Path]) -> Iterator[Path]:
    """This package carries solutions, and so does any copy of it for another Python."""
    yield _PACKAGE
    for root in roots:
        for pattern in ("", "*-packages/", "python3*/*-packages/"):
            yield from root.glob(pattern + _PACKAGE.name)
