"""What a cell holds: a number, a missing value (read as NaN) or a word (read as infinity)."""

import math
import re
from functools import lru_cache

Row = tuple[int, list[str]]  # its line in the file, from 1, and its cells

UNITS = ["$", "€", "£", "¥", "₹", "₩", "₽", "USD", "EUR", "GBP", "CHF", "%"]
_UNIT = "(?: ?(?:US\\$|R\\$|" + "|".join(map(re.escape, UNITS)) + ") ?)?"
_NUMBER = re.compile(
    rf"(?P<outer>[-+(]?){_UNIT}(?P<inner>[-+(]?)(?=\.?\d)"
    r"(?P<whole>[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d*)"
    rf"(?P<fraction>\.\d*)?(?:[eE](?P<power>[-+]?\d{{1,4}}))?{_UNIT}(?P<after>[-)]?){_UNIT}"
)
_PLAIN = re.compile(r" *-?\d{1,99}(?:[.,]\d+)?")
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
_MISSING = re.compile(
    r"[-–—?*.,:…]*|n[/.,]?[ad][.,]?|<na>|nan|nat|null|none|missing|\\n"
    r"|#(n/a|nv|[\w/]+[!?])",
    re.IGNORECASE,
)
# Swapping the marks leaves one style to read. "_" goes because float("2020_01") is 202001.
TO_POINT_STYLE = {".": str.maketrans("_", "x"), ",": str.maketrans("_,.", "x.,")}


@lru_cache(maxsize=4096)
def read_number(cell: str, mark: str = ".") -> float:
    """Read a cell whose decimal mark is `mark`."""
    cell = cell.translate(TO_POINT_STYLE[mark])
    try:
        return float(cell)
    except ValueError:
        return _read_formatted(" ".join(cell.split()).replace("−", "-"))


def _read_formatted(cell: str) -> float:
    """Read what `float` cannot, such as `$1,234.50`, `(12)`, `5%` and `n/a`."""
    if _MISSING.fullmatch(cell):
        return math.nan
    match = _NUMBER.fullmatch(cell)
    if not match or (sign := match["outer"] + match["inner"] + match["after"]) not in _SIGNS:
        return math.inf
    digits = re.sub("[, '’]", "", match["whole"]) + (match["fraction"] or "")
    power = int(match["power"] or 0) - 2 * ("%" in cell)  # dividing by 100 would round twice
    return _SIGNS[sign] * float(f"{digits}e{power}")


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that makes it a number."""
    values = {mark: read_number(cell, mark) for mark in ".,"}
    return {mark: value for mark, value in values.items() if math.isfinite(value)}


def has_mark(text: str) -> bool:
    return "." in text or "," in text


def is_number(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell) or (not cell.endswith(",") and readings(cell)))


def is_word(cell: str) -> bool:
    """Neither a number nor a missing value."""
    return not is_number(cell) and not math.isnan(read_number(cell))


def starts_as_number(cell: str) -> bool:
    """A number, or an attempt at one such as `<0.1` or `12 kg`, but not a unit such as `1/s`."""
    return is_number(cell) or bool(re.match(r"(?!1/\D|10\^)[-+<>~]? ?\.?\d", cell))


def counts_up(cells: list[str], start: int) -> bool:
    return cells == [str(start + place) for place in range(len(cells))]


def printable(text: str) -> str:
    """A terminal would obey a control character instead of showing it."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", text)


def shown(cell: str) -> str:
    """The cell as a message quotes it: short, and on one line."""
    cell = cell.strip()
    return repr(cell if len(cell) <= 60 else cell[:57] + "...")
