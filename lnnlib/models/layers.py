"""Layers, and the line that they collapse to."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from lnnlib.checks import Array
from lnnlib.data import arrays
from lnnlib.models.line import Line, plain

Layers: TypeAlias = list[tuple[Array, Array]]  # weights (out, in) and biases (out,)
Matrix: TypeAlias = Any  # a NumPy matrix, a stack of them, or an engine's stand-in for one


@dataclass
class Layer:
    """z = w @ input + b, where b is a column. `delta` is z's effect on the network's output."""

    w: Matrix
    b: Matrix
    delta: Matrix = None


def backward(layers: Any) -> tuple[Matrix, Matrix]:
    """The slope m and the intercept c. Each layer is left with its δ, the weights after it."""
    delta, c = np.eye(layers[-1].w.shape[-2]), 0
    for layer in reversed(layers):
        layer.delta = delta
        c = c + delta @ layer.b
        delta = delta @ layer.w
    return delta, c


def chain(layers: Layers) -> list[Layer]:
    return [Layer(weights, biases[..., None]) for weights, biases in layers]


def collapse(layers: Any) -> Line:
    """The line that a list of (weights, biases) computes. Weights are (out, in)."""
    return Line(*plain(*backward(chain(check_layers("layers", layers)))))


def check_layers(name: str, given: Any) -> Layers:
    """A caller's layers as arrays, once their shapes are known to chain."""
    try:
        pairs = [(w, b) for w, b in given]
    except (TypeError, ValueError):
        pairs = []
    if not pairs:
        raise ValueError(f"{name} must be a list of (weights, biases) pairs, one for each layer")
    layers: Layers = []
    for number, pair in enumerate(pairs, 1):
        place = f"{name}, layer {number}"
        w, b = (arrays.finite(place, part) for part in pair)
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
    return layers
