"""Takes a class of each size through a term's commands, with wrong, late and damaged work in it."""

import contextlib
import random
import subprocess
import tempfile
import threading
import time
import zipfile
from pathlib import Path

import click
import psutil

from tests.benchmark.by_size import print_table, sizes_argument
from tests.benchmark.made_up_class import SMALL, write_class
from tests.notebooks import cells_of, filled, save, written
from tests.running import PROGRAM, autograder
from tests.serving import rows_of

GRADE = "grade small submitted --out out"
FIRST = "small student0000 --why timed"
DAMAGE = [
    lambda path: path.write_bytes(path.read_bytes()[:1500]),
    lambda path: save(path, [cell | {"metadata": {}} for cell in cells_of(path)]),
    lambda path: save(path.with_stem("copy"), filled(cells_of(path), descend="descend = None")),
    lambda path: path.write_bytes(b""),
    lambda path: save(path, cells_of(path)[2:-3]),
    lambda path: path.write_text(path.read_text(), "utf-16"),
    lambda path: save(path, filled(cells_of(path), gradient="def gradient(:")),
    lambda path: path.rename(path.with_suffix(".pdf")),
    lambda path: path.unlink(),
]


@click.command(help=__doc__)
@sizes_argument
@click.option("--nbgrader", is_flag=True, help="Also time `grade --nbgrader`, which takes long.")
def class_sizes(sizes, nbgrader):
    columns = {}
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            course = _write_course(Path(folder), size)
            steps = _term(course, nbgrader)
            columns[size] = {title: _measured(course, line.split()) for title, line in steps}
    print_table("Seconds", columns, lambda it: f"{it[0]:.2f}")
    print_table("Its own memory, in MB", columns, lambda it: f"{it[1]:.0f}")


def _write_course(course, size):
    """One in ten is damaged, and one in seven is late."""
    save(course / "source/small/work.ipynb", [*SMALL, written("why", "It overshoots.", 2)])
    autograder("release", "small", "--out", "release", cwd=course)
    write_class(course, "small", size, random.Random(size))
    for number, path in enumerate(sorted(course.glob("submitted/*/small/work.ipynb"))):
        save(path, filled(cells_of(path), why=f"The step is {number} times *too long*."))
        day = 3 if number % 7 == 6 else 1
        path.with_name("timestamp.txt").write_text(f"2027-03-0{day} 12:00:00 UTC")
        if number % 10 == 9:
            DAMAGE[number // 10 % len(DAMAGE)](path)
    return course


def _term(course, with_nbgrader):
    """Each command with its title. What is done between them is not timed."""
    students = sorted(folder.name for folder in course.glob("submitted/*"))
    yield "`grade`", GRADE
    yield "`grade`, unchanged", GRADE
    with zipfile.ZipFile(course / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in course.glob("submitted/*/*/*"):
            archive.write(path, path.relative_to(course))
    yield "`grade`, unchanged, from a zip", GRADE.replace("submitted", "class.zip")
    _write_csv(course / "roster.csv", "id,name", [f"{it},Name of {it}" for it in students])
    yield "`roster`", "roster roster.csv"
    yield "`links`", "links"
    yield "`rules`", "rules small --due 2027-03-01 --penalty 10"
    yield "`sheets`", "sheets small --out sheets"
    keys = [row["key"] for row in rows_of((course / "sheets/small-1.csv").read_text())]
    _write_csv(course / "marks.csv", "key,score,comment", [f"{key},1.5,Nearly." for key in keys])
    yield "`marks`, for all", "marks small marks.csv"
    yield "`grade`, after the marks", GRADE
    yield "`grade`, unchanged, with marks", GRADE
    yield "`extend`", f"extend {FIRST} --until 2027-03-08"
    yield "`override`", f"override {FIRST} diverges 1"
    yield "`accept`", f"accept {FIRST}"
    yield "`replace`", f"replace {FIRST} source/small/work.ipynb"
    yield "`excuse`", f"excuse {FIRST}"
    yield "`log`", "log"
    yield "`export`", "export"
    write_canvas_file(course / "canvas.csv", "small", students)
    yield "`export --into`", "export small --into canvas.csv"
    yield "`export --feedback`", "export small --feedback feedback.zip"
    yield "`backup`", "backup backup.zip"
    if with_nbgrader:
        yield "`grade --nbgrader`, unchanged", f"{GRADE} --nbgrader"


def write_canvas_file(path, assignment, students):
    rows = [f"{it},{number},{it},A," for number, it in enumerate(students)]
    header = f"Student,ID,SIS Login ID,Section,{assignment} (5)\nPoints Possible,,,,10"
    return _write_csv(path, header, rows)


def _write_csv(path, header, rows):
    path.write_text("\n".join([header, *rows]))
    return path


def _measured(course, arguments):
    """Its time, and its own process's peak of memory without the files that it has mapped."""
    start, samples, has_ended = time.perf_counter(), [0], threading.Event()
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    run = psutil.Popen([PROGRAM, *arguments], cwd=course, **pipes)

    def sample():
        with contextlib.suppress(psutil.Error):
            while not has_ended.wait(0.02):
                samples.append((memory := run.memory_info()).rss - memory.shared)

    threading.Thread(target=sample).start()
    errors = run.communicate()[1]
    seconds = time.perf_counter() - start
    has_ended.set()
    assert run.returncode == 0, (arguments, errors)
    return seconds, max(samples) / 2**20
