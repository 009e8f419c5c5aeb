"""Makes unseeded randomness repeat, so that a submission gets the same score each time."""

import random

import numpy.random


def reseed(seed: int) -> None:
    random.seed(seed)
    numpy.random.seed(seed)
    # This is where `default_rng()` gets its entropy.
    numpy.random.bit_generator.randbits = random.Random(seed).getrandbits  # type: ignore[attr-defined]
