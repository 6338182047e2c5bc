"""Write results into the folder that `--out` names."""

import csv
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lnnlib.charts import Chart


def write_results(
    folder: Path, tables: Mapping[str, Mapping[str, Any]], charts: Mapping[str, Chart]
) -> None:
    """Each table of named columns as CSV, and each chart as PNG."""
    from lnnlib.display.drawing import save

    for name, columns in tables.items():
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(columns)
            writer.writerows(zip(*map(_cells, columns.values()), strict=True))
    for name, chart in charts.items():
        save(chart, folder / f"{name}.png")
    written = [f"{name}.csv" for name in tables] + [f"{name}.png" for name in charts]
    print(f"Wrote {', '.join(written)} to {folder}", file=sys.stderr)


def _cells(column: Any) -> list[Any]:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    values = np.ravel(column).tolist()
    return [
        f"'{v}" if isinstance(v, str) and v.lstrip()[:1] in tuple("=+-@") else v for v in values
    ]
