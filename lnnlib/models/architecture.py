"""A network's shape, and where each parameter lies in one flat vector of them all."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.models.layers import Layers

MAX_DEPTH = 10_000
MAX_PARAMETERS = 10**7

check_depth = partial(checks.whole, most=MAX_DEPTH)


class Slot(NamedTuple):
    """Where a layer's weights (by rows, or only the diagonal) and biases begin, and its end."""

    n_out: int
    n_in: int
    diagonal: bool
    weights: int
    biases: int
    end: int


@dataclass(frozen=True)
class Architecture:
    """`sizes` is the number of units at the input, then after each layer.

    In a `diagonal` network, each layer but the last has one weight for each feature.
    """

    sizes: tuple[int, ...]
    bias: bool = True
    diagonal: bool = False

    @classmethod
    def of(cls, layers: Layers, bias: bool = True, diagonal: bool = False) -> "Architecture":
        return cls((layers[0][0].shape[-1], *(b.shape[-1] for _, b in layers)), bias, diagonal)

    @property
    def depth(self) -> int:
        return len(self.sizes) - 1

    @cached_property
    def count(self) -> int:
        """The number of parameters."""
        return self.slots[-1].end

    def work(self, batch_size: int | None = None) -> int:
        """About what one step costs, in parameters updated. Each row of a batch costs a little."""
        features, outputs = self.sizes[0], self.sizes[-1]
        data = (batch_size + 4) * outputs if batch_size else features + outputs
        return outputs * self.count + features * data

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        slots, at = [], 0
        for number, (n_in, n_out) in enumerate(pairwise(self.sizes), 1):
            diagonal = self.diagonal and number < self.depth
            biases = at + n_out * (1 if diagonal else n_in)
            slots.append(Slot(n_out, n_in, diagonal, at, biases, biases + n_out * self.bias))
            at = slots[-1].end
        return tuple(slots)

    def views(self, flat: Any) -> Iterator[tuple[Slot, Any, Any]]:
        """Each layer's stored numbers. A diagonal is a column, and absent biases are empty."""
        for slot in self.slots:
            weights = flat[..., slot.weights : slot.biases]
            weights = weights.reshape(*flat.shape[:-1], slot.n_out, -1)
            yield slot, weights, flat[..., slot.biases : slot.end]

    def unflatten(self, flat: Array) -> Layers:
        """The layers in full, with zeros where there is no parameter. Leading axes carry over."""
        return [
            (
                np.where(np.eye(slot.n_out, dtype=bool), weights, 0) if slot.diagonal else weights,
                biases if self.bias else np.zeros(weights.shape[:-1], flat.dtype),
            )
            for slot, weights, biases in self.views(flat)
        ]

    def flatten(self, layers: Layers) -> Array:
        """The parameters among these layers' numbers, in the order that PyTorch lists them."""
        parts = []
        for slot, (w, b) in zip(self.slots, layers, strict=True):
            parts.append(w.diagonal(0, -2, -1) if slot.diagonal else w.reshape(*w.shape[:-2], -1))
            parts += [b] * self.bias
        return np.concatenate(parts, axis=-1)
