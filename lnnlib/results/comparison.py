"""The results of `compare`, and their report."""

from dataclasses import dataclass, field

import numpy as np

from lnnlib.analysis.statistics import share, summarise
from lnnlib.checks import Array
from lnnlib.models.regression import Fit
from lnnlib.results.showable import Showable
from lnnlib.text import endings
from lnnlib.text.wording import Rows, as_text, cell, count, number, percent
from lnnlib.training.recipe import Recipe
from lnnlib.training.runs import Runs
from lnnlib.training.status import Ending

CORRELATED = 20  # a condition number at which the columns are what slows regression down


@dataclass(frozen=True, eq=False)
class Comparison(Runs, Showable):
    """The results of `compare`, in the data's own units. Printing it gives a report.

    `line` is the exact least-squares line on all the rows. `status`, `train_mse` and
    `test_mse` are [depth, start], and a run has converged by the rule of `train`.
    `best_train_mse` and `best_test_mse` belong to the least-squares line of the training rows,
    which is what the networks aim for. With no rows held out, the test errors are None. D in
    `history` is in standardised units. `ends` holds each network's last slopes and intercept,
    whatever its status.
    """

    line: Fit
    names: tuple[str, ...]
    targets: tuple[str, ...]
    recipe: Recipe
    test_rows: int
    best_train_mse: float
    best_test_mse: float | None
    ends: tuple[Array, Array] = field(repr=False)
    x: Array = field(repr=False)
    y: Array = field(repr=False)
    test_share: float = field(repr=False)
    condition: float = field(repr=False)  # of the standardised columns' covariance
    chose_step: bool = field(repr=False)

    @property
    def slope(self) -> Array:
        return self.line.slope

    @property
    def intercept(self) -> float:
        return self.line.intercept

    @property
    def target(self) -> str:
        return ", ".join(self.targets)

    @property
    def depths(self) -> tuple[int, ...]:
        return tuple(self.axes["depth"])

    def line_table(self) -> Rows:
        """The exact line's coefficients."""
        numbers = np.column_stack([np.atleast_2d(self.slope), self.intercept]).T
        terms = zip([*self.names, "(intercept)"], numbers, strict=True)
        header = ["Term", *(self.targets if len(self.targets) > 1 else ["Coefficient"])]
        return [header, *([name, *(f"{value:.10g}" for value in row)] for name, row in terms)]

    def table(self) -> Rows:
        """Mean errors over the starts, and the share of them that reached the optimum."""
        errors = [e for e in (self.train_mse, self.test_mse) if e is not None]
        best = [number(e, 4) for e in (self.best_train_mse, self.best_test_mse) if e is not None]
        rows = [["Depth", *["Train MSE", "Test MSE"][: len(errors)], "Reached the optimum"]]
        rows.append(["exact line", *best, ""])
        for index, depth in enumerate(self.depths):
            means = [
                cell(s.mean, None, s.diverged, 4) for s in (summarise(e[index]) for e in errors)
            ]
            rows.append([str(depth), *means, percent(share(self.converged[index]))])
        return rows

    def notes(self, labels: endings.Names = None) -> list[str]:
        """What a reader must know to trust the line and the table."""
        said = [
            f"{what}: {', '.join(self.names[column] for column in columns)}."
            for what, columns in [
                ("Constant, so given slope 0", self.line.constant),
                ("Collinear, so given the minimum-norm slopes", self.line.collinear),
            ]
            if columns
        ]
        if not self.test_rows:
            why = "Too few rows to hold any out" if self.test_share else "The test share is 0"
            said.append(f"{why}, so there is no test error.")
        said += endings.tally(self, self.recipe, labels)
        if self.diverged.any() and self.chose_step:
            said.append("Halving the step again and again did not stop that.")
        if 1 in self.depths and (self.at(depth=1).endings == Ending.UNFINISHED).any():
            said.append(
                f"Even depth 1 is unfinished, so depth is not the only obstacle. {self._slow}"
            )
        return said

    @property
    def _slow(self) -> str:
        recipe = self.recipe
        if self.condition > CORRELATED:
            return "Strongly correlated columns need more steps."
        if recipe.batch_size or recipe.weight_decay:
            return (
                "Too few steps, minibatches' noise or weight decay can each keep it from the line."
            )
        return f"{count(recipe.steps)} steps of size {recipe.lr:.3g} are too few."

    @property
    def method(self) -> str:
        """How the networks of `table` were trained and judged."""
        rows, recipe = len(self.y), self.recipe
        method = (
            f"Networks: {len(self.axes['start'])} starts each, {count(recipe.steps)} steps of size "
            f"{recipe.lr:.3g} on standardised columns,\n"
            f"{rows - self.test_rows:,} rows for training and {self.test_rows:,} for testing. "
            "Errors are means; brackets are 95% intervals.\n"
            "A network has reached the optimum when its predictions are within 1% of the target's "
            "sd of the best line's."
        )
        changed = {
            name: value if isinstance(value, str | int | float) else "given"
            for name, value in vars(recipe).items()
            if name not in ("steps", "lr", "seed") and value != getattr(Recipe(), name)
        }
        return method + (f"\nThey use {endings.spelled(changed)}." if changed else "")

    @property
    def line_title(self) -> str:
        """What `line_table` shows."""
        line = "line" if self.recipe.bias else "line through the origin"
        return f"The least-squares {line} for {self.target}, on all {len(self.y):,} rows"

    def __str__(self) -> str:
        parts = [
            f"{self.line_title}:",
            as_text(self.line_table()),
            self.method,
            as_text(self.table()),
            "\n".join(self.notes()),
        ]
        return "\n\n".join(filter(None, parts))
