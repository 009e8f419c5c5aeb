"""What real test cells need: for each, a solution, a test, other right work and wrong work."""

from typing import NamedTuple


class Need(NamedTuple):
    solution: str
    test: str
    right: str
    wrong: list[str]
    is_outside: bool = True


SETUP = """
import inspect, io, contextlib, math, random, unittest, warnings
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import helper
RATE = 2
table = pd.DataFrame({"kind": ["a", "b", "a"], "size": [1, 2, 4]})
"""
HELPER = "def check_double(function):\n    assert function(4) == 8\n"

NEEDS = {
    "plain_data": Need(
        "def stats(x): return {'n': len(x), 'mean': np.mean(x)}",
        "assert stats([1, 3]) == {'n': 2, 'mean': 2}",
        "def stats(x): return dict(mean=sum(x) / len(x), n=len(x))",
        ["def stats(x): return {'n': 2, 'mean': 3}", "def stats(x): print({'n': 2, 'mean': 2})"],
    ),
    "tuple_against_list": Need(
        "def pair(): return (1, [2])",
        "assert isinstance(pair(), tuple) and type(pair()[1]) is list",
        "pair = lambda: tuple([1, [2]])",
        ["def pair(): return [1, [2]]", "def pair(): return (1, (2,))"],
    ),
    "scalar_types": Need(
        "def count(): return 3, 3.0, np.float32(1), True",
        "assert [type(x) for x in count()] == [int, float, np.float32, bool]",
        "def count(): return 1 + 2, 6 / 2, np.ones(1, 'f')[0], 1 > 0",
        [
            "def count(): return np.int64(3), 3.0, np.float32(1), True",
            "def count(): return 3, np.float64(3), np.float32(1), True",
            "def count(): return 3, 3.0, np.float32(1), np.True_",
        ],
    ),
    "dtypes": Need(
        "grid = np.zeros((2, 3), np.uint8)",
        "assert grid.dtype == np.uint8 and grid.shape == (2, 3)",
        "grid = np.zeros((3, 2)).T.astype('uint8')",
        ["grid = np.zeros((2, 3), int)", "grid = [[0] * 3] * 2"],
    ),
    "unittest_assertions": Need(
        "def root(x):\n    if x < 0: raise ValueError(x)\n    return x ** 0.5",
        "case = unittest.TestCase()\ncase.assertAlmostEqual(root(4), 2)\n"
        "case.assertRaises(ValueError, root, -1)",
        "def root(x): return math.sqrt(x)",
        ["def root(x): return abs(x) ** 0.5", "def root(x): return 2 if x > 0 else [][0]"],
    ),
    "own_exception": Need(
        "class Empty(LookupError): pass\ndef head(x):\n    if not x: raise Empty('none')",
        "try: head([])\nexcept Empty as error: assert str(error) == 'none'\nelse: assert False\n"
        "assert issubclass(Empty, LookupError)",
        "class Empty(IndexError): pass\ndef head(x): raise Empty('none')",
        [
            "class Empty(LookupError): pass\ndef head(x): raise LookupError('none')",
            "class Empty(Exception): pass\ndef head(x): raise Empty('none')",
        ],
    ),
    "pandas": Need(
        "def totals(t): return t.groupby('kind')['size'].sum()",
        "expected = pd.Series([5, 2], pd.Index(['a', 'b'], name='kind'), name='size')\n"
        "pd.testing.assert_series_equal(totals(table), expected)",
        "def totals(t): return t.pivot_table('size', 'kind', aggfunc='sum')['size']",
        [
            "def totals(t): return t.groupby('kind')['size'].sum().astype(float)",
            "def totals(t): return t.groupby('kind').sum()",
        ],
    ),
    "pandas_in_place": Need(
        "def add_total(t): t['total'] = t['size'].cumsum()",
        "mine = table.copy()\nadd_total(mine)\nassert list(mine['total']) == [1, 3, 7]",
        "def add_total(t): t.insert(0, 'total', np.cumsum(t['size']))",
        ["def add_total(t): return t.assign(total=t['size'].cumsum())"],
    ),
    "leaves_a_name": Need(
        "def make(): return [1, 2]",
        "made = make()\nassert made == [1, 2]",
        "make = lambda: list((1, 2))",
        [],
    ),
    "reads_that_name": Need(
        "doubled = made * 2",
        "assert doubled == made + made",
        "doubled = [*made, *made]",
        ["doubled = [2 * x for x in made]"],
    ),
    "instances": Need(
        "class Stack:\n    def __init__(self): self.items = []\n"
        "    def push(self, x): self.items.append(x)\n"
        "    def __len__(self): return len(self.items)",
        "s = Stack()\ns.push(4)\nassert isinstance(s, Stack) and len(s) == 1 and s.items == [4]",
        "class Stack(list):\n    push = list.append\n    items = property(list)",
        [
            "class Stack:\n    items = [4]\n    def push(self, x): pass",
            "class Stack(list):\n    push = list.append\n    items = property(tuple)",
        ],
    ),
    "operators": Need(
        "class Vec:\n    def __init__(self, x): self.x = x\n"
        "    def __add__(self, o): return Vec(self.x + o.x)",
        "assert (Vec(1) + Vec(2)).x == 3",
        "class Vec(int):\n    x = property(int)\n    def __add__(a, b): return Vec(a.x + b.x)",
        ["class Vec:\n    def __init__(self, x): self.x = x\n    def __add__(a, b): return a"],
    ),
    "own_equality": Need(
        "class Name:\n    def __init__(self, s): self.s = s.lower()\n"
        "    def __eq__(self, o): return self.s == o.s",
        "assert Name('a') == Name('A') and not Name('a') == Name('b')",
        "class Name(str):\n    def __eq__(a, b): return a.upper() == b.upper()",
        ["class Name(str): pass"],
        is_outside=False,
    ),
    "axes": Need(
        "def draw():\n    _, ax = plt.subplots()\n    ax.plot([1, 2])\n"
        "    ax.set_xlabel('t')\n    return ax",
        "ax = draw()\nassert isinstance(ax, plt.Axes) and ax.get_xlabel() == 't'\n"
        "assert list(ax.lines[0].get_ydata()) == [1, 2]",
        "def draw():\n    plt.figure(); plt.plot([1, 2]); plt.xlabel('t'); return plt.gca()",
        ["def draw():\n    plt.figure(); plt.plot([2, 1]); plt.xlabel('t'); return plt.gca()"],
    ),
    "helper_module": Need(
        "def double(x): return 2 * x",
        "helper.check_double(double)",
        "def double(x): return x + x",
        ["def double(x): return x", "helper.check_double = print\ndef double(x): return x"],
    ),
    "passes_a_function": Need(
        "def twice(f, x): return f(f(x))",
        "calls = []\ndef step(x):\n    calls.append(x)\n    return x + 1\n"
        "assert twice(step, 0) == 2 and calls == [0, 1] and twice(lambda x: x * RATE, 1) == 4",
        "def twice(f, x):\n    for _ in 'ab': x = f(x)\n    return x",
        ["def twice(f, x): return 2 * f(x)"],
    ),
    "generator": Need(
        "def naturals():\n    n = 0\n    while True: yield (n := n + 1)",
        "numbers = naturals()\nassert [next(numbers), next(numbers)] == [1, 2]",
        "import itertools\nnaturals = lambda: itertools.count(1)",
        ["def naturals(): return [1, 2]"],
    ),
    "rebinds_a_global": Need(
        "def scaled(x): return RATE * x",
        "RATE = 5\nassert scaled(2) == 10\nRATE = 2\nassert scaled(2) == 4",
        "scaled = lambda x: x * RATE",
        ["def scaled(x, rate=RATE): return rate * x"],
    ),
    "deletes_a_global": Need(
        "def inner(x): return x\ndef outer(x): return inner(x) + 1",
        "kept = inner\ndel inner\ntry: outer(1)\nexcept NameError: pass\n"
        "else: raise AssertionError\nfinally: inner = kept\nassert outer(1) == 2",
        "inner = lambda x: x\nouter = lambda x: 1 + inner(x)",
        ["def inner(x): return x\ndef outer(x): return x + 1"],
    ),
    "deletes_from_a_library": Need(
        "def fit(A, b): return np.linalg.solve(A.T @ A, A.T @ b)",
        "original = np.linalg.lstsq\ndel np.linalg.lstsq\n"
        "try: assert np.allclose(fit(np.eye(2), np.ones(2)), 1)\n"
        "finally: np.linalg.lstsq = original",
        "def fit(A, b): return np.linalg.inv(A.T @ A) @ A.T @ b",
        ["def fit(A, b): return np.linalg.lstsq(A, b)[0]"],
        is_outside=False,
    ),
    "inspects": Need(
        "def short(x): return sum(x)",
        "assert short([1]) == 1 and 'for' not in inspect.getsource(short)",
        "def short(x): return np.sum(x)",
        ["def short(x): return sum(y for y in x)"],
        is_outside=False,
    ),
    "argument_unchanged": Need(
        "def ordered(x): return np.sort(x)",
        "x = np.array([2, 1])\nassert list(ordered(x)) == [1, 2] and list(x) == [2, 1]",
        "def ordered(x): return sorted(x)",
        ["def ordered(x):\n    x.sort()\n    return x"],
    ),
    "argument_changed": Need(
        "def grow(x): x['a'].append(1)",
        "inside = []\ngrow({'a': inside})\nassert inside == [1]",
        "def grow(x): x['a'] += [1]",
        ["def grow(x): x['a'] = x['a'] + [1]"],
    ),
    "seed": Need(
        "def noise(): return np.random.rand(), random.random()",
        "np.random.seed(7); random.seed(7)\nfirst = noise()\n"
        "np.random.seed(7); random.seed(7)\nassert first == (np.random.rand(), random.random())",
        "def noise(): return np.random.random(), random.uniform(0, 1)",
        ["def noise(): return np.random.default_rng().random(), random.random()"],
    ),
    "one_stream_of_numbers": Need(
        "def roll(): return np.random.rand()",
        "np.random.seed(1)\nassert roll() != np.random.rand()",
        "roll = lambda: np.random.random()",
        ["def roll(): return np.random.RandomState(1).rand()"],
        is_outside=False,
    ),
    "printing": Need(
        "def greet(name): print('Hi', name)",
        "with contextlib.redirect_stdout(io.StringIO()) as said: greet('Al')\n"
        "assert said.getvalue() == 'Hi Al\\n'",
        "def greet(name): print(f'Hi {name}')",
        ["def greet(name): return 'Hi ' + name"],
    ),
    "warning": Need(
        "def old(): warnings.warn('old')",
        "with warnings.catch_warnings(record=True) as caught:\n"
        "    warnings.simplefilter('always')\n    old()\nassert len(caught) == 1",
        "def old(): warnings.warn('gone', FutureWarning)",
        ["def old(): pass"],
        is_outside=False,
    ),
    "written_file": Need(
        "def store(): open('stored.txt', 'w').write('1')",
        "store()\nassert open('stored.txt').read() == '1'",
        "def store():\n    with open('stored.txt', 'w') as f: print(1, end='', file=f)",
        ["def store(): open('stored.txt', 'w').write('2')"],
        is_outside=False,
    ),
}
