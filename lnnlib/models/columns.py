"""Columns of numbers, their means, and how they vary together. Leading axes stack data sets."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lnnlib.checks import Array

FEW_COLUMNS = 8
BLOCK_NUMBERS = 2**15
ROUNDING = 8 * np.finfo(np.float64).eps  # a value's own error, relative to its size


@dataclass(frozen=True, eq=False)
class Columns:
    """`values` and `centred` are [column, row], and `mean` is [column, 1]."""

    values: Array
    mean: Array
    centred: Array

    @classmethod
    def of(cls, rows: Array, centre: bool = True) -> "Columns":
        """Without `centre` the mean is taken to be 0, as for a line through the origin."""
        values = rows.mT
        ordered = values.strides[-1] == values.itemsize  # then NumPy's sum is quick, and accurate
        together = values if ordered else values.copy()
        mean = together.mean(axis=-1, keepdims=True) * centre
        centred = np.subtract(together, mean, None if ordered else together, order="C")
        return cls(values, mean, centred)

    @cached_property
    def root(self) -> Array:
        """A square R for which RᵀR is the covariance. It keeps the digits that squaring loses."""
        *stack, count, n = self.centred.shape
        root: Any = np.zeros((*stack, count, count))
        for rows in blocks(count, n):
            block = np.concatenate([root.mT, self.centred[..., rows]], axis=-1)
            root = np.linalg.qr(block.mT, mode="r")
        return root / np.sqrt(n)

    @cached_property
    def spread(self) -> Array:
        """Each column's standard deviation, as [column, 1]."""
        return np.hypot.reduce(self.root, axis=-2, initial=0)[..., None]

    def covariance(self, other: "Columns") -> Array:
        """As [own column, other's column]."""
        left, right = self.centred, other.centred
        if max(left.shape[-2], right.shape[-2]) > FEW_COLUMNS:
            return left @ right.mT / left.shape[-1]
        # NumPy's own sum gives the same bits on every processor and in a browser; BLAS does not.
        rows = [(left[..., j : j + 1, :] * right).mean(axis=-1) for j in range(left.shape[-2])]
        return np.stack(rows, axis=-2)


def blocks(columns: int, rows: int) -> list[slice]:
    """Runs of rows that fit in the processor's cache, but still outnumber the columns."""
    size = max(BLOCK_NUMBERS // columns, 4 * columns)
    return [slice(first, first + size) for first in range(0, rows, size)]


def varies(mean: Array, spread: Array) -> Any:
    """Whether a column's spread is more than the rounding error of its values."""
    return spread > ROUNDING * abs(mean)
