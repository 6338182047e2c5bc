"""The results of many runs, with named axes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lnnlib.checks import Array
from lnnlib.training.history import History
from lnnlib.training.status import STATUS_OF, Ending


@dataclass(frozen=True, eq=False)
class Runs:
    """Each array has one axis for each entry of `axes`, and those of `history` one more for steps.

    A run that diverged has infinite errors, so a plain mean over it is infinite too. `unstable`
    marks the ends of flows where plain descent at the same step size would not be stable.
    """

    axes: Mapping[str, Sequence[Any]]
    history: History = field(repr=False)
    endings: Any = field(repr=False)
    unstable: Any = field(repr=False)

    def at(self, **where: Any) -> "Runs":
        """The runs with these values, as in `at(depth=10, noise=0.05)`. Those axes are dropped."""
        for name, value in where.items():
            if name not in self.axes:
                raise ValueError(f"these runs have no axis {name!r}, only {', '.join(self.axes)}")
            if value not in self.axes[name]:
                raise ValueError(f"no run has {name}={value!r}; there are {self.axes[name]}")
        index = tuple(
            values.index(where[name]) if name in where else slice(None)
            for name, values in self.axes.items()
        )
        steps, *errors = vars(self.history).values()
        return Runs(
            {name: values for name, values in self.axes.items() if name not in where},
            History(steps, *(values[index] for values in errors)),
            self.endings[index],
            self.unstable[index],
        )

    @property
    def train_mse(self) -> Array:
        """The training error at the last step."""
        return self.history.train_mse[..., -1]

    @property
    def test_mse(self) -> Any:
        """The test error at the last step, or None if there are no test rows."""
        return self.history.test_mse[..., -1] if self.history.test_mse.size else None

    @property
    def deviation(self) -> Array:
        """The paper's D at the last step."""
        return self.history.deviation[..., -1]

    @property
    def status(self) -> Any:
        """For each run, "converged", "unfinished", "oscillating", "stuck" or "diverged"."""
        return STATUS_OF[self.endings]

    @property
    def converged(self) -> Any:
        """Whether the run is at the best line."""
        return self.endings == Ending.CONVERGED

    @property
    def diverged(self) -> Any:
        """Whether the run blew up."""
        return np.isinf(self.train_mse)

    def columns(self) -> dict[str, Any]:
        """A tidy table with one row a run, which `pandas.DataFrame` accepts."""
        table = dict(zip(self.axes, np.meshgrid(*self.axes.values(), indexing="ij"), strict=True))
        for name in "train_mse", "test_mse", "deviation", "status":
            table[name] = getattr(self, name)
        return {name: np.ravel(values) for name, values in table.items() if values is not None}
