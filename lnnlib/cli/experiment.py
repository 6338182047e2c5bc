"""Rerun the paper's experiment and print its Table 1."""

import argparse
from typing import Any

from lnnlib.analysis.statistics import summarise
from lnnlib.cli.options import add_options
from lnnlib.cli.output import OutFolder, add_flags
from lnnlib.experiments.design import ExperimentOptions, design
from lnnlib.experiments.experiment import conduct
from lnnlib.jobs import finish
from lnnlib.options import among, checked
from lnnlib.results.experiment import Experiment
from lnnlib.saved import Files, as_csv, record

FILES = ["runs.csv", "table1.csv", "settings.json", "figure1.png", "figure2.png"]


def declare(parser: argparse.ArgumentParser) -> None:
    add_options(parser, ExperimentOptions)
    add_flags(parser, "every run, the table and both figures")


def run(arguments: argparse.Namespace) -> None:
    options = among(ExperimentOptions, vars(arguments))
    plan = design(**options)
    out = arguments.out and OutFolder(arguments.out, "experiment", FILES, arguments.force)
    result = finish(conduct(plan, record=None if out else []))
    print(result)
    if out:
        out.write(_files(result, checked(ExperimentOptions, options)))


def _files(result: Experiment, settings: dict[str, Any]) -> Files:
    from lnnlib.charts.experiments import curves, error_by_depth

    runs = result.columns()
    mean, sd, diverged = summarise(result.test_mse)
    table = {name: runs[name][:: len(result.design.trials)] for name in ("depth", "noise")}
    table |= {"test_mse_mean": mean, "test_mse_sd": sd, "diverged": diverged}
    return {
        "runs.csv": lambda: as_csv(runs),
        "table1.csv": lambda: as_csv(table),
        "settings.json": lambda: record("experiment", settings),
        "figure1.png": curves(result),
        "figure2.png": error_by_depth(result),
    }
