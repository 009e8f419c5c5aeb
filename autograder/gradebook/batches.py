"""Records what `grade` has graded, and gives it back as staff's decisions leave it."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Mapping

from autograder.course.assignment import Assignment
from autograder.gradebook.attempts import Contents, files_of, hand_in_of, record, take_batch
from autograder.gradebook.lookup import posting_of
from autograder.gradebook.models import Arrangement, Attempt, Mark, Person
from autograder.gradebook.standings import standings
from autograder.intake.hand_in import HandIn
from autograder.judge.result import NOTHING, Graded, unscored

_AT_ONCE = 200
_WHY = "The class was graded again."


class RecordedBatch:
    """The files are stored at once, and the results once they are there."""

    def __init__(
        self,
        assignment: str,
        hand_ins: list[HandIn],
        contents: Mapping[str, Contents | None],
        who: str,
    ) -> None:
        self._posting, self._who = posting_of(assignment), who
        self._attempts = take_batch(self._posting, hand_ins, contents)

    def record(self, graded_of: Callable[[str], Graded], version: str, fresh: set[str]) -> None:
        """`fresh` are those that have just been graded."""
        waiting = (
            (attempt, graded_of(student))
            for student, attempt in self._attempts.items()
            if attempt.version != version or student in fresh
        )
        while part := list(itertools.islice(waiting, _AT_ONCE)):
            record(part, version, self._who, _WHY)

    def regrade_replacements(self, assignment: Assignment, version: str, trusted: bool) -> None:
        """These files are in the gradebook alone, so the folder's run has not graded them."""
        replaced = Attempt.objects.filter(posting=self._posting).values("replaced_by")
        old = Attempt.objects.filter(id__in=replaced, replaced_by=None).exclude(version=version)
        if not (attempts := list(old.select_related("student"))):
            return
        from autograder.judge.judge import Judge
        from autograder.judge.plan import Plan
        from autograder.judge.standby import grade_files

        with contextlib.closing(Judge(Plan.collect(assignment), trusted=trusted)) as judge:
            scored = [(it, grade_files(judge, hand_in_of(it), files_of(it))) for it in attempts]
        record(scored, version, self._who, _WHY)

    def adjusted(self, *, with_absent: bool) -> Iterator[Graded]:
        """Those to whom a mark, a deadline or another file may have made a difference."""
        yield from self._absent() if with_absent else ()
        posting = self._posting
        touched = {
            *Mark.objects.filter(posting=posting).values_list("student", flat=True),
            *Arrangement.objects.filter(posting=posting).values_list("student", flat=True),
        }
        wanted = {
            attempt.student_id: (student, attempt)
            for student, attempt in self._attempts.items()
            if posting.due_at
            or attempt.student_id in touched
            or attempt.replaced_by_id
            or attempt.is_reviewed
        }
        for standing in standings(posting) if wanted else ():
            if standing.person_id not in wanted:
                continue
            student, attempt = wanted[standing.person_id]
            if graded := standing.graded(attempt.current.id):
                graded.result.student = student
                if standing.is_excused:
                    graded.result.message = f"Excused. {graded.result.message}".strip()
                yield graded

    def _absent(self) -> Iterator[Graded]:
        """Those on the roster who have handed nothing in, here or through the service."""
        self._posting.refresh_from_db()
        roster = Person.objects.filter(is_active=True, role=Person.Role.STUDENT)
        present = Attempt.objects.filter(posting=self._posting).values("student")
        for student in roster.exclude(id__in=present).values_list("username", flat=True):
            yield unscored(self._posting.max_score, student, "missing", NOTHING)
