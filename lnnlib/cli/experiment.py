"""Rerun the paper's experiment and print its Table 1."""

import argparse
from pathlib import Path

from lnnlib.analysis.statistics import summarise
from lnnlib.cli.options import add_list, whole, wholes
from lnnlib.cli.output import write_results
from lnnlib.data.published import PAPER_DEPTHS, PAPER_NOISE
from lnnlib.experiments.design import design
from lnnlib.experiments.experiment import conduct
from lnnlib.experiments.results import Experiment
from lnnlib.jobs import finish
from lnnlib.models.starts import STARTS
from lnnlib.training.recipe import ENGINES
from lnnlib.training.step import OPTIMIZERS


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_list(parser, "--depths", of=wholes, default=PAPER_DEPTHS, help="default: 1-10")
    add_list(parser, "--noise", of=float, default=PAPER_NOISE, help="default: 0.05 0.15 0.3 0.5")
    add("--trials", type=whole, default=100, help="data sets per noise level (default: 100)")
    add("--steps", type=whole, default=10_000, help="default: 10000")
    add("--lr", type=float, default=1e-3, help="the step size (default: 0.001)")
    add("--seed", type=whole, default=0, help="default: 0")
    add("--width", type=whole, default=1, help="units between layers (default: 1)")
    add("--features", type=whole, default=1, help="default: 1")
    add("--init", choices=STARTS, default="default", help="the start (default: PyTorch's)")
    add("--optimizer", choices=OPTIMIZERS, default="gd", help="default: gd")
    add("--engine", choices=ENGINES, default="fast", help="default: fast")
    add("--out", type=Path, metavar="DIR", help="write every run, the table and both figures here")


def run(arguments: argparse.Namespace) -> None:
    plan = design(**{k: v for k, v in vars(arguments).items() if k not in ("command", "out")})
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
