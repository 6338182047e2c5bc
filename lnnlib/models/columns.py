"""Columns of numbers, their means, and how they vary together. Leading axes stack data sets."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lnnlib.checks import Array

FEW_COLUMNS = 8
ROWS_AT_ONCE, BLOCK_NUMBERS = 2**15, 2**15
ROUNDING = 8 * np.finfo(np.float64).eps  # a value's own error, relative to its size


@dataclass(frozen=True, eq=False)
class Columns:
    """`values` is [column, row], and `mean` is [column, 1]."""

    values: Array
    mean: Array

    @classmethod
    def of(cls, rows: Array, centre: bool = True) -> "Columns":
        """Without `centre` the mean is taken to be 0, as for a line through the origin."""
        sums = (_in_line(part).sum(axis=-1, keepdims=True) for part in _parts(rows.mT))
        return cls(rows.mT, sum(sums) / rows.shape[-2] * centre)

    @property
    def count(self) -> int:
        return self.values.shape[-1]

    def centred(self) -> Iterator[Array]:
        """The values less their mean, some rows at a time, so that a long table is never copied."""
        yield self._first
        for part in _parts(self.values)[1:]:
            yield np.subtract(part, self.mean, order="C")

    @cached_property
    def _first(self) -> Array:
        return np.subtract(self.values[..., :ROWS_AT_ONCE], self.mean, order="C")

    @cached_property
    def root(self) -> Array:
        """A square R for which RᵀR is the covariance. It keeps the digits that squaring loses."""
        columns = self.mean.shape[-2]
        pieces = (
            part[..., rows].mT for part in self.centred() for rows in blocks(*part.shape[-2:])
        )
        root: Any = np.linalg.qr(next(pieces), "r")
        for piece in pieces:
            root = np.linalg.qr(np.concatenate([root.mT, piece.mT], axis=-1).mT, "r")
        square = np.zeros((*root.shape[:-2], columns, columns))  # there may be fewer rows
        square[..., : root.shape[-2], :] = root / np.sqrt(self.count)
        return square

    @cached_property
    def spread(self) -> Array:
        """Each column's standard deviation, as [column, 1]."""
        return np.hypot.reduce(self.root, axis=-2, initial=0)[..., None]

    def covariance(self, other: "Columns") -> Any:
        """As [own column, other's column]."""
        if other is self:
            return sum(_products(part, part) for part in self.centred()) / self.count
        return sum(map(_products, self.centred(), other.centred())) / self.count


def _products(left: Array, right: Array) -> Array:
    """left @ rightᵀ. NumPy's own sum gives the same bits on every processor and in a browser.

    BLAS does not, but with many columns it is much faster.
    """
    shape = left.shape[-2], right.shape[-2]
    if max(shape) > FEW_COLUMNS:
        return left @ right.mT
    sums = np.empty((*np.broadcast(left[..., 0, 0], right[..., 0, 0]).shape, *shape))
    for j in range(shape[1]):
        known = j if left is right else 0  # by symmetry
        sums[..., :known, j] = sums[..., j, :known] if known else 0
        sums[..., known:, j] = (left[..., known:, :] * right[..., j, None, :]).sum(axis=-1)
    return sums


def _parts(values: Array) -> list[Array]:
    return [values[..., at : at + ROWS_AT_ONCE] for at in range(0, values.shape[-1], ROWS_AT_ONCE)]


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
