"""The linear network as a PyTorch module."""

from itertools import pairwise

from lnnlib.models.layers import Layers, collapse, sizes_of
from lnnlib.models.line import Line
from lnnlib.models.starts import start

try:
    import torch
except ModuleNotFoundError:
    raise ModuleNotFoundError(
        'LinearNetwork and engine="torch" need PyTorch; run: pip install torch'
    ) from None


class LinearNetwork(torch.nn.Module):
    """`depth` `torch.nn.Linear` layers with nothing between them, in float64.

    It maps x of shape (n,) or (n, features) to predictions of shape (n, 1). It starts
    where `train` does for the same `init`, `seed` and `trial`. With no `seed`, the start
    follows `torch.manual_seed`, like any other module's.
    """

    def __init__(
        self,
        depth: int = 1,
        width: int = 1,
        features: int = 1,
        *,
        init: str = "default",
        seed: int | None = None,
        trial: int = 0,
    ) -> None:
        super().__init__()
        seed = int(torch.randint(2**62, ())) if seed is None else seed
        layers = start(init, depth, width, features=features, seed=seed, trial=trial)
        linears = [torch.nn.Linear(*pair) for pair in pairwise(sizes_of(layers))]
        for linear, (weights, biases) in zip(linears, layers, strict=True):
            linear.weight.data, linear.bias.data = torch.tensor(weights), torch.tensor(biases)
        self.stack = torch.nn.Sequential(*linears)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = torch.as_tensor(x, dtype=next(self.parameters()).dtype)
        return self.stack(x[:, None] if x.ndim == 1 else x)

    @property
    def layers(self) -> Layers:
        """A copy of each layer's (weights, biases), as NumPy arrays."""
        arrays = [parameter.numpy(force=True).copy() for parameter in self.parameters()]
        return list(zip(arrays[::2], arrays[1::2], strict=True))

    def line(self) -> Line:
        """The line that the network computes now."""
        return collapse(self.layers)
