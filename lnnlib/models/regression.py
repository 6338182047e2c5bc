"""Exact least squares: the line that every network is trying to reach."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.models.line import Line

ROUNDING = 4 * np.finfo(float).eps  # a value's own error, relative to its size
REFINEMENTS = 2
BLOCK_ROWS = 16_384


@dataclass(frozen=True, eq=False)
class Fit(Line):
    """The best line, and the columns of x (counted from 0) that the data cannot tell apart."""

    constant: tuple[int, ...]
    collinear: tuple[int, ...]


def least_squares(x: Any, y: Any) -> Fit:
    """The line with the least squared error. Of several such lines, the one with the least slope.

    A constant column gets slope 0, and collinear columns share their slope (minimum norm).
    x is (n,) or (n, features), and y is (n,) or (n, 1).
    """
    x, y = checks.rows(x, y)
    d = x.shape[1]
    # Extended precision, where the processor has it, is worth three digits on NIST's hard sets.
    x_mean, y_mean = (values.mean(axis=0, dtype=np.longdouble) for values in (x, y))
    x_mean += sum((x[rows] - x_mean).sum(axis=0) for rows in _blocks(x)) / len(x)
    triangle: Any = np.zeros((0, d))
    for rows in _blocks(x):
        triangle = np.linalg.qr(np.vstack([triangle, (x[rows] - x_mean).astype(float)]), mode="r")
    blur = ROUNDING * np.sqrt(len(x)) * np.maximum(x.max(axis=0), -x.min(axis=0))
    constant = np.linalg.norm(triangle, axis=0) <= blur
    recipes, idle = _orthonormalise(triangle, blur, np.flatnonzero(~constant))

    slope = np.zeros(d, np.longdouble)
    for _ in range(1 + REFINEMENTS):  # each pass fits what the last one left over
        covariance = np.zeros(d, np.longdouble)
        for rows in _blocks(x):
            centred = x[rows] - x_mean
            covariance += (y[rows] - y_mean - centred @ slope) @ centred
        slope += recipes.T @ (recipes @ covariance)
    if len(idle):
        slope -= idle.T @ np.linalg.lstsq(idle.T, slope.astype(float))[0]
    return Fit(
        slope.astype(float),
        float(y_mean - x_mean @ slope),
        tuple(np.flatnonzero(constant).tolist()),
        tuple(np.flatnonzero(idle.any(axis=0)).tolist()),
    )


def _blocks(x: Array) -> list[slice]:
    return [slice(first, first + BLOCK_ROWS) for first in range(0, len(x), BLOCK_ROWS)]


def _orthonormalise(table: Array, blur: Array, columns: Any) -> tuple[Array, Array]:
    """Gram-Schmidt. Returns mixes of columns that are orthonormal, and mixes that are zero.

    A mix counts as zero when it is no longer than the rounding error (`blur`) of its columns,
    so the answer does not depend on any column's units.
    """
    d = table.shape[1]
    basis, recipes, idle = np.zeros((0, len(table))), np.zeros((0, d)), np.zeros((0, d))
    for column in columns:
        vector, recipe = table[:, column], np.eye(1, d, column)[0]
        for _ in range(2):  # once more, to remove what rounding left behind
            overlap = basis @ vector
            vector, recipe = vector - overlap @ basis, recipe - overlap @ recipes
        length, doubt = np.linalg.norm(vector), abs(recipe) @ blur
        if length > doubt:
            basis, recipes = (
                np.vstack([basis, vector / length]),
                np.vstack([recipes, recipe / length]),
            )
        else:
            recipe[abs(recipe) * np.linalg.norm(table, axis=0) <= doubt] = 0
            recipe[column] = 1
            idle = np.vstack([idle, recipe])
    return recipes, idle
