"""The benchmark's assignments, in plain nbgrader form, and a class that differs on each run."""

import random
import shutil

from tests.notebooks import answer, cells_of, code, filled, grade_id, graded, locked, markdown, save
from tests.running import autograder

GRADIENT = """
def gradient(w, A, b):
    {name} = {product}
    return {result}
"""
FOR_LOOP = """
def descend(grad, w0, eta, steps):
    {name} = np.array(w0, dtype=float)
    path = [{name}]
    for _ in range({count}):
        {name} = {name} {sign} {rate}grad({name})
        path.append({name})
    return np.array(path)
"""
WHILE_LOOP = """
def descend(grad, w0, eta, steps):
    {name} = [np.asarray(w0) * 1.0]
    while len({name}) <= {count}:
        {name}.append({name}[-1] {sign} {rate}grad({name}[-1]))
    return np.stack({name})
"""
RIGHT = {"name": "w", "count": "steps", "sign": "-", "rate": "eta * "}
SLIPS = [{"sign": "+"}, {"rate": "0.5 * eta * "}, {"count": "steps - 1"}, {"rate": "etta * "}]

SMALL = [
    markdown("# Descent on a bowl\n\nThe loss is $w^T A w / 2 - b^T w$."),
    locked(
        "setup",
        """
        import numpy as np
        A = np.array([[3.0, 1.0], [1.0, 2.0]])
        b = np.array([1.0, -1.0])
        def loss(path):
            return np.sum(path @ A * path, axis=1) / 2 - path @ b
        def bowl(w):
            return A @ w - b
        """,
    ),
    markdown("Write the gradient."),
    answer("gradient", GRADIENT.format(name="pull", product="A @ w", result="pull - b")),
    graded(
        "gradient_values",
        """
        assert np.allclose(gradient(np.array([1.0, 2.0]), A, b), [4, 6])
        ### BEGIN HIDDEN TESTS
        assert np.allclose(gradient(np.linalg.solve(A, b), A, b), 0)
        ### END HIDDEN TESTS
        """,
        points=2,
    ),
    markdown("Write the descent. Return all the points, the start first."),
    answer("descend", FOR_LOOP.format(**RIGHT)),
    graded(
        "loss_falls",
        """
        path = descend(bowl, [4.0, 4.0], 0.01, 400)
        assert path.shape == (401, 2)
        assert np.all(np.diff(loss(path)) <= 1e-12)
        """,
        points=3,
    ),
    graded(
        "converges",
        """
        assert np.allclose(descend(bowl, [4.0, 4.0], 0.1, 1)[1], [2.5, 2.7])
        ### BEGIN HIDDEN TESTS
        assert np.allclose(descend(bowl, [4.0, 4.0], 0.1, 500)[-1], np.linalg.solve(A, b))
        ### END HIDDEN TESTS
        """,
        points=3,
    ),
    graded("diverges", "assert loss(descend(bowl, [4.0, 4.0], 0.6, 100))[-1] > 1e6", points=2),
]
FIGURE = code(
    """
    %matplotlib inline
    import matplotlib.pyplot as plt
    plt.plot(loss(descend(bowl, [4.0, 4.0], 0.05, 40)), "o-")
    plt.xlabel("step")
    plt.ylabel("loss")
    plt.show()
    """
)
ASSIGNMENTS = {"small": SMALL, "plotting": [*SMALL, FIGURE]}


def write_class(course, assignment, size, rng):
    """About two in three students are right throughout. No two share their code."""
    released = cells_of(course / "release" / assignment / "work.ipynb")
    for number in range(size):
        name = f"{rng.choice(['w', 'point', 'current', 'theta'])}_{rng.getrandbits(32):x}"
        gradient = GRADIENT.format(
            name=name,
            product=rng.choice(["A @ w", "np.dot(A, w)", "(A * w).sum(axis=1)"]),
            result=f"{name} {rng.choices('-+', [9, 1])[0]} b",
        )
        slip = rng.choice(SLIPS) if rng.random() < 0.25 else {}
        descend = rng.choice([FOR_LOOP, WHILE_LOOP]).format(**RIGHT | {"name": name} | slip)
        answers = {"gradient": gradient} | ({"descend": descend} if rng.random() < 0.97 else {})
        folder = course / "submitted" / f"student{number:04}" / assignment
        save(folder / "work.ipynb", filled(released, **answers))


def write_class_from_solution(course, assignment, size, rng):
    """Each answer is the instructor's, with a remark of its own, or one time in eight the stub."""
    for number in range(size):
        folder = course / "submitted" / f"student{number:04}" / assignment
        shutil.copytree(course / "release" / assignment, folder)
        for path in folder.glob("*.ipynb"):
            answers = {
                grade_id(cell): "".join(cell["source"]) + f"\n# {rng.getrandbits(32):x}"
                for cell in cells_of(course / "source" / assignment / path.name)
                if cell["metadata"].get("nbgrader", {}).get("solution") and rng.random() > 1 / 8
            }
            save(path, filled(cells_of(path), **answers))


def small_course(course, size, name="small"):
    save(course / "source" / name / "work.ipynb", SMALL)
    autograder("release", name, "--out", "release", cwd=course)
    write_class(course, name, size, random.Random(size))
    return course
