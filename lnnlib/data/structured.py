"""Small data sets whose best slopes have a structure: a hierarchy, and a few among many zeros."""

import numpy as np

from lnnlib.checks import Array

ITEMS = ("owl", "crow", "cod", "eel", "oak", "elm", "rose", "iris")
GROUPS = ("living", "animal", "plant", "bird", "fish", "tree", "flower", *ITEMS)
FEATURES = 100


def hierarchy() -> tuple[Array, Array]:
    """x and y, with a row for each of `ITEMS`. x says which it is, and y which `GROUPS` hold it."""
    levels = [np.repeat(np.eye(groups), len(ITEMS) // groups, axis=0) for groups in (1, 2, 4, 8)]
    return np.eye(len(ITEMS)), np.hstack(levels)


def sparse(rows: int = 40, used: int = 3, seed: int = 0) -> tuple[Array, Array, Array]:
    """x, y and the true slopes, of which `used` are ±1 and the rest 0. There is no noise.

    The 100 features are standard normal. More rows, or more slopes, keep the earlier ones.
    """
    rng = np.random.default_rng(seed)
    ranks, signs = rng.random(FEATURES).argsort(), np.sign(rng.normal(size=FEATURES))
    slopes, x = np.where(ranks < used, signs, 0), rng.normal(size=(rows, FEATURES))
    return x, (x * slopes).sum(axis=1), slopes
