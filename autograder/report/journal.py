"""The results so far, kept under --out, so that `grade` goes on where it stopped."""

import contextlib
import sqlite3
from collections.abc import Collection, Iterator
from pathlib import Path

import msgspec

from autograder.errors import GraderError
from autograder.judge.result import Graded, Result, Shown

_ENCODER = msgspec.msgpack.Encoder()
_DECODER = msgspec.msgpack.Decoder(Result)
_LATEST = """
    SELECT result FROM amended WHERE student = ?1
    UNION ALL SELECT result FROM judged WHERE student = ?1
"""
_OPENING = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS judged (student PRIMARY KEY, digest, result, cells);
    CREATE TABLE IF NOT EXISTS amended (student PRIMARY KEY, digest, result);
    BEGIN IMMEDIATE; COMMIT;
"""


class Journal:
    """Each result is kept with a digest of what it came from. Deleting the file loses no work."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._explained():
            self._database = sqlite3.connect(path, timeout=2, isolation_level=None)
            self._database.executescript(_OPENING)

    def digests(self) -> dict[str, str]:
        with self._explained():
            return dict(self._database.execute("SELECT student, digest FROM judged"))

    def forget(self, students: Collection[str]) -> None:
        with self._explained(), self._database:
            self._database.execute("BEGIN")
            self._database.executemany("DELETE FROM judged WHERE student = ?", zip(students))
            self._database.executemany("DELETE FROM amended WHERE student = ?", zip(students))

    def record(self, graded: Graded, digest: str) -> None:
        row = graded.result.student, digest, *map(_ENCODER.encode, (graded.result, graded.cells))
        with self._explained():
            self._database.execute("REPLACE INTO judged VALUES (?, ?, ?, ?)", row)

    def amend(self, result: Result, digest: str) -> None:
        """`results` gives this in the place of the judge's. The digest is of its page."""
        with self._explained():
            row = result.student, digest, _ENCODER.encode(result)
            self._database.execute("REPLACE INTO amended VALUES (?, ?, ?)", row)

    def amendments(self) -> dict[str, str]:
        with self._explained():
            return dict(self._database.execute("SELECT student, digest FROM amended"))

    def withdraw_amendment(self, student: str) -> None:
        with self._explained():
            self._database.execute("DELETE FROM amended WHERE student = ?", [student])

    def results(self, students: Collection[str]) -> Iterator[Result]:
        """Read one at a time, so that a large class takes no more memory than a small one."""
        with self._explained():
            for student in students:
                query = self._database.execute(_LATEST, [student])
                yield _DECODER.decode(query.fetchone()[0])

    def graded(self, student: str) -> Graded:
        with self._explained():
            query = "SELECT result, cells FROM judged WHERE student = ?"
            result, cells = self._database.execute(query, [student]).fetchone()
        return Graded(_DECODER.decode(result), msgspec.msgpack.decode(cells, type=list[Shown]))

    def close(self) -> None:
        self._database.close()

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            mend = {
                sqlite3.SQLITE_BUSY: "another `grade` is using this folder, so wait for it",
                sqlite3.SQLITE_FULL: "free some space, and run the command again",
                sqlite3.SQLITE_IOERR: "free some space, and run the command again",
                sqlite3.SQLITE_CANTOPEN: "free some space, and run the command again",
            }.get(error.sqlite_errorcode & 0xFF, "delete it, and run the command again")
            raise GraderError(f"Cannot use {self._path} ({error}); {mend}.") from None
