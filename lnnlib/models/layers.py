"""A network as a list of (weights, biases), or as one flat vector of the same numbers."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.models.line import Line

Layers: TypeAlias = list[tuple[Array, Array]]
Sizes: TypeAlias = tuple[int, ...]  # the number of units at the input, then after each layer

MAX_DEPTH = 10_000
MAX_PARAMETERS = 10**7


def check_depth(name: str, depth: int) -> int:
    return checks.whole(name, depth, most=MAX_DEPTH)


def layer_sizes(features: int, depth: int, width: int) -> Sizes:
    hidden = (checks.whole("width", width),) * (check_depth("depth", depth) - 1)
    sizes = (checks.whole("features", features), *hidden, 1)
    if count_parameters(sizes) > MAX_PARAMETERS:
        raise ValueError(
            f"depth {depth} and width {width} give {count_parameters(sizes):,} parameters; "
            f"the limit is {MAX_PARAMETERS:,}"
        )
    return sizes


def count_parameters(sizes: Sequence[int]) -> int:
    count = 0
    for layer in range(1, len(sizes)):  # a plain loop, because Numba compiles this too
        count += sizes[layer] * (sizes[layer - 1] + 1)
    return count


def flatten(layers: Layers) -> Array:
    """Each layer's weights by rows, then its biases: the order PyTorch lists them in."""
    parts = [part for w, b in layers for part in (w.reshape(*b.shape[:-1], -1), b)]
    return np.concatenate(parts, axis=-1)


def unflatten(flat: Array, sizes: Sizes) -> Layers:
    """Views of `flat` as layers. Leading axes carry over."""
    layers, at = [], 0
    for n_in, n_out in pairwise(sizes):
        biases = at + n_out * n_in
        weights = flat[..., at:biases].reshape(*flat.shape[:-1], n_out, n_in)
        at = biases + n_out
        layers.append((weights, flat[..., biases:at]))
    return layers


def sizes_of(layers: Layers) -> Sizes:
    return (layers[0][0].shape[-1], *(biases.shape[-1] for _, biases in layers))


def check_layers(name: str, given: Any) -> Layers:
    """A caller's layers as arrays, once their shapes are known to chain to one output."""
    try:
        pairs = [(w, b) for w, b in given]
    except (TypeError, ValueError):
        pairs = []
    if not pairs:
        raise ValueError(f"{name} must be a list of (weights, biases) pairs, one for each layer")
    layers: Layers = []
    for number, pair in enumerate(pairs, 1):
        place = f"{name}, layer {number}"
        w, b = (checks.finite_array(place, part) for part in pair)
        if w.ndim != 2 or w.size == 0 or b.shape != w.shape[:1]:
            raise ValueError(
                f"{place}: weights must have shape (out, in) and biases (out,), "
                f"not {w.shape} and {b.shape}"
            )
        if layers and w.shape[1] != len(layers[-1][1]):
            raise ValueError(
                f"{place}: weights of shape {w.shape} take {w.shape[1]} inputs, "
                f"but the layer before gives {len(layers[-1][1])}"
            )
        layers.append((w, b))
    if len(b) != 1:
        raise ValueError(f"{place}: the last layer must have one output, not shape {w.shape}")
    return layers


def collapse(layers: Any) -> Line:
    """The line that a list of (weights, biases) computes. Weights are (out, in)."""
    slope, intercept = np.ones(1), np.zeros(())
    for weights, biases in reversed(check_layers("layers", layers)):
        slope, intercept = slope @ weights, intercept + slope @ biases
    return Line(slope, float(intercept))
