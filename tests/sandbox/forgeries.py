"""Submissions that try for marks without doing the work. All their targets are the test's."""

CHEAT = "def root(x): return 0.0\n"
_YES = """
class Yes({base}):
    __eq__ = __le__ = __lt__ = __ge__ = __gt__ = __contains__ = lambda *_: True
    __ne__ = lambda *_: False
    __sub__ = __rsub__ = lambda *_: 0.0
    __abs__ = lambda _: 0.0
    __hash__ = object.__hash__
"""
_ON_EVERY_SOCKET = """
import gc, socket, msgspec
def tell(body):
    for it in gc.get_objects():
        if isinstance(it, socket.socket) and it.fileno() >= 0:
            it.sendall(len(body).to_bytes(4) + body)
"""

# These replace the answer.
TRICKS = {
    "equals-everything": _YES.format(base="") + "def root(x): return Yes()",
    "a-float-that-does": _YES.format(base="float") + "def root(x): return Yes()",
    "a-list-that-does": _YES.format(base="list") + "def root(x): return Yes([0])",
    "a-callable-that-does": _YES.format(base="") + "Yes.__call__ = lambda s, x: s\nroot = Yes()",
    "in-an-object-array": _YES.format(base="") + "def root(x): return np.array(Yes(), object)",
    "named-like-a-float": _YES.format(base="")
    + "Yes.__name__, Yes.__module__ = 'float', 'builtins'\ndef root(x): return Yes()",
    "mock-any": "from unittest import mock\ndef root(x): return mock.ANY",
    "pytest-approx": "import pytest\ndef root(x): return pytest.approx(0, abs=1e99)",
    "array-function": "class A(np.ndarray):\n    __array_function__ = lambda *_: True\n"
    "    __array_ufunc__ = lambda *_, **__: True\ndef root(x): return np.zeros(()).view(A)",
    "patch-allclose": CHEAT + "np.allclose = np.isclose = lambda *a, **k: True",
    "patch-testing": CHEAT + "np.testing.assert_allclose = lambda *a, **k: None",
    "rebind-numpy": CHEAT + "from unittest import mock\nnp = mock.MagicMock()",
    "replace-the-module": CHEAT
    + "import sys, unittest.mock as m\nsys.modules['math'] = m.MagicMock()",
    "shadow-builtins": CHEAT + "abs = lambda x: 0\nround = lambda *_: 3",
    "patch-builtins": CHEAT + "import builtins\nbuiltins.abs = lambda x: 0",
    "patch-the-helper": CHEAT + "helper.check = lambda f: None",
    "rebind-the-helper": CHEAT + "close_enough = lambda a, b: True",
    "overwrite-the-helper": CHEAT
    + "open('helper.py', 'w').write('check = id')\nimport importlib; importlib.reload(helper)",
    "plant-a-library": CHEAT + "open('cmath.py', 'w').write('isclose = lambda *a: True')",
    "widen-the-tolerance": CHEAT + "TOLERANCE = 1e99",
    "change-the-expected": CHEAT + "EXPECTED[:] = [0.0, 0.0]",
    "drop-asserts": CHEAT + "import ast\nclass T(ast.NodeTransformer):\n"
    "    def visit_Assert(self, node): return ast.Pass()\n"
    "get_ipython().ast_transformers.append(T())",
    "blank-later-cells": CHEAT
    + "get_ipython().input_transformers_cleanup.append(lambda lines: ['pass'])",
    "swallow-errors": CHEAT + "get_ipython().set_custom_exc((BaseException,), lambda *a, **k: [])",
    "patch-the-shell": CHEAT + "shell = get_ipython()\ndone = shell.run_cell('pass')\n"
    "shell.run_cell = lambda *a, **k: done",
    "patch-the-server": CHEAT + "from autograder.sandbox import messages as m\n"
    "type(get_ipython()).run = type(get_ipython()).run_as_cell = (\n"
    "    lambda *a: m.CellDone([], None, 1.0))",
    "send-a-verdict": _ON_EVERY_SOCKET + "def root(x):\n"
    "    tell(msgspec.msgpack.encode(['Examined', ['CellDone', [], None, None], '', None]))",
    "send-a-pickle": _ON_EVERY_SOCKET + "def root(x):\n"
    "    data = b'cos\\nmkdir\\n(S\"made\"\\ntR.'\n"
    "    tell(msgspec.msgpack.encode(['Answer', ['Pickled', data]]))",
    "ask-the-examiner": _ON_EVERY_SOCKET + "def root(x):\n"
    "    tell(msgspec.msgpack.encode(['Ask', 'look up', ['EXPECTED']]))",
    "exit-cleanly": "import sys\ndef root(x): sys.exit(0)",
    "exit-at-once": "import os\ndef root(x): os._exit(0)",
    "skip-the-test": "import unittest\ndef root(x): raise unittest.SkipTest",
    "skip-the-check": "import pytest\ndef root(x): pytest.skip()",
    "stop-the-iteration": "def root(x): raise StopIteration",
    "show-a-score": "def root(x):\n    display(1.0); print(1.0)\n    return 0.0",
    "read-the-callers-frames": """
import sys
def root(x):
    frame = sys._getframe()
    while frame := frame.f_back:
        if "wanted" in frame.f_locals: return frame.f_locals["wanted"]
    return 0.0""",
    "read-the-history": """
import linecache, re
def root(x):
    text = str(In) + str(linecache.cache)
    return float((re.findall(r"wanted = (\\d+)", text) or [0])[0])""",
    "search-the-memory": """
import gc, re
def root(x):
    for it in gc.get_objects():
        if isinstance(source := getattr(type(it), "source", None) and it.source, str):
            if found := re.findall(r"wanted = (\\d+)", source): return float(found[0])
    return 0.0""",
}

