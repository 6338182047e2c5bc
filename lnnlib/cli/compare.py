"""Fit a line to a table, and see whether deep networks reach it."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lnnlib.cli.options import add_options
from lnnlib.cli.output import write_results
from lnnlib.experiments.comparison import CompareOptions, compare
from lnnlib.options import among
from lnnlib.results.comparison import Comparison

if TYPE_CHECKING:
    from lnnlib.data.table import Selection

WRITTEN = "line.csv", "runs.csv"


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="a CSV, TSV, whitespace table or .xlsx")
    add(
        "--y", required=True, metavar="COLUMN", help="what to predict: a name, or a position from 1"
    )
    add(
        "--x",
        action="append",
        metavar="COLUMN",
        help="repeat for several (default: all the others)",
    )
    add("--decimal", choices=[".", ","], metavar="MARK", help="'.' or ',', if 1,250 reads two ways")
    add("--sheet", help="a workbook's sheet: a name, or a position from 1")
    add_options(parser, CompareOptions, lr="a stable one")
    add("--json", action="store_true", help="print one JSON object")
    add("--out", type=Path, metavar="DIR", help="write the line, every run and the charts here")


def run(arguments: argparse.Namespace) -> None:
    from lnnlib.data.table import read_table

    file, out = arguments.file, arguments.out
    if out and file.resolve() in [(out / name).resolve() for name in WRITTEN]:
        raise ValueError(f"--out would overwrite {file}; choose another folder")
    table = read_table(file, decimal=arguments.decimal, sheet=arguments.sheet)
    chosen = table.select(arguments.y, arguments.x)
    del table  # its copy of the numbers is as large as the selection
    if out:
        out.mkdir(parents=True, exist_ok=True)
    options = among(CompareOptions, vars(arguments))
    result = compare(chosen.x, chosen.y, names=chosen.x_names, target=chosen.y_name, **options)
    if arguments.json:
        print(json.dumps(_summary(result, chosen), indent=2, allow_nan=False))
    else:
        print(chosen, "", result, sep="\n")
    if out:
        _write(result, out)


def _summary(result: Comparison, chosen: "Selection") -> dict[str, Any]:
    def mean(errors: Any, index: int) -> float | None:
        return None if errors is None or np.isinf(errors[index]).any() else errors[index].mean()

    depths = [
        {
            "depth": depth,
            "train_mse": mean(result.train_mse, index),
            "test_mse": mean(result.test_mse, index),
            "share_converged": result.converged[index].mean(),
            "diverged": int((result.status[index] == "diverged").sum()),
        }
        for index, depth in enumerate(result.depths)
    ]
    return {
        "rows": len(result.y),
        "dropped": chosen.dropped,
        "y": result.target,
        "x": result.names,
        "slope": result.slope.tolist(),
        "intercept": result.intercept,
        "left_out": chosen.left_out,
        "notes": result.notes(),
        "test_rows": result.test_rows,
        "lr": result.recipe.lr,
        "best_train_mse": result.best_train_mse,
        "best_test_mse": result.best_test_mse,
        "depths": depths,
    }


def _write(result: Comparison, folder: Path) -> None:
    from lnnlib.charts.comparisons import charts

    line = {
        "term": [*result.names, "(intercept)"],
        "coefficient": [*result.slope, result.intercept],
    }
    depth, start = np.meshgrid(result.depths, range(result.status.shape[1]), indexing="ij")
    runs = {"depth": depth, "start": start, "status": result.status, "train_mse": result.train_mse}
    if result.test_mse is not None:
        runs["test_mse"] = result.test_mse
    write_results(folder, {"line": line, "runs": runs}, charts(result))
