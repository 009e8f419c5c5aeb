"""Keeps each platform's gradebook in step with ours. What has not arrived is sent again."""

import json
import logging
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests
from django.core.cache import cache
from django.db import connection
from django.db.models import Max
from django.utils import timezone
from pylti1p3.contrib.django.service_connector import DjangoServiceConnector
from pylti1p3.exception import LtiException, LtiServiceException

from autograder.gradebook.models import Change, Delivery, Posting, Report
from autograder.gradebook.standings import Standing, standings
from autograder.gradebook.student_view import shows_hidden
from autograder.judge.result import total
from autograder.web.lti.tool import Patient, registration_of

_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
_LONGEST_WAIT = 3600
# Moodle refuses a score that is not a whole second later than the last.
_PAUSE = 1.1
_LEASE = 30
_RECHECK = 60
# The tables whose new rows can change what is owed, with each row's posting and student.
_CAUSES: dict[Any, tuple[str, str]] = {
    Delivery: ("posting", "identity__person"),
    Report: ("attempt__posting", "attempt__student"),
    Change: ("posting", "student"),
}

_log = logging.getLogger(__name__)


class Owed(NamedTuple):
    delivery: Delivery
    score: dict[str, Any]


def owed(posting: Posting, everyone: list[Standing]) -> Iterator[Owed]:
    """What the platform lacks. It is told no more than the student may see here."""
    if not shows_hidden(posting):
        return
    deliveries = defaultdict(list)
    scored = [standing for standing in everyone if standing.score is not None]
    theirs = Delivery.objects.filter(identity__person__in=[it.person_id for it in scored])
    for delivery in theirs.filter(posting=posting).select_related("identity"):
        deliveries[delivery.identity.person_id].append(delivery)
    for standing in scored:
        if standing.person_id in deliveries:
            score = _score_of(standing)
            yield from (
                Owed(it, score) for it in deliveries[standing.person_id] if it.sent != score
            )


def keep_in_step(stopped: threading.Event) -> None:
    """Mostly it looks only at those with news, since a large class would hold up the pages."""
    seen: dict[str, int] = {}
    next_look = 0.0
    while not stopped.wait(_PAUSE):
        try:
            news = _news(seen)
            if is_time := time.time() > next_look:
                next_look = time.time() + _RECHECK
            linked = Posting.objects.filter(id__in=Delivery.objects.values("posting"))
            for posting in linked if is_time else linked.filter(id__in=news):
                only = None if is_time or None in news[posting.id] else news[posting.id]
                next_look = min([next_look, *_send_owed(posting, only, stopped)])
        except Exception:
            _log.exception("Scores could not be sent; trying again.")
            connection.close()
            next_look = 0


def _news(seen: dict[str, int]) -> dict[int, set[Any]]:
    """The students of each posting, with None for all. `seen` has the last id of each table."""
    news = defaultdict(set)
    for model, fields in _CAUSES.items():
        last = model.objects.aggregate(last=Max("id"))["last"] or 0
        if last > (before := seen.get(model.__name__, last)):
            for posting, student in model.objects.filter(id__gt=before).values_list(*fields):
                news[posting].add(student)
        seen[model.__name__] = last
    return news


def _send_owed(posting: Posting, only: set[int] | None, stopped: threading.Event) -> list[float]:
    """Returns when to try each that has not arrived."""
    times = []
    for delivery, score in owed(posting, standings(posting, only)):
        # With several servers, the one that moves the time on sends it.
        due = Delivery.objects.filter(id=delivery.id, next_try=delivery.next_try)
        is_due = delivery.next_try <= time.time() and not stopped.is_set()
        if is_due and due.update(next_try=time.time() + _LEASE):
            _send(delivery, score)
        if delivery.sent != score:
            times.append(delivery.next_try)
    return times


def _score_of(standing: Standing) -> dict[str, Any]:
    assert standing.counting
    earned = standing.earned or 0
    if standing.result and not standing.posting.is_released:
        earned = total([check.score or 0 for check in standing.result.checks if not check.manual])
    penalty = standing.penalty_on(standing.counting, earned)
    is_final = standing.status == "graded" and not standing.pending and earned == standing.earned
    score: dict[str, Any] = {
        "scoreGiven": total([earned, -penalty]),
        "scoreMaximum": standing.posting.max_score,
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded" if is_final else "PendingManual",
    }
    if moment := standing.handed_in_at:
        # Where we have taken a penalty, the platform must see no cause for another.
        moment = standing.due_at if penalty and standing.due_at else moment
        score["submission"] = {"submittedAt": moment.isoformat(timespec="milliseconds")}
    return score


def _send(delivery: Delivery, score: dict[str, Any]) -> None:
    parts = urlsplit(delivery.line_item)
    url = parts._replace(path=parts.path.rstrip("/") + "/scores").geturl()
    is_new = score.get("submission") != delivery.sent.get("submission")
    body = score | {
        "userId": delivery.identity.subject,
        "timestamp": timezone.now().isoformat(timespec="milliseconds"),
        "https://canvas.instructure.com/lti/submission": {"new_submission": is_new},
    }
    connector = DjangoServiceConnector(registration_of(delivery.identity.platform), Patient())
    kind = "application/vnd.ims.lis.v1.score+json"
    try:
        connector.make_service_request(
            [_SCOPE], url, is_post=True, data=json.dumps(body), content_type=kind
        )
    except (LtiException, requests.RequestException, LookupError) as error:
        cache.clear()  # the access token may be the cause
        delivery.failures += 1
        reply = error.response if isinstance(error, LtiServiceException) else None
        cause = str(error) if reply is None else f"{reply.status_code} {reply.text}"
        delivery.error = cause[:300].replace("\0", "")
    else:
        delivery.sent, delivery.failures, delivery.error = score, 0, ""
    delivery.next_try = time.time() + min(_PAUSE * 2 ** min(delivery.failures, 20), _LONGEST_WAIT)
    delivery.save()
