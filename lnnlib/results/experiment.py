"""An experiment's results, and their table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lnnlib.analysis.statistics import summarise
from lnnlib.results.showable import Showable
from lnnlib.text import endings
from lnnlib.text.wording import Rows, as_text, cell, model_name
from lnnlib.training.design import Design
from lnnlib.training.runs import Runs
from lnnlib.training.survival import survivable


@dataclass(frozen=True, eq=False)
class Experiment(Runs, Showable):
    """The results of `run_experiment`. Each array is [depth, noise, trial].

    It has all that `Runs` has, such as `test_mse`, `status` and `at`. A run has converged when
    D < 0.01, which suits the synthetic data because their scale is 1.
    """

    design: Design

    @property
    def depths(self) -> tuple[int, ...]:
        return self.design.depths

    @property
    def noise(self) -> tuple[float, ...]:
        return self.design.noise

    @property
    def advice(self) -> dict[str, Any]:
        """Changed settings that were tried, and at which no run diverged or oscillated."""
        return dict(self._survivable[0])

    @property
    def message(self) -> str:
        """Why runs diverged, oscillate or are stuck, with the advice, or "" if none do."""
        return self.explain()

    def explain(self, labels: endings.Names = None) -> str:
        """`message` for a reader who can change only some options, which `labels` names."""
        said = endings.tally(self, self.design.recipe, labels)
        changes, trials = (
            self._survivable if labels is None else survivable(self.design, self, labels)
        )
        if changes:
            where = (
                "" if trials == self.design.trials else f" in trials {trials[0]} to {trials[-1]}"
            )
            said.append(
                f"With {endings.spelled(changes, labels)}, none diverges or oscillates{where}."
            )
        return " ".join(said)

    def table(self) -> Rows:
        """The paper's Table 1: the mean ± sd of test MSE, by model and noise level."""
        cells = np.vectorize(cell, otypes=[object])(*summarise(self.test_mse))
        body = [[model_name(depth), *row] for depth, row in zip(self.depths, cells, strict=True)]
        return [["Model", *(f"β = {level:g}" for level in self.noise)], *body]

    @property
    def title(self) -> str:
        """What `table` shows."""
        trials, steps = len(self.design.trials), endings.length(self.design.recipe)
        return f"Test MSE after {steps}: mean ± sd of {trials:,} trials"

    def __str__(self) -> str:
        return "\n\n".join(filter(None, [self.title, as_text(self.table()), self.message]))

    @cached_property
    def _survivable(self) -> tuple[dict[str, Any], range]:
        return survivable(self.design, self)
