"""Time lnnlib beside its peers, and print a Markdown table."""

import argparse
from importlib import import_module

from benchmarks.report import HEADER, machine

# Each is a module whose `rows()` yields `report.Row`s.
NAMES = (
    "experiment",
    "flow",
    "pytorch",
    "avx2",
    "startup",
    "scaling",
    "sweep",
    "compare",
    "book",
    "browser",
    "cells",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}")
    names = parser.parse_args().names or NAMES
    if unknown := [name for name in names if name not in NAMES]:
        parser.error(f"no benchmark is called {unknown[0]!r}; choose from {', '.join(NAMES)}")
    try:
        modules = [import_module(f"benchmarks.{name}") for name in names]
    except ModuleNotFoundError as error:
        parser.error(f"{error}; run: pip install -r benchmarks/requirements.txt")
    print(machine(), HEADER, sep="\n\n", flush=True)
    for module in modules:
        for row in module.rows():
            print(row, flush=True)


if __name__ == "__main__":
    main()
