"""An explorer is some controls, and a function from their values to a view."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from lnnlib.analysis.wording import Rows
from lnnlib.charts import Chart
from lnnlib.explorers.controls import Control
from lnnlib.jobs import Job


@dataclass(frozen=True)
class View:
    """Charts, and a `reading` that says in words what they show.

    `menus` refills private menus: it maps a control's name to its options and the chosen one.
    """

    charts: Sequence[Chart]
    reading: str
    notes: Sequence[str] = ()
    tables: Sequence[Rows] = ()
    menus: Mapping[str, tuple[Sequence[str], str]] = field(default_factory=dict)


Function = TypeVar("Function", bound=Callable[..., View | Job[View]])


@dataclass(frozen=True)
class Explorer:
    name: str
    title: str
    controls: Mapping[str, Control]
    function: Callable[..., View | Job[View]]

    def run(self, values: Mapping[str, Any]) -> Job[View]:
        """The view for these values, and for the defaults of the other controls."""
        defaults = {name: control.default for name, control in self.controls.items()}
        outcome = self.function(**defaults | dict(values))
        return outcome if isinstance(outcome, View) else (yield from outcome)


EXPLORERS: dict[str, Explorer] = {}


def explorer(name: str, title: str, /, **controls: Control) -> Callable[[Function], Function]:
    """Declare an explorer. A slow function should be a job, so that it can be interrupted."""

    def register(function: Function) -> Function:
        EXPLORERS[name] = Explorer(name, title, controls, function)
        return function

    return register
