"""Standardising: train on columns of mean 0 and sd 1, and answer in the original units."""

from typing import NamedTuple

import numpy as np

from lnnlib.checks import Array
from lnnlib.models.columns import varies
from lnnlib.models.layers import Layers
from lnnlib.training.gradient import Moments
from lnnlib.training.problem import Goal, Misses, Problem


class Units(NamedTuple):
    """A standardised value is (value - centre) / spread. Each of these is a column.

    Only a bias can undo a shift, so without any a centre is 0, and a spread is about 0.
    """

    x_centre: Array
    x_spread: Array
    y_centre: Array
    y_spread: Array

    @classmethod
    def of(cls, problem: Problem, bias: bool) -> "Units":
        """A constant column of x becomes 0, and so gets no slope."""
        x_mean, y_mean, variance, _ = (part[0] for part in problem.moments)
        x_spread, y_spread = np.sqrt(variance.diagonal())[:, None], problem.y_spread[0]
        y_spread = y_spread if bias else np.hypot(y_spread, problem.y_mean[0])
        x_spread = np.where(varies(x_mean, x_spread), x_spread, np.inf)
        return cls(x_mean, x_spread, y_mean, np.where(varies(y_mean, y_spread), y_spread, 1))

    def standardise(self, problem: Problem) -> Problem:
        """Every summary converts exactly, so the rows need not be read again."""
        x_centre, x_spread, y_centre, y_spread = self

        def convert(misses: Misses) -> Misses:
            return Misses(
                (misses.x_mean - x_centre) / x_spread,
                misses.x_root / x_spread.T,
                misses.mean / y_spread,
                misses.variance / y_spread**2,
                misses.covariance / y_spread / x_spread.T,
            )

        (x_mean, y_mean, variance, covariance), goal = problem.moments, problem.goal
        scaled = variance / x_spread / x_spread.T, covariance / y_spread / x_spread.T
        ((slope, intercept),) = self.standardised([(goal.slope, goal.intercept[..., 0])])
        seen = None if goal.seen is None else goal.seen / x_spread * self._x_scale
        rows = problem.rows
        if rows is not None:
            rows = (rows - np.vstack([x_centre, y_centre]).T) / np.vstack([x_spread, y_spread]).T
        return Problem(
            Moments(0 * x_mean, 0 * y_mean, *scaled),
            Goal(slope, intercept[..., None], seen, convert(goal.train), convert(goal.test)),
            (problem.y_mean - y_centre) / y_spread,
            problem.y_spread / y_spread,
            rows,
        )

    @np.errstate(all="ignore")  # a diverged run overflows
    def original(self, layers: Layers) -> Layers:
        """Fold the units into the first and last layers, so that they act on the raw rows."""
        (w, b), *rest = layers
        w = w / self.x_spread.T
        *rest, (w, b) = (w, b - w @ self.x_centre[:, 0]), *rest
        return [*rest, (w * self.y_spread, b * self.y_spread[:, 0] + self.y_centre[:, 0])]

    def standardised(self, layers: Layers) -> Layers:
        """The inverse of `original`."""
        (w, b), *rest = layers
        *rest, (w, b) = (w * self._x_scale, b + w @ self.x_centre[:, 0]), *rest
        return [*rest, (w / self.y_spread, (b - self.y_centre[:, 0]) / self.y_spread[:, 0])]

    @property
    def _x_scale(self) -> Array:
        return np.where(self.x_spread < np.inf, self.x_spread, 0).T
