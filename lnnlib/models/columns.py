"""Columns of numbers, their means, and how they vary together. Leading axes stack data sets."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lnnlib.checks import Array

FEW_COLUMNS = 8
ROWS_AT_ONCE, BLOCK_NUMBERS = 2**15, 2**15
ROUNDING = 8 * np.finfo(np.float64).eps  # a value's own error, relative to its size


class Columns:
    """`values` is [column, row], and `mean` is [column, 1]."""

    def __init__(self, rows: Array, centre: bool = True) -> None:
        """Without `centre` the mean is taken to be 0, as for a line through the origin."""
        self.values, self.count = rows.mT, rows.shape[-2]
        starts = range(0, self.count, ROWS_AT_ONCE)
        first, *self._later = parts = [self.values[..., at : at + ROWS_AT_ONCE] for at in starts]
        sums = (_in_line(part).sum(axis=-1, keepdims=True) for part in parts)
        self.mean: Any = sum(sums) / self.count * centre
        self._first = np.subtract(first, self.mean, order="C")
        self._variance: Any = None

    def centred(self) -> Iterator[Array]:
        """The values less their mean, some rows at a time, so that a long table is never copied."""
        yield self._first
        for part in self._later:
            yield np.subtract(part, self.mean, order="C")

    @property
    def variance(self) -> Array:
        if self._variance is None:  # `cached_property` would make threads wait for each other
            self._variance = sum(_products(part, part) for part in self.centred()) / self.count
        return self._variance

    def covariance(self, other: "Columns") -> Any:
        """As [own column, other's column]."""
        return sum(map(_products, self.centred(), other.centred())) / self.count

    def root(self, which: Any = ...) -> Array:
        """A square R for which RᵀR is the covariance. It keeps the digits that squaring loses."""
        parts = (part[which] for part in self.centred())
        pieces = (part[..., at].mT for part in parts for at in blocks(*part.shape[-2:]))
        root: Any = np.linalg.qr(next(pieces), "r")
        for piece in pieces:
            root = np.linalg.qr(np.concatenate([root.mT, piece.mT], axis=-1).mT, "r")
        *stack, height, width = root.shape
        square = np.zeros((*stack, width, width))  # there may be fewer rows than columns
        square[..., :height, :] = root / np.sqrt(self.count)
        return square


def _products(left: Array, right: Array) -> Array:
    """left @ rightᵀ. NumPy's own sum gives the same bits on every processor and in a browser.

    BLAS does not, but with many columns it is much faster.
    """
    shape = left.shape[-2], right.shape[-2]
    if max(shape) > FEW_COLUMNS:
        return left @ right.mT
    if shape[1] == 1:
        return (left * right).sum(axis=-1, keepdims=True)
    sums = np.empty((*np.broadcast(left[..., 0, 0], right[..., 0, 0]).shape, *shape))
    for j in range(shape[1]):
        known = j if left is right else 0  # by symmetry
        sums[..., :known, j] = sums[..., j, :known] if known else 0
        sums[..., known:, j] = (left[..., known:, :] * right[..., j, None, :]).sum(axis=-1)
    return sums


def _in_line(values: Array) -> Array:
    """With each column's values side by side, NumPy's sum is quick and accurate."""
    return values if values.strides[-1] == values.itemsize else values.copy()


def blocks(columns: int, rows: int) -> list[slice]:
    """Runs of rows that fit in the processor's cache, but still outnumber the columns."""
    size = max(BLOCK_NUMBERS // columns, 4 * columns)
    return [slice(first, first + size) for first in range(0, rows, size)]


def varies(mean: Array, spread: Array) -> Any:
    """Whether a column's spread is more than the rounding error of its values."""
    return spread > ROUNDING * abs(mean)
