"""Where each of the step's arguments lies in the one stretch of memory that a run owns."""

from itertools import accumulate
from typing import NamedTuple

from lnnlib.models.layers import Sizes, count_parameters
from lnnlib.training.step import MEAN_X, SLOPE


class Layout(NamedTuple):
    """The offset of each part. A record of history is a copy of the first few numbers."""

    readings: int
    p: int
    state: int
    delta: int
    h: int
    moments: int
    best: int
    train: int
    test: int
    end: int


def layout(sizes: Sizes, optimizer: int) -> Layout:
    d, parameters, units = sizes[0], count_parameters(sizes), sum(sizes)
    state = (0, parameters, 4 + 2 * parameters)[optimizer]
    moments = MEAN_X + (2 + d) * d
    lengths = [SLOPE + d, parameters, state, units, units, moments, d + 1, moments, moments]
    return Layout(*accumulate(lengths, initial=0))
