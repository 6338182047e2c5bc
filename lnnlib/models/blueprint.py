"""The options that build a network and start it."""

from functools import lru_cache, partial
from typing import Annotated, Any, TypedDict, Unpack

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.models.architecture import MAX_PARAMETERS, Architecture, check_depth
from lnnlib.models.layers import Layers, check_layers
from lnnlib.models.starts import STARTS, draw_starts
from lnnlib.options import Option, settings, takes

DTYPES = ("float64", "float32")

_architecture = lru_cache(maxsize=16)(Architecture)  # so that its slots are laid out once


def _check_init(name: str, init: Any) -> Any:
    if isinstance(init, str):
        return checks.one_of(name, init, STARTS)
    return init if callable(init) else check_layers(name, init)


def _check_dtype(name: str, dtype: Any) -> str:
    text = getattr(dtype, "__name__", str(dtype).removeprefix("torch."))
    return checks.one_of(name, text, DTYPES)


class NetworkOptions(TypedDict, total=False):
    width: Annotated[int, Option(1, checks.whole, "Units between layers.", varies=True)]
    init: Annotated[
        Any,
        Option(
            "default",
            _check_init,
            f"The start: {', '.join(STARTS)}. In Python, also a list of (weights, biases) with "
            "weights of shape (out, in), or a `function(rng, sizes)` that returns one.",
            varies=True,
        ),
    ]
    init_scale: Annotated[
        float,
        Option(
            1.0, partial(checks.non_negative, below=1e100), "Multiplies the start.", varies=True
        ),
    ]
    bias: Annotated[
        bool, Option(True, checks.yes_or_no, "Whether the layers have biases.", varies=True)
    ]
    diagonal: Annotated[
        bool,
        Option(
            False,
            checks.yes_or_no,
            "One width-1 chain for each feature, and a last layer that sums them.",
            varies=True,
        ),
    ]
    dtype: Annotated[
        str, Option("float64", _check_dtype, "float64, or the paper's float32.", varies=True)
    ]


_Checked: Any = settings(NetworkOptions)


class Blueprint(_Checked):
    """How to build and start a network, of any depth and for any data."""

    def check(self) -> None:
        if self.diagonal and self.width != 1:
            raise ValueError("diagonal=True cannot be combined with width: each chain has width 1")

    def depth(self, asked: int | None) -> int:
        """The depth asked for, or else that of a given start, or else 1."""
        if asked is None:
            return len(self.init) if isinstance(self.init, list) else 1
        return check_depth("depth", asked)

    def architecture(self, depth: int, features: int, outputs: int) -> Architecture:
        hidden = (features if self.diagonal else self.width,) * (depth - 1)
        if isinstance(self.init, list) and not self.diagonal:
            if depth != len(self.init):
                raise ValueError(f"init has {len(self.init)} layers, but depth is {depth}")
            hidden = Architecture.of(self.init).sizes[1:-1]
        shape = _architecture((features, *hidden, outputs), self.bias, self.diagonal)
        if shape.count > MAX_PARAMETERS:
            raise ValueError(
                f"depth {depth} and width {self.width} give {shape.count:,} parameters; "
                f"the limit is {MAX_PARAMETERS:,}"
            )
        return shape

    def starts(self, shape: Architecture, seed: int, trials: range) -> Array:
        """One flat start for each trial."""
        return self.init_scale * draw_starts(self.init, shape, seed, trials)


@takes(NetworkOptions, positional=["init", "depth", "width"])
def start(
    *_: Any,
    depth: int | None = None,
    features: int = 1,
    outputs: int = 1,
    seed: int = 0,
    trial: int = 0,
    **options: Unpack[NetworkOptions],
) -> Layers:
    """The layers that `train` and `run_experiment` start from.

    ============  ==========================================================
    default       PyTorch's: weights and biases uniform on ±1/√in
    normal        weights and biases standard normal
    xavier        weights uniform on ±√(6/(in + out)), biases 0
    orthogonal    random weights with orthonormal rows or columns, biases 0
    identity      ones on the diagonal of each weight matrix, 0 elsewhere
    zeros         every number 0
    ============  ==========================================================

    In a diagonal network, each chain starts as a network of width 1 would.

    Args:
        depth: The number of layers; 1 by default.
        features: The number of inputs.
        outputs: The number of targets.
        seed: Chooses the start, together with `trial`.
        trial: The trial's number in `run_experiment`.
    """
    blueprint, trial = Blueprint(**options), checks.whole("trial", trial, 0)
    sizes = checks.whole("features", features), checks.whole("outputs", outputs)
    shape = blueprint.architecture(blueprint.depth(depth), *sizes)
    (flat,) = blueprint.starts(shape, checks.whole("seed", seed, 0), range(trial, trial + 1))
    return shape.unflatten(flat.astype(blueprint.dtype))
