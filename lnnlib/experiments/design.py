"""An experiment's settings."""

from dataclasses import dataclass
from typing import Any

from lnnlib import checks
from lnnlib.data.generator import Generator, noise_level
from lnnlib.data.published import PAPER_DEPTHS, PAPER_NOISE
from lnnlib.models.layers import check_depth, layer_sizes
from lnnlib.models.starts import STARTS
from lnnlib.training.recipe import Recipe


@dataclass(frozen=True)
class Design:
    """Everything that decides an experiment's results, checked once."""

    depths: tuple[int, ...]
    noise: tuple[float, ...]
    trials: range
    width: int
    init: str
    generator: Generator
    recipe: Recipe


def design(
    depths: Any = PAPER_DEPTHS,
    noise: Any = PAPER_NOISE,
    trials: int = 100,
    steps: int = 10_000,
    lr: float = 1e-3,
    seed: int = 0,
    *,
    width: int = 1,
    init: str = "default",
    optimizer: str = "gd",
    engine: str = "fast",
    batch_size: int | None = None,
    features: int = 1,
    correlation: float = 0.0,
    first_trial: int = 0,
) -> Design:
    """Check `run_experiment`'s settings, and gather them."""
    first = checks.whole("first_trial", first_trial, 0)
    depths = checks.several("depths", depths, check_depth)
    layer_sizes(features, max(depths), width)
    return Design(
        depths,
        checks.several("noise", noise, noise_level),
        range(first, first + checks.whole("trials", trials)),
        checks.whole("width", width),
        checks.one_of("init", init, STARTS),
        Generator(features, correlation),
        Recipe(steps, lr, optimizer, engine, batch_size, seed),
    )
