"""Exact least squares: the line that every network is trying to reach."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.data import arrays
from lnnlib.jobs import one_blas_thread
from lnnlib.models.columns import ROUNDING, Columns, blocks
from lnnlib.models.inputs import Inputs
from lnnlib.models.line import Line, plain

VERY_ILL_CONDITIONED = 1_000  # above this condition number, refining needs extended precision
REFINEMENTS = 3


@dataclass(frozen=True, eq=False)
class Fit(Line):
    """The best line, and the columns of x (counted from 0) that the data cannot tell apart."""

    constant: tuple[int, ...]
    collinear: tuple[int, ...]


class Solution(NamedTuple):
    """If many lines are best, `slope @ seen` is the part of a slope that the rows can see."""

    slope: Array
    intercept: Array
    seen: Array | None


def least_squares(x: Any, y: Any, *, bias: bool = True) -> Fit:
    """The line with the least squared error. Of several such lines, the one with the least slope.

    A constant column gets slope 0, and collinear columns share their slope (minimum norm).
    x is (n,) or (n, features), and y is (n,) or (n, outputs). Without `bias`, the line goes
    through the origin.
    """
    labels = arrays.columns_of(x), arrays.columns_of(y)
    bias, precision = checks.yes_or_no("bias", bias), arrays.precision(x)
    return replace(best_line(*arrays.rows(x, y), bias, precision), labels=labels)


@one_blas_thread()
def best_line(x_rows: Array, y_rows: Array, bias: bool, precision: Array) -> Fit:
    x, y = Inputs(x_rows, bias), Columns(y_rows, bias)
    slope, intercept, seen = solve(x, y, y.covariance(x), precision)
    constant = np.isinf(x.axes.scale[0])
    hidden = constant if seen is None else (seen != np.eye(len(seen))).any(axis=0)
    named = (tuple(np.flatnonzero(which).tolist()) for which in (constant, hidden & ~constant))
    return Fit(*plain(slope, intercept), *named)


def solve(x: Inputs, y: Columns, covariance: Array, precision: Any) -> Solution:
    """Solve a stack of data sets along x's principal axes.

    A mix of columns counts as zero when it is no longer than their rounding error, at the
    `precision` that they were stored in.
    """
    _, scale, lengths, mixes = x.axes
    size = np.hypot(x.mean / scale.mT, np.isfinite(scale.mT))  # of a typical value, once scaled
    doubt = abs(mixes) @ (np.maximum(ROUNDING, 2 * precision) * size)
    kept = lengths[..., None] > np.maximum(doubt, np.finfo(float).eps)
    whiten = mixes / scale / np.where(kept, lengths[..., None], np.inf)
    slope = covariance @ whiten.mT @ whiten
    intercept = y.mean - slope @ x.mean
    if kept.all() and not x.blurred.any():
        return Solution(slope, intercept, None)

    stack, features = slope.shape[:-2], slope.shape[-1]
    seen = np.eye(features) + np.zeros((*stack, 1, 1))
    condition = lengths.max(axis=-1) / lengths.min(axis=-1, where=kept[..., 0], initial=np.inf)
    delicate = x.blurred | ~kept.all(axis=(-2, -1))
    for index in map(tuple, np.argwhere(np.broadcast_to(delicate, stack))):
        at = tuple(k % n for k, n in zip(index, delicate.shape, strict=True))  # x can be shared
        idle = ~kept[at][:, 0]
        seen[index] = _seen(mixes[at][idle], doubt[at][idle], scale[at][0])
        kind = np.longdouble if condition[at] > VERY_ILL_CONDITIONED else np.float64
        rows = x.values[at], y.values[index], bool(x.mean[at].any() or y.mean[index].any())
        slope[index], intercept[index] = _refine(*rows, whiten[at], seen[index], kind)
    return Solution(slope, intercept, None if kept.all() else seen)


def _seen(idle: Array, doubt: Array, scale: Array) -> Array:
    """The projection that removes the `idle` mixes of columns, and the constant columns."""
    share = np.linalg.norm(idle, axis=0)
    involved = (share > np.sqrt(doubt.max(initial=0))) & np.isfinite(scale)
    seen, count = np.diag(np.isfinite(scale) * 1.0), len(idle) - np.isinf(scale).sum()
    if not involved.all():
        idle = np.linalg.svd(idle[:, involved], full_matrices=False)[2][:count]
    basis = np.linalg.qr((idle / scale[involved]).T)[0]
    seen[np.ix_(involved, involved)] -= basis @ basis.T
    return seen


def _refine(
    x: Array, y: Array, centre: bool, whiten: Array, seen: Array, kind: Any
) -> tuple[Array, Array]:
    """Each pass fits what the last one left over. Extended precision is worth three digits."""
    x_mean, y_mean = (part.mean(1, kind, keepdims=True) * centre for part in (x, y))
    slope = np.zeros((len(y), len(x)), kind)
    for _ in range(REFINEMENTS):
        covariance = np.zeros_like(slope)
        for rows in blocks(*x.shape):
            centred = x[:, rows] - x_mean
            covariance += (y[:, rows] - y_mean - slope @ centred) @ centred.T / x.shape[1]
        slope += covariance @ whiten.T @ whiten
    slope = slope @ seen
    return slope, y_mean - slope @ x_mean
