"""Fit a line to a table, and see whether deep networks reach it."""

import argparse
from dataclasses import fields
from pathlib import Path

from lnnlib.cli.options import add_options
from lnnlib.cli.output import OutFolder, add_flags
from lnnlib.data.hints import Hints
from lnnlib.experiments.comparison import CompareOptions, compare
from lnnlib.options import among
from lnnlib.saved import COMPARISON_FILES, as_json, comparison_files, summary


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="text, a workbook or Parquet, compressed or not")
    for flag, text in [
        ("--y", "what to predict: a name, or a position from 1; repeat for several outputs"),
        ("--x", "what to predict from; repeat for several (default: the other measurements)"),
    ]:
        add(flag, action="append", required=flag == "--y", metavar="COLUMN", help=text)
    add("--json", action="store_true", help="print one JSON object")
    add_flags(parser, "the line, every run and the charts")
    add_options(parser, CompareOptions, lr="a stable one")
    reading = parser.add_argument_group("how to read the file, if it leaves a doubt")
    for hint in fields(Hints):
        text = "{help}, as in --{} '{example}'".format(hint.name, **hint.metadata)
        action = "append" if hint.name in ("skip", "keep", "missing") else "store"
        reading.add_argument(f"--{hint.name}", action=action, help=text.replace("%", "%%"))


def run(arguments: argparse.Namespace) -> None:
    from lnnlib.data.table import read_table

    file, folder, y, x = arguments.file, arguments.out, arguments.y, arguments.x
    out = folder and OutFolder(folder, "compare", COMPARISON_FILES, arguments.force, file)
    hints = {hint.name: getattr(arguments, hint.name) for hint in fields(Hints)}
    chosen = read_table(file, **hints).select(y, x)
    options = among(CompareOptions, vars(arguments))
    result = compare(chosen.x, chosen.y, names=chosen.x_names, target=chosen.y_names, **options)
    if arguments.json:
        print(as_json(summary(result, chosen)), end="")
    else:
        print(chosen, result, sep="\n\n")
    if out:
        out.write(comparison_files(result, chosen, {"file": file, **hints, **options}))
