"""What a cell holds: a number, a missing value (read as NaN) or text (read as infinity)."""

import math
import re
from functools import lru_cache

import numpy as np

Line = tuple[int, str]  # its number in the file, from 1, and its cells joined by tabs
Row = tuple[int, list[str]]  # the same, split into cells
# Some rows of one column: numbers already read, or cells joined by line breaks, which take
# a quarter of the memory of separate strings.
Block = np.ndarray | str

UNITS = ["$", "€", "£", "¥", "₹", "₩", "₽", "USD", "EUR", "GBP", "CHF", "%"]
_UNIT = "(?: ?(?:US\\$|R\\$|" + "|".join(map(re.escape, UNITS)) + ") ?)?"
_NUMBER = re.compile(
    rf"(?P<outer>[-+(]?){_UNIT}(?P<inner>[-+(]?)(?=\.?\d)"
    r"(?P<whole>[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d*)"
    rf"(?P<rest>(?:\.\d*)?(?:[eE][-+]?\d+)?){_UNIT}(?P<after>[-)]?){_UNIT}"
)
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
_MISSING = re.compile(r"[-–—?*.,]*|n[/.,]?a[.,]?|#n/a|<na>|null|none", re.IGNORECASE)
# Swapping the marks leaves one style to read. "_" goes because float("2020_01") is 202001.
_TO_POINT_STYLE = {".": str.maketrans("_", "x"), ",": str.maketrans("_,.", "x.,")}


def read_numbers(block: str, mark: str) -> np.ndarray:
    """Read cells, given one a line, whose decimal mark is `mark`."""
    cells = block.translate(_TO_POINT_STYLE[mark]).split("\n")
    try:
        return np.array(cells, dtype=float)
    except ValueError:
        return np.array([_read_cell(cell) for cell in cells])


def read_plain_rows(rows: list[str], mark: str) -> np.ndarray | None:
    """The quick way, for whole rows of bare numbers and common gaps. None for any others."""
    text = "\t".join(["", *rows, ""]).translate(_TO_POINT_STYLE[mark])
    for gap in ("", "NA", "n/a", "?", "***"):
        while gap[:1] in text and f"\t{gap}\t" in text:  # gaps side by side share a tab
            text = text.replace(f"\t{gap}\t", "\tnan\t")
    try:
        return np.loadtxt([text[1:-1]], delimiter="\t", comments=None).reshape(len(rows), -1)
    except ValueError:
        return None


def _read_cell(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return _read_formatted(cell)


@lru_cache(maxsize=4096)
def _read_formatted(cell: str) -> float:
    """Read what `float` cannot, such as `$1,234.50`, `(12)` and `n/a`."""
    cell = " ".join(cell.split()).replace("−", "-")
    if _MISSING.fullmatch(cell):
        return math.nan
    match = _NUMBER.fullmatch(cell)
    if not match or (sign := match["outer"] + match["inner"] + match["after"]) not in _SIGNS:
        return math.inf
    return _SIGNS[sign] * float(re.sub("[, '’]", "", match["whole"]) + match["rest"])


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that makes it a number."""
    values = {mark: _read_cell(cell.translate(style)) for mark, style in _TO_POINT_STYLE.items()}
    return {mark: value for mark, value in values.items() if math.isfinite(value)}


def has_mark(text: str) -> bool:
    return "." in text or "," in text


def is_number(cell: str) -> bool:
    return not cell.endswith(",") and bool(readings(cell))


def is_word(cell: str) -> bool:
    """Neither a number nor a missing value."""
    return not is_number(cell) and not math.isnan(_read_cell(cell))


def starts_as_number(cell: str) -> bool:
    """A number, or an attempt at one such as `<0.1` or `12 kg`."""
    return is_number(cell) or bool(re.match(r"[-+<>~]? ?\.?\d", cell))


def shown(cell: str) -> str:
    """The cell as a message quotes it: short, and on one line."""
    cell = cell.strip()
    return repr(cell if len(cell) <= 60 else cell[:57] + "...")
