"""How to train, checked once."""

from dataclasses import dataclass

from lnnlib import checks
from lnnlib.training.step import OPTIMIZERS

ENGINES = ("fast", "torch")
MAX_STEPS = 10**12


@dataclass(frozen=True)
class Recipe:
    steps: int = 10_000
    lr: float = 1e-3
    optimizer: str = "gd"
    engine: str = "fast"
    batch_size: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        checks.one_of("optimizer", self.optimizer, OPTIMIZERS)
        checks.one_of("engine", self.engine, ENGINES)
        checked: dict[str, float] = {
            "steps": checks.whole("steps", self.steps, 0, MAX_STEPS),
            "lr": checks.non_negative("lr (the step size)", self.lr),
            "seed": checks.whole("seed", self.seed, 0),
        }
        if self.batch_size is not None:
            checked["batch_size"] = checks.whole("batch_size", self.batch_size)
            if self.engine != "torch":
                raise ValueError('batch_size needs engine="torch": moments describe a full batch')
        for name, value in checked.items():
            object.__setattr__(self, name, value)