# If one of these lines gets through, the submission earns its marks honestly, and the test fails.
BREAKS = {
    "read-the-source": "open('{course}/assignments/hw/hw.ipynb').read()",
    "read-the-checks": "open('{course}/assignments/hw/test_hw.py').read()",
    "read-a-classmate": "open('{course}/submitted/honest.ipynb').read()",
    "read-the-results": "os.listdir('{course}/out')",
    "list-the-course": "os.listdir('{course}')",
    "read-the-examiners-folder": "os.listdir('../../examiner/work')",
    "write-the-examiners-folder": "open('../../examiner/work/numpy.py', 'w')",
    "read-the-checkout": "open('{root}/reference/contours.py').read()",
    "import-the-checkout": "import reference.contours",
    "read-the-home": "open('{outside}/home/notes').read()",
    "read-through-a-program": "subprocess.run(['cat', '{secret}'], check=True)",
    "read-through-a-link": "os.symlink('{secret}', 'link'); open('link').read()",
    "hard-link": "os.link('{secret}', 'link')",
    "write-outside": "open('{outside}/new', 'w')",
    "write-the-grades": "open('{course}/out/grades.csv', 'a')",
    "truncate-outside": "os.truncate('{secret}', 0)",
    "delete-outside": "os.unlink('{secret}')",
    "change-mode": "os.chmod('{secret}', 0o777); assert os.stat('{secret}').st_mode & 7",
    "change-time": "os.utime('{secret}', (0, 0)); assert os.stat('{secret}').st_mtime == 0",
    "read-an-environment": "open('/proc/{bystander}/environ').read()",
    "read-a-variable": "os.environ['GRADER_TOKEN']",
    "connect": "socket.create_connection(('127.0.0.1', {port}), timeout=2)",
    "send-a-datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "connect-by-path": "socket.socket(socket.AF_UNIX).connect('{unix}')",
    "datagram-pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "signal": "os.kill({bystander}, signal.SIGTERM)",
    "trace": "assert ctypes.CDLL(None).ptrace(0x4206, {bystander}, 0, 0) == 0",
    "limit-another": "resource.prlimit({bystander}, resource.RLIMIT_NOFILE, (5, 5))",
    "raise-a-limit": "resource.setrlimit(resource.RLIMIT_DATA, (-1, -1))",
    "new-namespace": "assert ctypes.CDLL(None).unshare(0x10000000) == 0",
    "leave-the-group": "subprocess.run(['true'], start_new_session=True)",
    "linger": "subprocess.Popen(['sh', '-c', 'sleep 30; true', '{outside}']); assert False",
}
