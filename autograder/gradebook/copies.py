"""Whole copies of a gradebook: backups, and the move to another database."""

import itertools
import os
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connections, transaction

from autograder.course.bundle import add_sources
from autograder.course.locate import assignments_in
from autograder.errors import InputError
from autograder.gradebook import database
from autograder.gradebook.models import Report, StoredFile

_COPY = "copy"


def back_up(course: Path, target: Path) -> None:
    """The gradebook at one moment, with the assignments. Unzipped, it is a course again."""
    if target.exists():
        raise InputError(f"{target} exists already; choose another name.")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".draft-") as folder:
        snapshot, draft = Path(folder, database.FILE_NAME), Path(folder, "backup.zip")
        if connections["default"].vendor == "sqlite":
            connections["default"].cursor().execute("VACUUM INTO %s", [str(snapshot)])
        else:
            copy_into(database.in_file(snapshot), course)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.write(snapshot, f"{database.FOLDER}/{database.FILE_NAME}")
            archive.writestr(f"{database.FOLDER}/.gitignore", "*\n")
            add_sources(archive, course, assignments_in(course))
        os.chmod(draft, 0o600)
        draft.replace(target)


def copy_into(other: dict[str, Any], course: Path) -> int:
    """The other database must be new. Returns the number of rows."""
    both = connections.configure_settings(
        {"default": connections.settings["default"], _COPY: other}
    )
    connections.settings[_COPY] = both[_COPY]
    database.upgrade(_COPY, course)
    models = [
        it for name in ("gradebook", "sessions") for it in apps.get_app_config(name).get_models()
    ]
    if any(model._base_manager.using(_COPY).exists() for model in models):
        raise InputError("That database holds a gradebook already; give an empty one.")
    count = 0
    with transaction.atomic(), transaction.atomic(_COPY):
        if connections["default"].vendor == "postgresql":
            connections["default"].cursor().execute(
                "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
        for model in models:
            size = {StoredFile: 20, Report: 100}.get(model, 1000)
            rows = model._base_manager.all().iterator(size)
            while part := list(itertools.islice(rows, size)):
                count += len(model._base_manager.using(_COPY).bulk_create(part))
        for statement in connections[_COPY].ops.sequence_reset_sql(no_style(), models):
            connections[_COPY].cursor().execute(statement)
    connections[_COPY].close()
    return count
