"""Flags, made from the options' declarations."""

import argparse
import re
from collections.abc import Callable, Collection, Iterable
from typing import Any, get_args

from lnnlib.models.architecture import MAX_DEPTH
from lnnlib.options import declared


def add_options(
    parser: argparse.ArgumentParser, declaration: type, lists: Collection[str] = (), **defaults: str
) -> None:
    """A flag for each option. One that is not given is absent, so the library holds the defaults.

    `lists` names options that take several values here, and `defaults` rewords some defaults.
    """
    for name, option in declared(declaration).items():
        kind = (get_args(option.kind) or [option.kind])[
            -1 if isinstance(option.default, tuple) else 0
        ]
        default = option.default if isinstance(option.default, Iterable) else [option.default]
        shown = defaults.get(
            name, default if isinstance(default, str) else " ".join(map(str, default))
        )
        text = option.help.partition(" In Python")[0].replace("%", "%%")
        details: dict[str, Any] = {
            "default": argparse.SUPPRESS,
            "help": text if option.default is None else f"{text} Default: {shown}.",
        }
        flag = f"--{name.replace('_', '-')}"
        if kind is bool:
            parser.add_argument(flag, action=argparse.BooleanOptionalAction, **details)
        elif name in lists or isinstance(option.default, tuple):
            _add_list(parser, flag, {int: integers, float: float}.get(kind, str), **details)
        else:
            parser.add_argument(flag, type={int: integer, float: float}.get(kind, str), **details)


def integer(text: str) -> int:
    """A whole number, also written as 1e6 or 10_000."""
    try:
        return int(text)
    except ValueError:
        if not float(text).is_integer():
            raise
        return int(float(text))


def integers(text: str) -> list[int]:
    """A whole number, or a range such as 1-10."""
    if not (ends := re.fullmatch(r"(\d+)-(\d+)", text)):
        return [integer(text)]
    span = range(int(ends[1]), int(ends[2]) + 1)
    if not 0 < len(span) <= MAX_DEPTH:
        raise argparse.ArgumentTypeError(f"a range must rise, by less than {MAX_DEPTH:,}: {text}")
    return list(span)


def _add_list(
    parser: argparse.ArgumentParser, flag: str, of: Callable[[str], Any], **details: Any
) -> None:
    """A flag that takes several values, separated by spaces or commas."""

    def values(text: str) -> list[Any]:
        parsed = [of(word) for word in text.split(",") if word]
        return [one for value in parsed for one in (value if isinstance(value, list) else [value])]

    class Flatten(argparse.Action):
        def __call__(self, _: Any, namespace: Any, lists: Any, flag: Any = None) -> None:
            before = getattr(namespace, self.dest, [])
            setattr(namespace, self.dest, before + [value for one in lists for value in one])

    values.__name__ = "number"  # argparse puts this word in its message
    parser.add_argument(flag, nargs="+", type=values, action=Flatten, **details)
