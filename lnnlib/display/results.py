"""The charts and tables by which a `Run`, an `Experiment` or a `Comparison` shows itself."""

from typing import Any

import numpy as np

from lnnlib.charts import Chart, comparisons, experiments, histories
from lnnlib.display import markup
from lnnlib.display.notebook import Output, figure, show, table
from lnnlib.jobs import IN_BROWSER
from lnnlib.results.comparison import Comparison
from lnnlib.results.experiment import Experiment
from lnnlib.results.run import Run
from lnnlib.text import endings
from lnnlib.text.wording import Rows, number

MOST_TERMS = 12


def _charts(result: Run | Experiment | Comparison) -> list[Chart]:
    match result:
        case Run():
            errors = histories.errors(result.history, result.best_train_mse)
            return [errors, histories.coefficients(result.history)]
        case Experiment():
            return [experiments.curves(result), experiments.error_by_depth(result)]
        case Comparison():
            return list(comparisons.charts(result).values())


def plot(result: Run | Experiment | Comparison) -> Any:
    if IN_BROWSER:
        return show(*_charts(result))
    from lnnlib.display import plotting

    return plotting.as_figure(_charts(result))


def as_output(result: Run | Experiment | Comparison) -> Output:
    """Tables, what a reader must know of them, and then the charts."""
    match result:
        case Run():
            parts = [_note(result.message), table(_terms(result), "The trained network's line.")]
        case Experiment():
            # Not its `message`, whose advice would run the whole experiment again.
            notes = endings.tally(result, result.design.recipe)
            parts = [table(result.table(), f"{result.title}."), *map(_note, notes)]
        case Comparison():
            exact = table(result.line_table(), f"{result.line_title}.")
            parts = [exact, table(result.table(), result.method)]
            parts += map(_note, result.notes())
    html = markup.join([part.html for part in (*parts, show(*_charts(result)))])
    return Output(html, "\n\n".join(part.text for part in parts))


def _note(text: str) -> Output:
    return figure(markup.tag("p", text), "", text)


def _terms(run: Run) -> Rows:
    """The first slopes and the intercept, with a column for each of the first outputs."""
    slopes, intercepts = np.atleast_2d(run.slope)[:MOST_TERMS], np.ravel(run.intercept)
    terms = zip(histories.numbered("slope", run.features)[:MOST_TERMS], slopes.T, strict=False)
    rows = [[name, *map(number, row)] for name, row in terms]
    if run.features > MOST_TERMS:
        rows.append([f"{run.features - MOST_TERMS:,} more slopes", *["…"] * len(slopes)])
    columns = [f"Output {k} of {len(intercepts)}" for k in range(1, len(slopes) + 1)]
    header = ["Term", *(columns if len(intercepts) > 1 else ["Coefficient"])]
    return [header, *rows, ["intercept", *map(number, intercepts[:MOST_TERMS])]]
