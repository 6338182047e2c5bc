"""The `lnnlib` command. Each subcommand is a module with `declare(parser)` and `run(arguments)`."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from lnnlib.cli import compare, experiment, sweep

COMMANDS = {"experiment": experiment, "compare": compare, "sweep": sweep}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"lnnlib: error: {' '.join(message.split())}\n")


def main(argv: Sequence[str] | None = None) -> int:
    parser = Parser(prog="lnnlib", description="Linear neural networks against linear regression.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in COMMANDS.items():
        module.declare(commands.add_parser(name, help=module.__doc__, description=module.__doc__))
    arguments = parser.parse_args(argv)
    atexit.register(gc.freeze)  # a last collection takes time, and frees nothing that matters
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can show ± or β
    try:
        COMMANDS[arguments.command].run(arguments)
    except (ValueError, OSError, ModuleNotFoundError) as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        print("lnnlib: stopped", file=sys.stderr, flush=True)
        os._exit(130)  # a normal exit would wait for a thread that is still compiling
    return 0
