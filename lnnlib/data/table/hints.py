"""What a reader can tell us about a file. The command's flags and the page's boxes come from it."""

import io
import numbers
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from .cells import is_number, shown
from .limits import MAX_LINES


def _hint(label: str, example: str, meaning: str) -> Any:
    return field(metadata={"label": label, "example": example, "help": meaning})


@dataclass(frozen=True)
class Hints:
    header: int | None = _hint("Header line", "3", "the line of names, or 0 if there is none")
    skip: frozenset[int] = _hint("Skip lines", "2,10-12", "lines that are not data")
    keep: frozenset[int] = _hint("Keep lines", "10", "lines that are data, however they look")
    missing: tuple[str, ...] = _hint("Missing codes", "-9999", "what else marks a missing value")
    decimal: str | None = _hint("Decimal mark", ",", "'.' or ',', if 1,250 reads two ways")
    dates: str | None = _hint("Date format", "%d/%m/%Y", "how to read a date such as 01/02/2024")
    encoding: str | None = _hint("Encoding", "cp1251", "the text's encoding")
    sheet: str | int | None = _hint("Sheet", "2", "a sheet, or a file in a zip: name or position")

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"the decimal mark must be '.' or ',', not {self.decimal!r}")
        if both := self.skip & (self.keep | {self.header}):
            raise ValueError(f"line {min(both)} cannot be both skipped and used")
        if self.dates is not None and "%" not in self.dates:
            raise ValueError(f"dates must be a format such as %d/%m/%Y, not {shown(self.dates)}")
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except LookupError:
            raise ValueError(f"there is no encoding {self.encoding!r}; one is cp1251") from None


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


def _several(given: Any) -> Iterable[Any]:
    return [] if given is None else [given] if isinstance(given, str | numbers.Real) else given
