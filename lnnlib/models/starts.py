"""Where training starts. A start depends on the seed, the trial and the network's shape alone."""

from dataclasses import replace
from typing import Any

import numpy as np

from lnnlib.checks import Array
from lnnlib.data.dataset import stream
from lnnlib.models.architecture import Architecture
from lnnlib.models.layers import check_layers

STARTS = ("default", "normal", "xavier", "orthogonal", "identity", "zeros")


def draw_starts(init: Any, shape: Architecture, seed: int, trials: range) -> Array:
    """One flat start for each trial, from a name, a function or a list of layers."""
    if isinstance(init, str):
        return _named(init, shape, seed, trials)
    function = init if callable(init) else lambda *_: init
    streams = (stream(seed, 4, trial, *shape.sizes) for trial in trials)
    return np.array([_given(function(rng, shape.sizes), shape) for rng in streams])


def _named(init: str, shape: Architecture, seed: int, trials: range) -> Array:
    full = shape if shape.bias else replace(shape, bias=True)  # so that biases change no weight
    if init in ("normal", "orthogonal"):
        streams = (stream(seed, 2, trial, *shape.sizes) for trial in trials)
        flat = np.array([rng.standard_normal(full.count) for rng in streams])
    else:
        rng = stream(seed, 1, *shape.sizes)
        rng.bit_generator.advance(trials.start * full.count)  # a uniform takes one draw
        flat = 2 * rng.random((len(trials), full.count)) - 1
    for _, weights, biases in full.views(flat):
        weights = weights[..., None, None] if shape.diagonal else weights  # each is a 1 by 1 layer
        n_out, n_in = weights.shape[-2:]
        match init:
            case "default" if n_in > 1:
                weights /= np.sqrt(n_in)
                biases /= np.sqrt(n_in)
            case "xavier":
                weights[:], biases[:] = weights * np.sqrt(6 / (n_in + n_out)), 0
            case "orthogonal":
                weights[:], biases[:] = _orthonormal(weights), 0
            case "identity":
                weights[:], biases[:] = np.eye(n_out, n_in), 0
            case "zeros":
                weights[:], biases[:] = 0, 0
    return flat if shape.bias else np.hstack([flat[:, at.weights : at.biases] for at in full.slots])


def _given(given: Any, shape: Architecture) -> Array:
    layers = check_layers("init", given)
    if (sizes := Architecture.of(layers).sizes) != shape.sizes:
        raise ValueError(
            f"init's layers take {sizes[0]} inputs and give {sizes[1:]}, "
            f"but x has {shape.sizes[0]} features and the network needs {shape.sizes[1:]}"
        )
    flat = shape.flatten(layers)
    if np.count_nonzero(flat) < sum(np.count_nonzero(part) for layer in layers for part in layer):
        biased = not shape.bias and any(biases.any() for _, biases in layers)
        cause = (
            "biases, but bias=False" if biased else "weights off the diagonal, but diagonal=True"
        )
        raise ValueError(f"init has {cause}")
    return flat


def _orthonormal(gaussian: Array) -> Array:
    if gaussian.shape[-2] < gaussian.shape[-1]:
        return _orthonormal(gaussian.mT).mT
    q, r = np.linalg.qr(gaussian)
    # Without these signs QR would favour some directions.
    return q * np.sign(np.diagonal(r, axis1=-2, axis2=-1))[..., None, :]
