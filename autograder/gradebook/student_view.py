"""What a student may see of their own results."""

from django.db.models import Max
from django.utils import timezone

from autograder.gradebook.models import Arrangement, Posting
from autograder.gradebook.standings import Standing
from autograder.judge.result import Graded


def is_open(posting: Posting) -> bool:
    return posting.is_published and (not posting.opens_at or posting.opens_at <= timezone.now())


def shows_hidden(posting: Posting) -> bool:
    if posting.is_released or posting.hidden_shown == Posting.Showing.AT_ONCE:
        return True
    if posting.hidden_shown == Posting.Showing.ON_RELEASE or not posting.due_at:
        return False
    extended = Arrangement.objects.filter(posting=posting).aggregate(last=Max("due_at"))["last"]
    return timezone.now() > max(posting.due_at, extended or posting.due_at)


def seen_by_student(standing: Standing, attempt: int) -> Graded | None:
    graded = standing.graded(attempt, with_manual=standing.posting.is_released)
    if not graded:
        return None
    if graded.result.status == "grader_error":
        graded.result.message = "The grader failed. That is not your fault, and costs no attempt."
    for check in graded.result.checks:
        check.detail, check.forgeable = "", False
    if graded.result.score is not None and not shows_hidden(standing.posting):
        _hold_back(graded)
    return graded


def attempt_to_show(standing: Standing) -> int | None:
    """Which attempt is the best would tell of the hidden results."""
    if shows_hidden(standing.posting):
        return standing.counting.id if standing.counting else None
    return standing.tries[-1].id if standing.tries else None


def _hold_back(graded: Graded) -> None:
    """What is left must be the same whether the hidden checks passed or not."""
    result = graded.result
    for check in result.checks:
        if check.hidden:
            check.status, check.score, check.message, check.comment = "held", None, "", ""
            check.mistake, check.explanation, check.hint = None, "", ""
    failing = {(check.notebook, check.exercise) for check in result.checks if check.lost_points}
    graded.cells = [shown for shown in graded.cells if shown.cell.role != "test"]
    for shown in graded.cells:
        if (shown.notebook, shown.exercise) not in failing:
            shown.picture = None
    result.status, result.message, result.late_penalties = "graded", "", {}
    result.add_up()
