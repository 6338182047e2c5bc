"""The options, as a program passes them or as a person types them."""

import numbers
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from lnnlib.data.hints import Hints

from .cells import is_number, shown
from .limits import MAX_LINES


def header_line(given: int | str | None) -> int | None:
    if given is not None and not str(given).strip().isdecimal():
        raise ValueError(f"header must be a line's number, or 0 for none, not {given!r}")
    return None if given is None else int(given)


def line_numbers(name: str, given: Any) -> frozenset[int]:
    """From a number, a text such as "2,10-12", or several of either."""
    lines: set[int] = set()
    for word in " ".join(map(str, _several(given))).replace(",", " ").split():
        ends = re.fullmatch(r"(\d{1,9})(?:[-–](\d{1,9}))?", word)
        if not ends or not 0 < int(ends[1]) <= int(ends[2] or ends[1]) <= MAX_LINES:
            raise ValueError(f"{name} must list lines from 1, such as 2,10-12, not {shown(word)}")
        lines.update(range(int(ends[1]), int(ends[2] or ends[1]) + 1))
    return frozenset(lines)


def missing_codes(given: Any) -> tuple[str, ...]:
    """From a number, a text such as "-9999; n.d.", or several of either."""
    codes: list[str] = []
    for one in _several(given):
        is_one = isinstance(one, numbers.Real) or is_number(one)
        codes += [str(one)] if is_one else re.split(r";|, |,(?!\d)|(?<=\d) (?=-?\d)", one)
    return tuple(code.strip() for code in codes if code.strip())


@contextmanager
def spelled_for_python() -> Iterator[None]:
    """Messages name the command's flags, so a traceback also shows them as keywords."""
    try:
        yield
    except ValueError as error:
        if names := [hint.name for hint in fields(Hints) if f" --{hint.name}" in str(error)]:
            keywords = " and ".join(f"--{name} is read_table(..., {name}=...)" for name in names)
            error.add_note(f"In Python, {keywords}.")
        raise


def _several(given: Any) -> Iterable[Any]:
    return [] if given is None else [given] if isinstance(given, str | numbers.Real) else given
