import numpy as np

from reference.types import Array, Loss


def forward_difference(g: Loss, w: Array, h: float) -> Array:
    return np.array([(g(w + nudge) - g(w)) / h for nudge in h * np.eye(len(w))])
