"""Cells that only show something: left out of the scoring, and whole in the feedback."""

import base64
import io
import re

from PIL import Image

from tests.notebooks import answer, code, graded
from tests.running import Course

HIDDEN = "### BEGIN HIDDEN TESTS\nassert size() == 3\n### END HIDDEN TESTS"


def illustration(source):
    return code(source) | {"metadata": {"tags": ["illustration"]}}


def test_an_illustration_runs_for_feedback_and_for_an_answer_that_uses_it(tmp_path):
    cells = [
        answer("size", "def size():\n    return 3"),
        illustration("xs = [1, 2, 3]\nopen('mark', 'w').close()\nprint('shown', 6 * 7)"),
        graded("hidden", HIDDEN),
        code("print('below', 7 * 8)"),
    ]
    course = Course(tmp_path, cells)
    course.hand_in("apart", size="import os\nsize = lambda: 3 + os.path.exists('mark')")
    course.hand_in("leans", size="def size():\n    return len(xs)")
    graded_class = course.grade()
    for student in ("apart", "leans"):
        assert graded_class.failed(student) == set()
        assert re.search("(?s)shown 42.*below 56", graded_class.feedback(student))


def test_validate_fails_a_check_that_needs_an_illustration(tmp_path):
    cells = [answer("size", "def size():\n    return 3"), illustration("xs = [1, 2, 3]")]
    checks = """
        @pytest.mark.check("size", points=1)
        def test_size(student):
            assert student.size() == len(student.xs)
        """
    printed = Course(tmp_path, cells, checks=checks).run("validate", "hw", status=1)
    assert "does not define 'xs'" in printed


def test_no_part_of_a_figure_is_cut_off(tmp_path):
    parts = {
        "label": "plt.xlabel('x', color='red')",
        "legend": "plt.legend(bbox_to_anchor=(2, 1), labelcolor='red')",
        "text": "plt.text(3, 0.5, 'far', color='red')",
    }
    course = Course(tmp_path, [answer("draw", "pass"), graded("cell", "assert True")])
    start = (
        "import matplotlib.pyplot as plt\nplt.figure(figsize=(4, 1))\nplt.plot([0, 1], label='a')"
    )
    for student, part in parts.items():
        course.hand_in(student, draw=f"{start}\n{part}\nplt.show()")
    graded_class = course.grade()
    for student in parts:
        png = re.search('image/png;base64,([^"]+)', graded_class.feedback(student))[1]
        colours = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB").getcolors(2**16)
        assert any(red > 200 and green < 100 for _, (red, green, _) in colours), student
