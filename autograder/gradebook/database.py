"""Opens a course's gradebook, and makes or upgrades it if need be."""

import fcntl
import os
import secrets
from pathlib import Path
from typing import Any

import django
from django.conf import settings
from django.db import DatabaseError, connections

from autograder.errors import InputError
from autograder.gradebook import schema_settings

FOLDER = "gradebook"
FILE_NAME = "gradebook.sqlite3"
URL_VARIABLE = "AUTOGRADER_DATABASE"

# With the usual small pages, storing a large notebook takes as long as grading it.
_PRAGMAS = ["page_size = 32768", "journal_mode = WAL", "synchronous = FULL", f"mmap_size = {2**30}"]
_MOVED = "before-the-move.sqlite3"
_MIGRATIONS = {path.stem for path in Path(__file__).with_name("migrations").glob("0*.py")}


def connect(course: Path, *, create: bool, **more_settings: Any) -> None:
    folder, url = course / FOLDER, os.environ.get(URL_VARIABLE)
    if not url and (folder / _MOVED).exists() and not exists(course):
        raise InputError(f"This gradebook has moved to PostgreSQL; set {URL_VARIABLE} to its URL.")
    if not (create or exists(course)):
        raise InputError(f"{course} has no gradebook yet; run `autograder grade` or `serve` first.")
    if not url and not folder.exists():
        folder.mkdir(mode=0o700, exist_ok=True)
        (folder / ".gitignore").write_text("*\n")
    ours = {name: value for name, value in vars(schema_settings).items() if name.isupper()}
    databases = {"default": at_url(url) if url else in_file(folder / FILE_NAME)}
    settings.configure(**ours | {"DATABASES": databases} | more_settings)
    django.setup()
    try:
        upgrade("default", course)
    except DatabaseError as error:
        where = "the database" if url else folder / FILE_NAME
        raise InputError(f"Cannot open {where}: {str(error).splitlines()[0]}.") from None
    from autograder.gradebook.models import Secret

    first = Secret.objects.get_or_create(name="signing", defaults={"value": secrets.token_hex()})
    settings.SECRET_KEY = first[0].value


def exists(course: Path) -> bool:
    return bool(os.environ.get(URL_VARIABLE)) or (course / FOLDER / FILE_NAME).exists()


def retire_file(course: Path) -> None:
    """So that nobody goes on writing into the old one by mistake."""
    connections["default"].close()
    if not os.environ.get(URL_VARIABLE):
        (course / FOLDER / FILE_NAME).replace(course / FOLDER / _MOVED)


def in_file(path: Path) -> dict[str, Any]:
    options = {
        "init_command": "; ".join(f"PRAGMA {setting}" for setting in _PRAGMAS),
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
    }
    engine = "django.db.backends.sqlite3"
    return {"ENGINE": engine, "NAME": path, "OPTIONS": options, "CONN_MAX_AGE": None}


def at_url(url: str) -> dict[str, Any]:
    import importlib.util

    import dj_database_url

    if not url.startswith(("postgres://", "postgresql://")):
        raise InputError("The database's URL must start with postgresql://.")
    if not importlib.util.find_spec("psycopg"):
        raise InputError("PostgreSQL needs a driver; run `pip install 'psycopg[binary]'`.")
    return dict(dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True))


def upgrade(alias: str, course: Path) -> None:
    connection = connections[alias]
    with connection.cursor() as cursor:
        applied = set()
        if "django_migrations" in connection.introspection.table_names(cursor):
            cursor.execute("SELECT name FROM django_migrations WHERE app = 'gradebook'")
            applied = {name for (name,) in cursor.fetchall()}
    if applied - _MIGRATIONS:
        raise InputError("The gradebook was written by a newer autograder; update this one.")
    if applied == _MIGRATIONS:
        return
    from django.db.migrations.executor import MigrationExecutor

    lock = os.open(course, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)  # two commands may start at once
        executor = MigrationExecutor(connection)
        # Ours come last, since they are the sign that all is done.
        executor.migrate(sorted(executor.loader.graph.leaf_nodes(), reverse=True))
    finally:
        os.close(lock)
