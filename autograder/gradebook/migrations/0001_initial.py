import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Knock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(db_index=True, max_length=64)),
                ("time", models.FloatField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                ("username", models.CharField(max_length=255, unique=True, verbose_name="id")),
                ("name", models.CharField(blank=True, max_length=255)),
                ("email", models.CharField(blank=True, max_length=255)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("student", "Student"),
                            ("assistant", "Assistant"),
                            ("instructor", "Instructor"),
                        ],
                        default="student",
                        max_length=20,
                    ),
                ),
                ("is_active", models.BooleanField(default=False, verbose_name="on the roster")),
                ("token_digest", models.CharField(blank=True, db_index=True, max_length=64)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255, unique=True)),
                ("is_published", models.BooleanField(default=False, verbose_name="published")),
                ("zone", models.CharField(default="UTC", max_length=64, verbose_name="time zone")),
                ("opens_at", models.DateTimeField(blank=True, null=True, verbose_name="opens")),
                ("due_at", models.DateTimeField(blank=True, null=True, verbose_name="due")),
                (
                    "penalty_per_day",
                    models.FloatField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="late penalty, in % of the score for each day begun",
                    ),
                ),
                (
                    "attempt_limit",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                    ),
                ),
                (
                    "counting",
                    models.CharField(
                        choices=[("last", "The last"), ("best", "The best")],
                        default="last",
                        max_length=20,
                        verbose_name="attempt that counts",
                    ),
                ),
                (
                    "hidden_shown",
                    models.CharField(
                        choices=[
                            ("at-once", "At once"),
                            ("after-due", "Once it is due for everyone"),
                            ("on-release", "When feedback is released"),
                        ],
                        default="at-once",
                        max_length=20,
                        verbose_name="hidden results show",
                    ),
                ),
                (
                    "is_released",
                    models.BooleanField(
                        default=False, verbose_name="feedback released, with marks and comments"
                    ),
                ),
                ("max_score", models.FloatField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Secret",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("value", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredFile",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("receipt", models.CharField(max_length=32, unique=True)),
                ("time", models.FloatField()),
                ("is_timed", models.BooleanField()),
                ("is_from_staff", models.BooleanField()),
                ("status", models.CharField(default="queued", max_length=20)),
                ("score", models.FloatField(null=True)),
                ("pending", models.FloatField(default=0)),
                ("other_penalty", models.FloatField(default=0)),
                ("is_reviewed", models.BooleanField(default=False)),
                ("version", models.CharField(blank=True, max_length=64)),
                ("files", models.JSONField()),
                ("circumstances", models.JSONField(default=dict)),
                (
                    "replaced_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="gradebook.attempt",
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="gradebook.person"
                    ),
                ),
                (
                    "posting",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="gradebook.posting",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Platform",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("issuer", models.CharField(max_length=500)),
                ("client_id", models.CharField(max_length=255, verbose_name="client id")),
                ("auth_url", models.URLField(max_length=500, verbose_name="authorization URL")),
                ("token_url", models.URLField(max_length=500, verbose_name="access token URL")),
                ("keys_url", models.URLField(max_length=500, verbose_name="public keyset URL")),
            ],
            options={
                "unique_together": {("issuer", "client_id")},
            },
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.TextField()),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="gradebook.person"
                    ),
                ),
                (
                    "platform",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="gradebook.platform"
                    ),
                ),
            ],
            options={
                "unique_together": {("platform", "person"), ("platform", "subject")},
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("time", models.DateTimeField(default=django.utils.timezone.now)),
                ("who", models.TextField()),
                ("what", models.TextField()),
                ("why", models.TextField()),
                (
                    "student",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="gradebook.person",
                    ),
                ),
                (
                    "posting",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="gradebook.posting",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Arrangement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("due_at", models.DateTimeField(blank=True, null=True)),
                ("extra_attempts", models.PositiveIntegerField(default=0)),
                ("is_excused", models.BooleanField(default=False)),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="gradebook.person"
                    ),
                ),
                (
                    "posting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="gradebook.posting"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_preview", models.BooleanField(default=False)),
                ("version", models.CharField(max_length=64)),
                ("score", models.FloatField(null=True)),
                ("result", models.BinaryField()),
                ("cells", models.BinaryField()),
                (
                    "attempt",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="gradebook.attempt",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.IntegerField(choices=[(0, "Upload"), (1, "Batch"), (2, "Preview")]),
                ),
                ("holder", models.CharField(blank=True, max_length=32)),
                ("held_until", models.FloatField(default=0)),
                ("tries", models.PositiveIntegerField(default=0)),
                (
                    "attempt",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, to="gradebook.attempt"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["kind", "id"], name="queue")],
            },
        ),
        migrations.CreateModel(
            name="Context",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("deployment_id", models.TextField()),
                ("context_id", models.TextField()),
                ("title", models.TextField()),
                ("is_allowed", models.BooleanField(default=False)),
                (
                    "platform",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="gradebook.platform"
                    ),
                ),
            ],
            options={
                "unique_together": {("platform", "deployment_id", "context_id")},
            },
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("check_key", models.TextField()),
                ("answer", models.CharField(max_length=16)),
                ("is_override", models.BooleanField()),
                ("score", models.FloatField(null=True)),
                ("comment", models.TextField(blank=True)),
                ("marker", models.TextField()),
                ("revision", models.PositiveIntegerField(default=1)),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="gradebook.attempt"
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="gradebook.person"
                    ),
                ),
                (
                    "posting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="gradebook.posting"
                    ),
                ),
            ],
            options={
                "unique_together": {("attempt", "check_key")},
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("line_item", models.TextField()),
                ("sent", models.JSONField(default=dict)),
                ("next_try", models.FloatField(default=0)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                (
                    "identity",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="gradebook.identity"
                    ),
                ),
                (
                    "posting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="gradebook.posting"
                    ),
                ),
            ],
            options={
                "unique_together": {("posting", "identity", "line_item")},
            },
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                fields=[
                    "posting",
                    "student",
                    "time",
                    "status",
                    "score",
                    "pending",
                    "is_timed",
                    "is_from_staff",
                    "other_penalty",
                    "is_reviewed",
                    "replaced_by",
                ],
                name="attempts_in_brief",
            ),
        ),
        migrations.AlterUniqueTogether(
            name="arrangement",
            unique_together={("posting", "student")},
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                models.F("attempt"),
                models.F("score"),
                condition=models.Q(("is_preview", True)),
                name="previews",
            ),
        ),
        migrations.AlterUniqueTogether(
            name="report",
            unique_together={("attempt", "is_preview")},
        ),
    ]
