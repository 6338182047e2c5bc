"""The principal axes of x, along which least squares is one division each."""

from typing import Any, NamedTuple

import numpy as np

from lnnlib.checks import Array
from lnnlib.models.columns import Columns, varies

ILL_CONDITIONED = 30  # above this condition number, the moments alone lose too many digits
SMALLEST_SPREAD = 1e-140  # the square of a smaller one may have underflowed


class Axes(NamedTuple):
    """Divided by `scale`, x's columns have perpendicular `mixes` with these `lengths`.

    `scale` is a row of standard deviations, with infinity for a constant column. `root` is as
    `Columns.root` gives it.
    """

    root: Array
    scale: Array
    lengths: Array
    mixes: Array


class Inputs(Columns):
    """The axes come from the variance, or from the rows of a data set for which it is `blurred`."""

    def __init__(self, rows: Array, centre: bool) -> None:
        super().__init__(rows, centre)
        if self.count < rows.shape[-1]:  # too few rows for every axis to have a length
            self.axes, self.blurred = self._factored(...), np.ones(rows.shape[:-2], bool)
            return
        spread = np.sqrt(self.variance.diagonal(0, -2, -1)[..., None, :])
        scale = np.where(varies(self.mean.mT, spread) & (spread > SMALLEST_SPREAD), spread, np.inf)
        squares, mixes = np.linalg.eigh(self.variance / scale / scale.mT)
        lengths = np.sqrt(abs(squares))
        self.axes = Axes(lengths[..., None] * mixes.mT * spread, scale, lengths, mixes.mT)
        self.blurred = lengths[..., 0] * ILL_CONDITIONED <= lengths[..., -1]
        if self.blurred.any():
            for whole, part in zip(self.axes, self._factored(self.blurred), strict=True):
                whole[self.blurred] = part

    def _factored(self, which: Any) -> Axes:
        root = self.root(which)
        spread = np.hypot.reduce(root, axis=-2, initial=0, keepdims=True)
        scale = np.where(varies(self.mean[which].mT, spread), spread, np.inf)
        return Axes(root, scale, *np.linalg.svd(root / scale)[1:])
