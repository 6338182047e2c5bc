"""The linear network as a PyTorch module."""

from typing import Any, Unpack

import numpy as np

from lnnlib.models.architecture import Architecture
from lnnlib.models.blueprint import Blueprint, NetworkOptions, start
from lnnlib.models.layers import Layers, collapse
from lnnlib.models.line import Line
from lnnlib.options import takes

try:
    import torch
except ModuleNotFoundError:
    raise ModuleNotFoundError(
        'LinearNetwork and engine="torch" need PyTorch; run: pip install torch'
    ) from None


class Diagonal(torch.nn.Linear):
    """A linear layer that has only the diagonal's weights, as a column."""

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x * self.weight[:, 0] + (0 if self.bias is None else self.bias)


class LinearNetwork(torch.nn.Module):
    """`depth` `torch.nn.Linear` layers with nothing between them."""

    @takes(NetworkOptions, positional=["depth", "width", "features"])
    def __init__(
        self,
        *_: Any,
        depth: int | None = None,
        features: int = 1,
        outputs: int = 1,
        seed: int | None = None,
        trial: int = 0,
        **options: Unpack[NetworkOptions],
    ) -> None:
        """It maps x of shape (n,) or (n, features) to predictions of shape (n, outputs).

        Args:
            depth: The number of layers; 1 by default.
            features: The number of inputs.
            outputs: The number of targets.
            seed: With `trial`, gives the start that `train` has. With no seed, the start follows
                `torch.manual_seed`, like any other module's.
            trial: The trial's number in `run_experiment`.
        """
        super().__init__()
        seed = int(torch.randint(2**62, ())) if seed is None else seed
        sizes: Any = {"depth": depth, "features": features, "outputs": outputs}
        layers, blueprint = start(**sizes, seed=seed, trial=trial, **options), Blueprint(**options)
        self.architecture = Architecture.of(layers, blueprint.bias, blueprint.diagonal)
        self.stack = torch.nn.Sequential()
        for slot, weights, biases in self.architecture.views(self.architecture.flatten(layers)):
            kind = Diagonal if slot.diagonal else torch.nn.Linear
            self.stack.append(linear := kind(weights.shape[1], slot.n_out, blueprint.bias))
            for parameter, values in zip(linear.parameters(), (weights, biases), strict=False):
                parameter.data = torch.tensor(values)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = torch.as_tensor(x, dtype=next(self.parameters()).dtype)
        return self.stack(x[:, None] if x.ndim == 1 else x)

    @property
    def layers(self) -> Layers:
        """A copy of each layer's (weights, biases), as NumPy arrays."""
        parts = [parameter.numpy(force=True).ravel() for parameter in self.parameters()]
        return self.architecture.unflatten(np.concatenate(parts))

    def line(self) -> Line:
        """The line that the network computes now."""
        return collapse(self.layers)
