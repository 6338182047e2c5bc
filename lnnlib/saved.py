"""What a comparison is saved as. The command writes these files, and the page offers the same."""

import csv
import io
import json
from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import numpy as np

from lnnlib.charts import Chart
from lnnlib.charts.comparisons import charts
from lnnlib.data.hints import Hints
from lnnlib.experiments.comparison import CompareOptions
from lnnlib.options import checked
from lnnlib.results.comparison import Comparison
from lnnlib.training.status import STATUSES

if TYPE_CHECKING:
    from lnnlib.data.table import Selection

Files = dict[str, Chart | Callable[[], str]]  # by name: a chart, or what makes the file's text
COMPARISON_FILES = ["line.csv", "runs.csv", "summary.json", "settings.json"]
COMPARISON_FILES += ["fit.png", "reached.png", "train.png", "test.png"]
RUN_COLUMNS = "depth", "start", "status", "train_mse", "test_mse"


def comparison_files(result: Comparison, chosen: "Selection", given: Mapping[str, Any]) -> Files:
    """`given` holds the file's name, and the options that were given for reading and training."""
    coefficients = np.column_stack([np.atleast_2d(result.slope), result.intercept])
    headings = [f"coefficient for {name}" for name in result.targets]
    line = {"term": [*result.names, "(intercept)"]}
    line |= zip(headings if len(headings) > 1 else ["coefficient"], coefficients, strict=True)
    every = result.columns()
    runs = {name: every[name] for name in RUN_COLUMNS if name in every}
    settings = {"file": given["file"], "y": chosen.y_names, "x": chosen.x_names}
    settings |= {hint.name: given.get(hint.name) for hint in fields(Hints)}
    settings |= checked(CompareOptions, given) | {"lr": result.recipe.lr}
    return {
        "line.csv": lambda: as_csv(line),
        "runs.csv": lambda: as_csv(runs),
        "summary.json": lambda: as_json(summary(result, chosen)),
        "settings.json": lambda: record("compare", settings),
        **{f"{name}.png": chart for name, chart in charts(result).items()},
    }


def summary(result: Comparison, chosen: "Selection") -> dict[str, Any]:
    """What `lnnlib compare --json` prints."""

    def mean(errors: Any, index: int) -> float | None:
        return None if errors is None or np.isinf(errors[index]).any() else errors[index].mean()

    depths = [
        {
            "depth": depth,
            "train_mse": mean(result.train_mse, index),
            "test_mse": mean(result.test_mse, index),
            "share_converged": result.converged[index].mean(),
            **{status: int((result.status[index] == status).sum()) for status in STATUSES},
        }
        for index, depth in enumerate(result.depths)
    ]
    return {
        "rows": len(result.y),
        "dropped": chosen.dropped,
        "y": result.targets if len(result.targets) > 1 else result.target,
        "x": result.names,
        "slope": result.slope.tolist(),
        "intercept": np.asarray(result.intercept).tolist(),
        "left_out": chosen.left_out,
        "lines": chosen.lines.counts(),
        "notes": [*chosen.notes, *result.notes()],
        "test_rows": result.test_rows,
        "lr": result.recipe.lr,
        "best_train_mse": result.best_train_mse,
        "best_test_mse": result.best_test_mse,
        "depths": depths,
    }


def record(command: str, settings: Mapping[str, Any]) -> str:
    """All that is needed to get the same results again."""
    from importlib.metadata import version

    return as_json({"command": command, "version": version("lnnlib"), **settings})


def as_json(value: Any) -> str:
    return json.dumps(value, indent=2, allow_nan=False, default=str) + "\n"


def as_csv(columns: Mapping[str, Any]) -> str:
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(_cells(list(columns)))
    writer.writerows(zip(*map(_cells, columns.values()), strict=True))
    return file.getvalue()


def _cells(column: Any) -> list[Any]:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    values = np.ravel(column).tolist()
    return [
        f"'{v}" if isinstance(v, str) and v.lstrip()[:1] in tuple("=+-@") else v for v in values
    ]
