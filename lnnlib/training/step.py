"""One step of full-batch training, and one measurement. Written once, as plain arithmetic.

What these functions are handed decides how they run: on floats as they stand, on SIMD lanes
(`compiled.py`), or on symbols that write JavaScript (`traced.py`).

sizes      the number of units at the input, then after each layer
p          each layer's weights by rows, then its biases
delta      for each unit, its effect on the output; the last is 1, and the first d are the slope
h          for each unit, its value at the one synthetic point that stands for all the data
state      what the optimiser remembers, zero at first
moments    mean y, var y, mean x (d), cov(x, y) (d) and cov(x, x) (d by d)
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from lnnlib.models.layers import count_parameters

Numbers: TypeAlias = Any  # anything that can be indexed and whose entries do arithmetic

OPTIMIZERS = ("gd", "momentum", "adam")
GD, MOMENTUM, ADAM = range(3)
DECAY, SQUARE_DECAY, EPSILON = 0.9, 0.999, 1e-8
MEAN_Y, VAR_Y, MEAN_X = range(3)
TRAIN_MSE, TEST_MSE, DEVIATION, INTERCEPT, SLOPE = range(5)


def step(
    p: Numbers,
    state: Numbers,
    delta: Numbers,
    h: Numbers,
    moments: Numbers,
    sizes: Sequence[int],
    optimizer: int,
    lr: Any,
) -> None:
    """Move every parameter once, exactly as a pass over all the rows would."""
    d = sizes[0]
    error = mean_error(delta, backward(p, delta, sizes), moments, d)
    # The data enter only here: h is the loss's gradient in the slope, and `pull` in the intercept.
    # Multiplying these few numbers by lr saves multiplying every gradient by it.
    scale = 2.0 if optimizer == ADAM else 2.0 * lr
    error_covariances(h, delta, moments, d)
    for j in range(d):
        h[j] = (h[j] + moments[MEAN_X + j] * error) * scale
    pull = error * scale
    if optimizer == ADAM:
        advance_adam(state, lr)

    # Forward: a weight's gradient is h at its input times delta at its output.
    at, unit = 0, 0
    for layer in range(1, len(sizes)):
        n_in, n_out = sizes[layer - 1], sizes[layer]
        for i in range(n_out):
            bias, effect = at + n_out * n_in + i, delta[unit + n_in + i]
            total = p[bias] * pull
            p[bias] = p[bias] - change(effect * pull, state, bias, optimizer)
            for j in range(n_in):
                weight, value = at + i * n_in + j, h[unit + j]
                total = total + p[weight] * value
                p[weight] = p[weight] - change(effect * value, state, weight, optimizer)
            h[unit + n_in + i] = total
        at += n_out * (n_in + 1)
        unit += n_in


def backward(p: Numbers, delta: Numbers, sizes: Sequence[int]) -> Any:
    """Fill `delta` from the output down, and return the network's intercept."""
    at, unit = count_parameters(sizes), 0
    for layer in range(len(sizes) - 1):
        unit += sizes[layer]
    intercept = delta[unit] * 0.0
    for layer in range(len(sizes) - 1, 0, -1):
        n_in, n_out = sizes[layer - 1], sizes[layer]
        at -= n_out * (n_in + 1)
        for i in range(n_out):
            effect = delta[unit + i]
            intercept = intercept + effect * p[at + n_out * n_in + i]
            for j in range(n_in):
                share = effect * p[at + i * n_in + j]
                delta[unit - n_in + j] = share if i == 0 else delta[unit - n_in + j] + share
        unit -= n_in
    return intercept


def mean_error(slope: Numbers, intercept: Any, moments: Numbers, d: int) -> Any:
    """The mean of ŷ - y."""
    total = intercept - moments[MEAN_Y]
    for j in range(d):
        total = total + slope[j] * moments[MEAN_X + j]
    return total


def error_covariances(out: Numbers, slope: Numbers, moments: Numbers, d: int) -> None:
    """Fill `out` with each feature's covariance with ŷ - y: cov(x, x) · slope - cov(x, y)."""
    for j in range(d):
        row, own = MEAN_X + (2 + j) * d, slope[j]
        total = moments[row + j] * own - moments[MEAN_X + d + j]
        for k in range(j):  # the matrix is symmetric, so each entry is read once and used twice
            total = total + moments[row + k] * slope[k]
            out[k] = out[k] + moments[row + k] * own
        out[j] = total


def change(gradient: Any, state: Numbers, index: int, optimizer: int) -> Any:
    """How far one parameter falls, by PyTorch's formulas."""
    if optimizer == GD:
        return gradient
    if optimizer == MOMENTUM:
        velocity = state[index] = state[index] * DECAY + gradient
        return velocity
    at = 4 + 2 * index
    mean = state[at] = state[at] * DECAY + gradient * (1 - DECAY)
    square = state[at + 1] = state[at + 1] * SQUARE_DECAY + gradient * gradient * (1 - SQUARE_DECAY)
    return state[2] * mean / (np.sqrt(square) + state[3])


def advance_adam(state: Numbers, lr: float) -> None:
    """Update Adam's two bias corrections, and fold them into its step size and its epsilon."""
    state[0] = state[0] * DECAY + (1 - DECAY)
    state[1] = state[1] * SQUARE_DECAY + (1 - SQUARE_DECAY)
    root = np.sqrt(state[1])
    state[2], state[3] = root * lr / state[0], root * EPSILON


def measure(
    readings: Numbers,
    p: Numbers,
    delta: Numbers,
    h: Numbers,
    best: Numbers,
    train: Numbers,
    test: Numbers,
    sizes: Sequence[int],
) -> None:
    """Fill `readings` with train MSE, test MSE, the deviation D, the intercept and the slope.

    `best` is the least-squares slope, then its intercept. `train` and `test` are the moments of
    what that line leaves over, so a tiny error is not lost beside a large variance of y.
    """
    d = sizes[0]
    readings[INTERCEPT] = backward(p, delta, sizes)
    offset = readings[INTERCEPT] - best[d]
    deviation = abs(offset)
    for j in range(d):
        readings[SLOPE + j] = delta[j]
        delta[j] = delta[j] - best[j]
        deviation = deviation + abs(delta[j])
    readings[TRAIN_MSE] = mse(delta, offset, train, d, h)
    readings[TEST_MSE] = mse(delta, offset, test, d, h)
    readings[DEVIATION] = deviation


def mse(slope: Numbers, intercept: Any, moments: Numbers, d: int, scratch: Numbers) -> Any:
    """The mean of (ŷ - y)²: the variance of ŷ - y, plus the square of its mean."""
    error_covariances(scratch, slope, moments, d)
    variance = moments[VAR_Y]
    for j in range(d):
        variance = variance + slope[j] * (scratch[j] - moments[MEAN_X + d + j])
    error = mean_error(slope, intercept, moments, d)
    return abs(variance) + error * error  # rounding can leave a zero variance below zero
