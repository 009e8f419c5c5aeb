"""The tables. They hold what happened; `standings` works out what it comes to."""

from collections.abc import Sequence
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone


def update_all(rows: Sequence[models.Model], fields: list[str]) -> None:
    """An upsert, which is many times quicker than `bulk_update`."""
    if rows:
        type(rows[0])._base_manager.bulk_create(
            rows, 500, update_conflicts=True, update_fields=fields, unique_fields=["id"]
        )


class Secret(models.Model):
    name = models.TextField(primary_key=True)
    value = models.TextField()


class Person(AbstractBaseUser):
    class Role(models.TextChoices):
        STUDENT = "student"
        ASSISTANT = "assistant"
        INSTRUCTOR = "instructor"

    username = models.CharField("id", max_length=255, unique=True)
    name = models.CharField(max_length=255, blank=True)
    email = models.CharField(max_length=255, blank=True)
    role = models.CharField(max_length=20, choices=Role, default=Role.STUDENT)
    # Others are known only from a folder of submissions, or have left. They cannot sign in.
    is_active = models.BooleanField("on the roster", default=False)
    token_digest = models.CharField(max_length=64, blank=True, db_index=True)

    USERNAME_FIELD = "username"
    objects = BaseUserManager["Person"]()

    @property
    def is_staff(self) -> bool:
        return self.role != Person.Role.STUDENT


class Posting(models.Model):
    """An assignment, as the gradebook knows it."""

    class Counting(models.TextChoices):
        LAST = "last", "The last"
        BEST = "best", "The best"

    class Showing(models.TextChoices):
        AT_ONCE = "at-once", "At once"
        AFTER_DUE = "after-due", "Once it is due for everyone"
        ON_RELEASE = "on-release", "When feedback is released"

    name = models.CharField(max_length=255, unique=True)
    is_published = models.BooleanField("published", default=False)
    zone = models.CharField("time zone", max_length=64, default="UTC")
    opens_at = models.DateTimeField("opens", null=True, blank=True)
    due_at = models.DateTimeField("due", null=True, blank=True)
    penalty_per_day = models.FloatField(
        "late penalty, in % of the score for each day begun",
        default=0,
        validators=[MinValueValidator(0), MaxValueValidator(100)],
    )
    attempt_limit = models.PositiveIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1)]
    )
    counting = models.CharField(
        "attempt that counts", max_length=20, choices=Counting, default=Counting.LAST
    )
    hidden_shown = models.CharField(
        "hidden results show", max_length=20, choices=Showing, default=Showing.AT_ONCE
    )
    is_released = models.BooleanField("feedback released, with marks and comments", default=False)
    max_score = models.FloatField(default=0)

    def local(self, time: datetime) -> datetime:
        return time.astimezone(ZoneInfo(self.zone))


class Arrangement(models.Model):
    """Where one student's terms differ."""

    posting = models.ForeignKey(Posting, models.PROTECT)
    student = models.ForeignKey(Person, models.PROTECT)
    due_at = models.DateTimeField(null=True, blank=True)
    extra_attempts = models.PositiveIntegerField(default=0)
    is_excused = models.BooleanField(default=False)

    class Meta:
        unique_together = [("posting", "student")]


class StoredFile(models.Model):
    digest = models.CharField(max_length=64, primary_key=True)
    content = models.BinaryField()


class Attempt(models.Model):
    QUEUED = "queued"

    posting = models.ForeignKey(Posting, models.PROTECT, db_index=False)
    student = models.ForeignKey(Person, models.PROTECT)
    receipt = models.CharField(max_length=32, unique=True)
    # Seconds since 1970. A class's worth of these is read for every page, and dates are slow.
    time = models.FloatField()
    # If not, `time` is only when it was recorded, and it is never late.
    is_timed = models.BooleanField()
    is_from_staff = models.BooleanField()
    replaced_by = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    status = models.CharField(max_length=20, default=QUEUED)
    score = models.FloatField(null=True)
    pending = models.FloatField(default=0)
    # What the course's nbgrader settings take for lateness.
    other_penalty = models.FloatField(default=0)
    is_reviewed = models.BooleanField(default=False)
    # Of the checks that scored it.
    version = models.CharField(max_length=64, blank=True)
    # The digest of each file, by relative path.
    files = models.JSONField()
    # The `HandIn`'s own doubts and lateness, for a regrade.
    circumstances = models.JSONField(default=dict)

    class Meta:
        indexes = [
            # It holds all that `standings` reads, so the table itself need not be touched.
            models.Index(
                name="attempts_in_brief",
                fields=[
                    *("posting", "student", "time", "status", "score", "pending"),
                    *("is_timed", "is_from_staff", "other_penalty", "is_reviewed", "replaced_by"),
                ],
            )
        ]

    @property
    def handed_in_at(self) -> datetime:
        return datetime.fromtimestamp(self.time, UTC)

    @property
    def current(self) -> "Attempt":
        """Itself, or the last of those that staff have put in its place."""
        return self.replaced_by.current if self.replaced_by else self


