"""An explorer is some controls, and a function from their values to a view."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from string import Template
from textwrap import dedent
from typing import Any, TypeVar

from lnnlib.charts import Chart
from lnnlib.explorers.controls import Control
from lnnlib.jobs import Job
from lnnlib.text.wording import Rows

MINUS = re.compile(r"(?<![\w-])-(?=\d)")  # readings write it as the sliders and the axes do


@dataclass(frozen=True)
class Captioned:
    """A table under a caption. A `folded` one shows only when it is opened, or in a refusal."""

    caption: str
    rows: Rows
    folded: bool = False


@dataclass(frozen=True)
class View:
    """Charts, and a `reading` that says in words what they show.

    A view with no charts is a refusal, and its reading says why.
    `menus` refills private menus and subsets: it maps a control's name to its options and to the
    chosen one, or ones. `files` are offered for saving, by name. Each is a chart, or a function
    that makes the file's content when the reader asks for it.
    """

    charts: Sequence[Chart]
    reading: str
    notes: Sequence[str] = ()
    tables: Sequence[Rows | Captioned] = ()
    menus: Mapping[str, tuple[Sequence[str], str | Sequence[str]]] = field(default_factory=dict)
    files: Mapping[str, Chart | Callable[[], str | bytes]] = field(default_factory=dict)


Function = TypeVar("Function", bound=Callable[..., View | Job[View]])


@dataclass(frozen=True)
class Explorer:
    name: str
    title: str
    controls: Mapping[str, Control]
    function: Callable[..., View | Job[View]]
    python: str | Callable[..., str] = ""

    @property
    def folds(self) -> dict[str, dict[str, Control]]:
        """The controls under each fold's title. Those under "" are not folded."""
        folds: dict[str, dict[str, Control]] = {}
        for name, control in self.controls.items():
            folds.setdefault(getattr(control, "fold", ""), {})[name] = control
        return folds

    def run(self, values: Mapping[str, Any]) -> Job[View]:
        """The view for these values, and for the defaults of the other controls."""
        outcome = self.function(**self._with_defaults(values))
        view = outcome if isinstance(outcome, View) else (yield from outcome)
        if not view.charts:  # a refusal may quote the reader's file
            return view
        return replace(view, reading=MINUS.sub("−", view.reading))

    def as_python(self, values: Mapping[str, Any]) -> str:
        """Lines that print the numbers in the reading for these values."""
        values = self._with_defaults(values)
        if callable(self.python):
            return dedent(self.python(**values)).strip()
        literals = {name: repr(value) for name, value in values.items()}
        return Template(dedent(self.python)).substitute(literals).strip()

    def _with_defaults(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: control.default for name, control in self.controls.items()} | dict(values)


EXPLORERS: dict[str, Explorer] = {}


def explorer(
    name: str, title: str, /, *, python: str | Callable[..., str] = "", **controls: Control
) -> Callable[[Function], Function]:
    """Declare an explorer. A slow function should be a job, so that it can be interrupted.

    `python` is what "Show as Python" shows: lines in which `$depth` stands for the value of the
    control `depth`, or a function from the controls' values to such lines.
    """

    def register(function: Function) -> Function:
        EXPLORERS[name] = Explorer(name, title, controls, function, python)
        return function

    return register
