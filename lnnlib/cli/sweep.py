"""Train every combination of some settings, on all cores or on a cluster."""

import argparse
import logging
from pathlib import Path

from lnnlib.cli.options import add_options
from lnnlib.experiments.design import ExperimentOptions
from lnnlib.sweeps.grid import LISTS


def declare(parser: argparse.ArgumentParser) -> None:
    parser.argument_default = argparse.SUPPRESS  # so that `sweep` alone holds the defaults
    add_options(parser, ExperimentOptions, LISTS)
    add = parser.add_argument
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
