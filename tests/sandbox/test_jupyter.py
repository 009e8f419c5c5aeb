"""Cells behave as they do under Jupyter."""

import pytest

from tests.notebooks import answer, code, graded
from tests.running import Course

CELLS = [answer("work", "x = 1"), graded("x_is_one", "assert x == 1")]
PICTURE = "data:image/png;base64,iVBOR"
PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nx = 1"
# The cells that a student runs, and what the feedback must then show.
CASES = {
    "await": (["import asyncio\nx = await asyncio.sleep(0.01, 1)"], ""),
    "time": (["%%time\nx = 1"], "Wall time"),
    "timeit": (["y = 1\n%timeit y\nx = 1"], "1 loop each"),
    "time-locals": (["def f(n):\n    %time n + 1\n    r = %time n\n    return r\nx = f(1)"], ""),
    "cell-locals": (["n = 1", "%%time\nx = n", "%%bash -s {n}\necho 4$1", "pass"], "41"),
    "capture": (["%%capture said\nprint(1)", "x = int(said.stdout)"], ""),
    "writefile": (["%%writefile helper.py\nx = 1", "from helper import x"], "Writing helper.py"),
    "shell": (["n = 20\n!echo $(({n} + 22))\nx = 1"], ">42\n<"),
    "shell-result": (["lines = !echo 1\nx = int(lines[0])"], ""),
    "bash": (["%%bash\necho $((40 + 2))", "x = 1"], "42"),
    "cd": (["%mkdir sub\n%cd sub\nx = 1"], "/sub"),
    "autoreload": (["%load_ext autoreload\n%autoreload 2\nx = 1"], ""),
    "help": (["len?", "x = 1"], "number of items"),
    "history": (["0 + 1", "x = _ * (In[-2] == '0 + 1') * Out[len(In) - 2]"], ""),
    "display": (["display(6 * 7)\nx = 1"], ">42<"),
    "last-value": (["x = 1\n6 * 7"], ">42<"),
    "html": (["from IPython.display import HTML\nx = 1\nHTML('<b>' + 'hi</b>')"], "<b>hi</b>"),
    "native-output": (["import os\nos.write(1, str(6 * 7).encode())\nx = 1"], ">42<"),
    "pickle": (["import pickle\nclass A: x = 1\nx = pickle.loads(pickle.dumps(A())).x"], ""),
    "warning": (["import numpy as np\nnp.float64(1e300) ** 2\nx = 1"], "RuntimeWarning"),
    "input": (["x = 1\ninput()"], "nobody types"),
    "input-in-a-call": (["x = 1\ndef ask(): input()\nask()"], "nobody types"),
    "pip": (["!pip install -q seaborn\n%pip install tqdm\nx = 1"], "nothing can be installed"),
    "interact": (
        ["import ipywidgets as w\n@w.interact(n=(0, 2))\ndef f(n):\n    global x; x = n"],
        "IntSlider",
    ),
    "notebook": (["%matplotlib notebook", PLOT], PICTURE),
    "error-goes-on": (["1 / 0", "def broken(:", "%nonsense", "exit()", "x = 1"], "ZeroDivision"),
    "figure": ([PLOT], PICTURE),
    "figure-shown": ([PLOT + "\nplt.show()"], PICTURE),
    "inline": (["%matplotlib inline", PLOT], PICTURE),
    "widget": (["%matplotlib widget", PLOT], PICTURE),
    "svg": (["%config InlineBackend.figure_format = 'svg'", PLOT], "data:image/svg+xml"),
}
WITH_ERRORS = {"input-in-a-call", "error-goes-on"}


@pytest.fixture(scope="module", params=["cold", "warm"])
def graded_class(request, tmp_path_factory):
    """Matplotlib is loaded ahead of time only if the instructor's notebook imports it."""
    imports = [code("import matplotlib.pyplot")] if request.param == "warm" else []
    course = Course(tmp_path_factory.mktemp("course"), imports + CELLS)
    for student, (sources, _) in CASES.items():
        course.hand_in(student, [*map(code, sources[:-1]), *CELLS], work=sources[-1])
    return course.grade()


@pytest.mark.parametrize("student", CASES)
def test_the_cell_runs_and_its_output_is_shown(graded_class, student):
    page = graded_class.feedback(student)
    assert graded_class[student]["score"] == 1
    assert CASES[student][1] in page
    assert ('<pre class="error">' in page) == (student in WITH_ERRORS)
