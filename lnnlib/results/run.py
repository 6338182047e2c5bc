"""One trained network."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lnnlib.checks import Array
from lnnlib.models.layers import Layers
from lnnlib.models.line import Line
from lnnlib.results.showable import Showable
from lnnlib.text import endings
from lnnlib.text.wording import number
from lnnlib.training.advice import Attempt, Outcome, advise
from lnnlib.training.history import RunHistory
from lnnlib.training.status import STATUS_OF, Ending


@dataclass(frozen=True, eq=False, repr=False)
class Run(Line, Showable):
    """A trained network: its line, and how training went.

    Attributes:
        slope: An array with one entry a feature, or (outputs, features) for several outputs.
        intercept: A number, or (outputs,) for several outputs.
        layers: Each layer's (weights, biases), with weights of shape (out, in).
        history: A `RunHistory`.
    """

    layers: Layers
    history: RunHistory
    _attempt: Attempt
    _ending: Ending
    _unstable: bool = field(default=False)

    def __repr__(self) -> str:
        return f"Run(slope={self.slope!r}, intercept={self.intercept!r}, status={self.status!r})"

    @property
    def status(self) -> str:
        """How the run ended.

        ===========  ====================================================================
        converged    Its predictions are within 1% of y's standard deviation of the
                     least-squares line's, in root mean square
        unfinished   It is not there, and nothing shows that more steps cannot help
        oscillating  It is bounded, but the step is too large for it to settle
        stuck        It is at rest somewhere else, and more steps cannot help
        diverged     Its error blew up
        ===========  ====================================================================
        """
        return str(STATUS_OF[self._ending])

    @property
    def best_train_mse(self) -> float:
        """The least-squares line's error on the training rows."""
        return self._attempt.least

    @property
    def advice(self) -> dict[str, Any]:
        """Changed settings that were tried on this run and helped, or an empty dict.

        `train(x, y, **settings | run.advice)` uses them. The first look at this or at `message`
        does the trying, which takes a second at most.
        """
        return dict(self._advised[0])

    @property
    def message(self) -> str:
        """The status, its cause and the advice, in words."""
        return self.explain()

    def explain(self, labels: endings.Names = None) -> str:
        """`message` for a reader who can change only some options, which `labels` names."""
        recipe, changes, outcome = self._attempt.recipe, *self._advise(labels)
        said = [self._verdict(labels)]
        if self._unstable:
            said.append(endings.unstable(recipe, "this flow ends", labels))
        if changes:
            error = number(outcome.excess + self._attempt.least)
            gain = (
                "converges" if outcome.ending == Ending.CONVERGED else f"ends at an MSE of {error}"
            )
            said.append(f"With {endings.spelled(changes, labels)} it {gain}.")
        elif self._ending != Ending.CONVERGED:
            said.append("None of the changes that were tried helped.")
        return " ".join(said)

    def predict(self, x: Any) -> Array:
        """Predictions for x of shape (n,) or (n, features). A run that diverged has none."""
        if self.status == "diverged":
            raise ValueError(f"there is no line to predict with. {self.message}")
        return super().predict(x)

    @cached_property
    def _advised(self) -> tuple[dict[str, Any], Outcome]:
        return self._search(None)

    def _advise(self, labels: endings.Names) -> tuple[dict[str, Any], Outcome]:
        return self._advised if labels is None else self._search(labels)

    def _search(self, labels: endings.Names) -> tuple[dict[str, Any], Outcome]:
        first, last = self.history.train_mse[[0, -1]]
        return advise(
            self._attempt, Outcome(self._ending, last - self._attempt.least), first, labels
        )

    def _verdict(self, labels: endings.Names) -> str:
        recipe = self._attempt.recipe
        steps = endings.length(recipe)
        if self._ending == Ending.UNFINISHED:
            return f"Not yet at the least-squares line after {steps}."
        if self._ending != Ending.CONVERGED:
            verb = self.status if self.status == "diverged" else f"is {self.status}"
            return f"The run {verb}: {endings.cause(self._ending, recipe, labels)}."
        rule = "its predictions are within 1% of y's standard deviation of"
        if self._attempt.data.original.goal.seen is None:
            return f"Reached the least-squares line within {steps}: {rule} that line's."
        return (
            f"It fits the rows after {steps}, as one of many lines that fit them equally well: "
            f"on these rows {rule} the best. On other rows those lines differ."
        )
