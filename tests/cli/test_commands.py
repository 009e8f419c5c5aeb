"""The commands' help, errors, exit statuses and progress."""

import os
import pty
import signal
import subprocess
import time

import click
import nbformat
import psutil
import pytest
from click.testing import CliRunner
from nbclient import NotebookClient

from autograder.cli import main
from tests.notebooks import answer, cells_of, code, filled, graded, save
from tests.running import PROGRAM, ROOT, Course, Graded, autograder

CELLS = [answer("x", "x = 1"), graded("t", "assert x == 1")]


def test_help_lists_each_command_with_its_whole_summary():
    said = autograder("--help")
    assert "..." not in said.partition("\n")[2]
    assert all(f"\n  {name} " in said for name, it in main.commands.items() if not it.hidden)


@pytest.mark.parametrize("command", [name for name, it in main.commands.items() if not it.hidden])
def test_help_shows_an_example_and_explains_each_option(command):
    said = CliRunner().invoke(main.commands[command], ["--help"]).output
    assert f"Example:\n    autograder {command}" in said
    options = [it for it in main.commands[command].params if isinstance(it, click.Option)]
    assert [option.name for option in options if not option.help] == []


def test_the_folder_of_a_file_to_write_is_made(tmp_path):
    course = Course(tmp_path, CELLS)
    course.run("rules", "hw")
    course.run("export", "hw", "--out", "a/grades.csv", "--feedback", "b/feedback.zip")
    course.run("backup", "c/backup.zip")
    course.run("gradescope", "hw", "--out", "d/hw.zip")
    assert len(list(tmp_path.glob("[abcd]/*"))) == 4


@pytest.mark.parametrize(
    ("arguments", "mend"),
    [
        ("grade nope submitted --out out", "choose one of: hw"),
        ("grade assignments/hw/hw.ipynb submitted --out out", "its folder"),
        ("grade hw empty --out out", "put STUDENT.ipynb"),
        ("grade hw class.zip --out out", "is damaged"),
        ("grade hw submitted --out submitted", "another --out"),
        ("grade hw submitted --out assignments/hw/out", "another --out"),
        ("grade hw submitted --out class.zip/out", "another path"),
        ("validate --course empty", "give --course"),
        ("init .", "new or empty folder"),
        ("check notes.ipynb", "that your course released"),
    ],
)
def test_a_wrong_call_is_one_sentence_with_the_mend(tmp_path, arguments, mend):
    course = Course(tmp_path, CELLS)
    course.hand_in("ann")
    (tmp_path / "empty").mkdir()
    (tmp_path / "class.zip").touch()
    save(tmp_path / "notes.ipynb", [code("1")])
    said = course.run(*arguments.split(), status=2)
    assert mend in said
    assert said.count("\n") == 1


def test_the_course_is_found_from_below_from_a_path_or_by_option(tmp_path):
    course = Course(tmp_path / "course", CELLS)
    assert "hw:" in autograder("validate", cwd=course.folder)
    assert "hw:" in autograder("validate", course.folder, cwd=tmp_path)
    assert "hw:" in autograder("validate", "hw", "--course", course.root, cwd=tmp_path)
    assert "autograder init" in autograder("validate", cwd=tmp_path, status=2)


def test_demo_grades_a_class_and_says_where_the_feedback_is(tmp_path):
    demo = Graded(tmp_path / "autograder-demo", autograder("demo", cwd=tmp_path))
    best = demo.results.pop("all-correct")
    assert best["score"] + best["pending"] == best["max_score"]
    assert demo.results.pop("damaged-file")["status"] == "unreadable"
    assert all(result["score"] < best["score"] for result in demo.results.values())
    assert "non-simultaneous-update" in demo.printed
    assert "gradient_descent: NameError: name 'paths' is not defined" in demo.printed
    assert "autograder-demo/feedback" in demo.printed


def test_init_makes_a_course_with_its_own_seed_whose_notebooks_run_as_they_stand(tmp_path):
    for name in "ab":
        autograder("init", name, cwd=tmp_path)
    assert len({(tmp_path / name / "autograder.toml").read_text() for name in "ab"}) == 2
    assert (
        "autograder validate --junit" in (tmp_path / "a/.github/workflows/validate.yml").read_text()
    )
    folder = tmp_path / "a/assignments/01-slope"
    notebook = nbformat.read(folder / "01-slope.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("print(slope.__code__.co_filename)"))
    NotebookClient(notebook, timeout=60, resources={"metadata": {"path": folder}}).execute()
    assert str(ROOT) not in notebook.cells[-1].outputs[0].text


def test_check_needs_only_the_released_notebook(released, tmp_path):
    answers = {
        "slope": "slope = lambda x: 2 * x - 2",
        "step": "step = lambda x, g, eta: x + eta * g",
    }
    notebook = save(tmp_path / "mine.ipynb", filled(cells_of(released["01-slope"]), **answers))
    said = autograder("check", notebook, cwd=tmp_path, status=1)
    assert "step has a known mistake, wrong-sign" in said
    assert "put your code in the place of" in said
    assert "1 of 3 visible tests passed" in said


def test_check_brings_the_files_that_the_notebook_uses(tmp_path):
    (tmp_path / "helper.py").write_text("x = int(open('data/one.txt').read())")
    (tmp_path / "data").mkdir()
    (tmp_path / "data/one.txt").write_text("1")
    save(tmp_path / "mine.ipynb", filled(CELLS, x="from helper import x"))
    assert "1 of 1" in autograder("check", "mine.ipynb", cwd=tmp_path)


def test_a_terminal_shows_a_progress_bar(tmp_path):
    course = Course(tmp_path, CELLS)
    for student in "abc":
        course.hand_in(student)
    screen, terminal = pty.openpty()
    command = [PROGRAM, "grade", "hw", "submitted", "--out", "out"]
    environment = os.environ | {"TERM": "xterm"}
    subprocess.run(command, cwd=tmp_path, env=environment, stderr=terminal, check=True, timeout=60)
    assert b"3/3" in os.read(screen, 100_000)
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_every_core_is_used_and_an_ended_run_leaves_nothing_behind(tmp_path, how):
    course = Course(tmp_path / "course", CELLS)
    cores = len(os.sched_getaffinity(0))
    for student in range(cores + 1):
        course.hand_in(student, x="open('started', 'w'); import time; time.sleep(25)")
    command = [PROGRAM, "grade", "hw", "submitted", "--out", "out"]
    with psutil.Popen(
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        args=command,
        cwd=course.root,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    ) as run:
        deadline = time.monotonic() + 20
        while len(list(tmp_path.glob("autograder-*/student/work/started"))) < cores:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        family = run.children(recursive=True)
        run.send_signal(how)
    _, alive = psutil.wait_procs(family, timeout=5)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
    assert list(tmp_path.glob("autograder-*")) == []
