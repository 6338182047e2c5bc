"""An experiment's results, and their table."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lnnlib.analysis import statistics
from lnnlib.analysis.wording import Rows, as_text, cell, model_name
from lnnlib.checks import Array
from lnnlib.experiments.design import Design
from lnnlib.training.history import History
from lnnlib.training.status import CLOSE_ENOUGH, divergence, label


@dataclass(frozen=True, eq=False)
class Experiment:
    """The results of `run_experiment`. Each array is [depth, noise, trial].

    The arrays in `history` have one more axis, for its `steps`. A run that diverged has
    infinite errors, so a plain mean over it is infinite too.
    """

    design: Design
    history: History = field(repr=False)

    @property
    def depths(self) -> tuple[int, ...]:
        return self.design.depths

    @property
    def noise(self) -> tuple[float, ...]:
        return self.design.noise

    @property
    def train_mse(self) -> Array:
        """The training error at the last step."""
        return self.history.train_mse[..., -1]

    @property
    def test_mse(self) -> Array:
        """The test error at the last step."""
        return self.history.test_mse[..., -1]

    @property
    def deviation(self) -> Array:
        """The paper's D at the last step."""
        return self.history.deviation[..., -1]

    @property
    def converged(self) -> Any:
        """Whether D < 0.01, which suits the synthetic data because their scale is 1."""
        return self.deviation < CLOSE_ENOUGH

    @property
    def diverged(self) -> Any:
        """Whether the run blew up."""
        return np.isinf(self.train_mse)

    @property
    def status(self) -> Any:
        """The word "converged", "unfinished" or "diverged" for each run."""
        return label(self.converged, self.train_mse)

    def table(self) -> Rows:
        """The paper's Table 1: the mean ± sd of test MSE, by model and noise level."""
        cells = np.vectorize(cell, otypes=[object])(*statistics.summarise(self.test_mse))
        body = [[model_name(depth), *row] for depth, row in zip(self.depths, cells, strict=True)]
        return [["Model", *(f"β = {level:g}" for level in self.noise)], *body]

    def __str__(self) -> str:
        trials, steps = len(self.design.trials), self.design.recipe.steps
        title = f"Test MSE after {steps:,} steps: mean ± sd of {trials:,} trials"
        return "\n\n".join(filter(None, [title, as_text(self.table()), self.message]))

    @property
    def message(self) -> str:
        """Why runs diverged and what to do about it, or "" if none did."""
        if not self.diverged.any():
            return ""
        plan, index = self.design, np.argwhere(self.diverged)[0, -1]
        data = plan.generator.draw(plan.noise, plan.recipe.seed, plan.trials[index : index + 1])
        advice = divergence(data.x_train[0, 0], max(self.depths), plan.recipe.lr)
        return f"{self.diverged.sum():,} of {self.diverged.size:,} runs diverged: {advice}"

    def columns(self) -> dict[str, Any]:
        """A tidy table with one row a run, which `pandas.DataFrame` accepts."""
        depth, noise, trial = np.meshgrid(
            self.depths, self.noise, self.design.trials, indexing="ij"
        )
        results = ("train_mse", "test_mse", "deviation", "status")
        table = {"depth": depth, "noise": noise, "trial": trial}
        table |= {name: getattr(self, name) for name in results}
        return {name: values.ravel() for name, values in table.items()}
