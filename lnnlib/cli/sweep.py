"""Train every combination of some settings, on all cores or on a cluster."""

import argparse
import logging
from pathlib import Path

from lnnlib.cli.options import add_list, whole, wholes
from lnnlib.models.starts import STARTS
from lnnlib.training.recipe import ENGINES
from lnnlib.training.step import OPTIMIZERS


def declare(parser: argparse.ArgumentParser) -> None:
    parser.argument_default = argparse.SUPPRESS  # so that `sweep` alone holds the defaults
    add = parser.add_argument
    add_list(parser, "--depths", of=wholes, help="default: 1-10")
    add_list(parser, "--width", of=wholes, help="units between layers (default: 1)")
    add_list(parser, "--noise", of=float, help="default: 0.05 0.15 0.3 0.5")
    add_list(parser, "--features", of=wholes, help="default: 1")
    add_list(parser, "--init", of=str, help=f"the start: {', '.join(STARTS)}")
    add_list(parser, "--optimizer", of=str, help=f"{', '.join(OPTIMIZERS)} (default: gd)")
    add_list(parser, "--lr", of=float, help="the step size (default: 0.001)")
    add("--trials", type=whole, help="runs of each setting (default: 100)")
    add("--steps", type=whole, help="default: 10000")
    add("--seed", type=whole, help="default: 0")
    add("--engine", choices=ENGINES, help="default: fast")
    add("--out", type=Path, metavar="DIR", help="keep every run here, and resume from it")
    add("--scheduler", dest="client", metavar="ADDRESS", help="run on this Dask cluster")


def run(arguments: argparse.Namespace) -> None:
    from lnnlib.sweeps.summary import describe
    from lnnlib.sweeps.sweep import sweep

    logging.getLogger("distributed.client").disabled = True  # it repeats errors as tracebacks
    table = sweep(**{name: value for name, value in vars(arguments).items() if name != "command"})
    print(describe(table))
    if "out" in arguments:
        print(f"Read every run with lnnlib.read_sweep({str(arguments.out)!r}).")
