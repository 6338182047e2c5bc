"""Summaries over trials, which run along the last axis, with 95% intervals."""

from typing import Any, NamedTuple

import numpy as np

from lnnlib.checks import Array

Z = 1.959963984540054  # 95% of a standard normal lies within this many sds


class Estimate(NamedTuple):
    value: Array
    low: Array
    high: Array


class Summary(NamedTuple):
    """The mean and sd of the runs that did not diverge, and how many did."""

    mean: Array
    sd: Array
    diverged: Any


def summarise(errors: Array) -> Summary:
    """Where too few runs are left, the mean or the sd is NaN."""
    kept = np.isfinite(errors)
    count = kept.sum(axis=-1)
    with np.errstate(all="ignore"):
        mean = errors.sum(axis=-1, where=kept) / count
        squares = ((errors - mean[..., None]) ** 2).sum(axis=-1, where=kept)
        return Summary(mean, np.sqrt(squares / np.maximum(count - 1, 0)), errors.shape[-1] - count)


def share(successes: Any) -> Estimate:
    """The share of trials that succeeded, with Wilson's interval."""
    n, p = np.shape(successes)[-1], np.mean(successes, axis=-1)
    centre, half = p + Z**2 / (2 * n), Z * np.sqrt(p * (1 - p) / n + Z**2 / (4 * n**2))
    low, high = (np.clip((centre + sign * half) / (1 + Z**2 / n), 0, 1) for sign in (-1, 1))
    return Estimate(p, low, high)


def band(errors: Array, trials: int = 100, seed: int = 0) -> Estimate:
    """The mean, and the range that holds 95% of means of `trials` trials, by resampling."""
    picks = np.random.default_rng(seed).integers(errors.shape[-1], size=(4_000, trials))
    means = np.apply_along_axis(lambda cell: cell[picks].mean(axis=-1), -1, errors)
    low, high = np.quantile(means, [0.025, 0.975], axis=-1, method="inverted_cdf")
    return Estimate(errors.mean(axis=-1), low, high)


def quantile(times: Array, level: float = 0.5) -> Estimate:
    """A quantile of waiting times, where infinity stands for a run that is still waiting.

    Such a run is censored: it counts as slower than every run that finished. When all are
    stopped at the same step this is the Kaplan-Meier estimate. The interval comes from order
    statistics. A value that the runs cannot yet pin down is infinite.
    """
    n = times.shape[-1]
    padded = np.sort(np.concatenate([times, times[..., :1] + np.inf], axis=-1), axis=-1)
    half = Z * np.sqrt(n * level * (1 - level))
    ranks = np.ceil(n * level), np.floor(n * level - half), np.ceil(n * level + half) + 1
    value, low, high = (padded[..., int(np.clip(rank - 1, 0, n))] for rank in ranks)
    return Estimate(value, low if ranks[1] >= 1 else np.zeros_like(low), high)
