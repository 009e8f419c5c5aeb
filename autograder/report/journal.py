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
    UNION ALL SELECT result FROM results WHERE student = ?1
"""
_OPENING = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS results (student PRIMARY KEY, digest, is_amended, result, cells);
    CREATE TEMPORARY TABLE amended (student PRIMARY KEY, result);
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
            return dict(self._database.execute("SELECT student, digest FROM results"))

    def forget(self, students: Collection[str]) -> None:
        with self._explained(), self._database:
            self._database.execute("BEGIN")
            self._database.executemany("DELETE FROM results WHERE student = ?", zip(students))

    def record(self, graded: Graded, digest: str) -> None:
        row = graded.result.student, digest, *map(_ENCODER.encode, (graded.result, graded.cells))
        with self._explained():
            self._database.execute("REPLACE INTO results VALUES (?, ?, 0, ?, ?)", row)

    def amend(self, result: Result) -> str:
        """For this run only, `results` gives this in the place of the judge's."""
        with self._explained():
            row = result.student, _ENCODER.encode(result)
            self._database.execute("REPLACE INTO amended VALUES (?, ?)", row)
            # Its page has been changed too, so the next run must write that again.
            self._database.execute("UPDATE results SET is_amended = 1 WHERE student = ?", row[:1])
        return result.student

    def amended_before(self) -> list[str]:
        """The students whose pages an earlier run has changed."""
        with self._explained():
            query = "SELECT student FROM results WHERE is_amended"
            return [student for (student,) in self._database.execute(query).fetchall()]

    def results(self, students: Collection[str]) -> Iterator[Result]:
        """Read one at a time, so that a large class takes no more memory than a small one."""
        with self._explained():
            for student in students:
                query = self._database.execute(_LATEST, [student])
                yield _DECODER.decode(query.fetchone()[0])

    def graded(self, student: str) -> Graded:
        with self._explained():
            query = "SELECT result, cells FROM results WHERE student = ?"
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
