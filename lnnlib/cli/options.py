"""Options that several subcommands share."""

import argparse
import re
from collections.abc import Callable
from typing import Any

from lnnlib.models.layers import MAX_DEPTH


def whole(text: str) -> int:
    """A whole number, also written as 1e6 or 10_000."""
    try:
        return int(text)
    except ValueError:
        if not float(text).is_integer():
            raise
        return int(float(text))


def wholes(text: str) -> list[int]:
    """A whole number, or a range such as 1-10."""
    if not (ends := re.fullmatch(r"(\d+)-(\d+)", text)):
        return [whole(text)]
    span = range(int(ends[1]), int(ends[2]) + 1)
    if not 0 < len(span) <= MAX_DEPTH:
        raise argparse.ArgumentTypeError(f"a range must rise, by less than {MAX_DEPTH:,}: {text}")
    return list(span)


def add_list(
    parser: argparse.ArgumentParser, *flags: str, of: Callable[[str], Any], **details: Any
) -> None:
    """An option that takes several values, separated by spaces or commas."""

    def values(text: str) -> list[Any]:
        parsed = [of(word) for word in text.split(",") if word]
        return [one for value in parsed for one in (value if isinstance(value, list) else [value])]

    class Flatten(argparse.Action):
        def __call__(self, _: Any, namespace: Any, lists: Any, flag: Any = None) -> None:
            before = getattr(namespace, self.dest, self.default)
            before = [] if before is self.default else before
            setattr(namespace, self.dest, before + [value for one in lists for value in one])

    values.__name__ = "number"  # argparse puts this word in its message
    parser.add_argument(*flags, nargs="+", type=values, action=Flatten, **details)
