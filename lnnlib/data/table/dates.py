"""Dates, as days since 1970-01-01."""

import math
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from .cells import shown

ISO = "ISO"
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%m", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y"]
_DAYS += ["%d-%m-%Y", "%m-%d-%Y", "%d %b %Y", "%d-%b-%Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"]
_TIMES = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]
_FORMATS = [ISO, *(day + time for day in _DAYS for time in _TIMES)]
_LOOKS = re.compile(r"\d{4}-\d\d$|\d{1,4}([-/. ])\w{1,9}\1\d{1,4}(?![\d.,])|\w{3,9} \d\d?, \d{4}")


def looks_like_date(cell: str) -> bool:
    return bool(_LOOKS.match(cell.strip()))


def days(cell: str, style: str) -> float:
    """Infinity if the cell is no date in that style. A time without a zone is taken as UTC."""
    cell = cell.strip()
    try:
        moment = datetime.fromisoformat(cell) if style == ISO else datetime.strptime(cell, style)
    except (ValueError, re.error):
        return math.inf
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH) / timedelta(days=1)


def fits(cell: str, style: str) -> bool:
    return math.isfinite(days(cell, style))


def styles(cells: Iterator[str], given: str | None) -> list[str]:
    """The formats that could be meant. None, if the century is not given.

    01/02/2024 has two, until a day past the 12th shows which part is the month.
    """
    first = next(cells)
    found = [style for style in [given, *_FORMATS] if style and fits(first, style)]
    if found[:1] in ([given], [ISO]):
        return found[:1]
    for cell in dict.fromkeys(cells) if len(found) > 1 else ():
        if len(fitting := [style for style in found if fits(cell, style)]) == 1:
            return fitting
    return found


def example(cell: str, style: str) -> str:
    day = days(cell, style)
    date = f"{EPOCH + timedelta(day):%d %B %Y}".lstrip("0")
    return f"{shown(cell)} is {date}, day {day:.10g}"
