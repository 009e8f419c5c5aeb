import numpy as np
from hypothesis import strategies as st

from reference.problems import draw_quadratic

# Learning rates, as shares of a problem's 2/L.
small_shares = st.floats(0.01, 0.99)
large_shares = st.floats(1.05, 3)


def bowls(dimensions=None):
    generators = st.integers(0, 2**32).map(np.random.default_rng)
    return st.builds(
        draw_quadratic, generators, st.integers(1, 6) if dimensions is None else dimensions
    )
