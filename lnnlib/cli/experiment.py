"""Rerun the paper's experiment and print its Table 1."""

import argparse
from pathlib import Path

from lnnlib.analysis.statistics import summarise
from lnnlib.cli.options import add_options
from lnnlib.cli.output import write_results
from lnnlib.experiments.design import ExperimentOptions, design
from lnnlib.experiments.experiment import conduct
from lnnlib.jobs import finish
from lnnlib.options import among
from lnnlib.results.experiment import Experiment


def declare(parser: argparse.ArgumentParser) -> None:
    add_options(parser, ExperimentOptions)
    add = parser.add_argument
    add("--out", type=Path, metavar="DIR", help="write every run, the table and both figures here")


def run(arguments: argparse.Namespace) -> None:
    plan = design(**among(ExperimentOptions, vars(arguments)))
    if arguments.out:
        arguments.out.mkdir(parents=True, exist_ok=True)  # fail before the work, not after it
    result = finish(conduct(plan, record=None if arguments.out else []))
    print(result)
    if arguments.out:
        _write(result, arguments.out)


def _write(result: Experiment, folder: Path) -> None:
    from lnnlib.charts.experiments import curves, error_by_depth

    runs = result.columns()
    mean, sd, diverged = summarise(result.test_mse)
    table = {name: runs[name][:: len(result.design.trials)] for name in ("depth", "noise")}
    table |= {"test_mse_mean": mean, "test_mse_sd": sd, "diverged": diverged}
    charts = {"figure1": curves(result), "figure2": error_by_depth(result)}
    write_results(folder, {"runs": runs, "table1": table}, charts)