class Report(models.Model):
    """What the judge made of an attempt, as JSON. A preview waits to take the other's place."""

    attempt = models.ForeignKey(Attempt, models.PROTECT, db_index=False)
    is_preview = models.BooleanField(default=False)
    version = models.CharField(max_length=64)
    score = models.FloatField(null=True)
    result = models.BinaryField()
    cells = models.BinaryField()

    class Meta:
        unique_together = [("attempt", "is_preview")]
        indexes = [
            models.Index("attempt", "score", name="previews", condition=models.Q(is_preview=True))
        ]


class Mark(models.Model):
    """A person's score or comment. It holds for its attempt, and for any with the same answer."""

    posting = models.ForeignKey(Posting, models.PROTECT)
    student = models.ForeignKey(Person, models.PROTECT)
    attempt = models.ForeignKey(Attempt, models.PROTECT)
    check_key = models.TextField()
    answer = models.CharField(max_length=16)
    is_override = models.BooleanField()
    score = models.FloatField(null=True)
    comment = models.TextField(blank=True)
    marker = models.TextField()
    revision = models.PositiveIntegerField(default=1)

    class Meta:
        unique_together = [("attempt", "check_key")]


class Change(models.Model):
    """The log. Nothing in it is ever changed."""

    time = models.DateTimeField(default=timezone.now)
    who = models.TextField()
    posting = models.ForeignKey(Posting, models.PROTECT, null=True)
    student = models.ForeignKey(Person, models.PROTECT, null=True)
    what = models.TextField()
    why = models.TextField()


class Job(models.Model):
    """An attempt that waits to be graded. A server holds it for as long as it renews its lease."""

    class Kind(models.IntegerChoices):
        # In the order in which they are served.
        UPLOAD = 0
        BATCH = 1
        PREVIEW = 2

    attempt = models.OneToOneField(Attempt, models.PROTECT)
    kind = models.IntegerField(choices=Kind)
    holder = models.CharField(max_length=32, blank=True)
    held_until = models.FloatField(default=0)
    tries = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(name="queue", fields=["kind", "id"])]


class Knock(models.Model):
    """One try at something that is rate-limited."""

    key = models.CharField(max_length=64, db_index=True)
    time = models.FloatField(db_index=True)


class Platform(models.Model):
    """A learning management system that launches us by LTI 1.3."""

    issuer = models.CharField(max_length=500)
    client_id = models.CharField("client id", max_length=255)
    auth_url = models.URLField("authorization URL", max_length=500)
    token_url = models.URLField("access token URL", max_length=500)
    keys_url = models.URLField("public keyset URL", max_length=500)

    class Meta:
        unique_together = [("issuer", "client_id")]


class Context(models.Model):
    """One of a platform's courses. Its roles count here once an instructor has allowed it."""

    platform = models.ForeignKey(Platform, models.PROTECT)
    deployment_id = models.TextField()
    context_id = models.TextField()
    title = models.TextField()
    is_allowed = models.BooleanField(default=False)

    class Meta:
        unique_together = [("platform", "deployment_id", "context_id")]


class Identity(models.Model):
    platform = models.ForeignKey(Platform, models.PROTECT)
    subject = models.TextField()
    person = models.ForeignKey(Person, models.PROTECT)

    class Meta:
        unique_together = [("platform", "subject"), ("platform", "person")]


class Delivery(models.Model):
    """A student's place in a platform's gradebook, and what has arrived there."""

    posting = models.ForeignKey(Posting, models.PROTECT)
    identity = models.ForeignKey(Identity, models.PROTECT)
    line_item = models.TextField()
    sent = models.JSONField(default=dict)
    next_try = models.FloatField(default=0)
    failures = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        unique_together = [("posting", "identity", "line_item")]
