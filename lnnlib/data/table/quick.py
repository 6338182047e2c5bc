"""The quick way through a large file: lines that hold only bare numbers and the commonest gaps."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from .cells import TO_POINT_STYLE

WORTH_THREADS = 1_000_000  # characters


def bare_numbers(text: str, separator: str, mark: str) -> np.ndarray | None:
    """A table of (columns, lines), or None if any line needs a closer look."""
    if mark == separator or text.startswith("\n") or text.isspace():
        return None
    for attempt in _attempts(text, separator, mark):
        with suppress(ValueError):
            table = _parse(attempt, separator)
            has_blank_lines = np.isnan(table[0]).any() and np.isnan(table).all(axis=0).any()
            return None if has_blank_lines else table
    return None


def _attempts(text: str, separator: str, mark: str) -> Iterator[str]:
    """The text as it is, and then with decimal points, and with nan in its gaps."""
    if mark == ".":
        yield text
    between = f"{separator}\n{separator}"
    text = text.removesuffix("\n").translate(TO_POINT_STYLE[mark])
    text = separator + text.replace("\n", between) + separator
    for gap in ["NA", "?"] + [""] * (separator != " "):
        while (written := separator + gap + separator) in text:  # neighbours share a separator
            text = text.replace(written, f"{separator}nan{separator}")
    yield text[1:-1].replace(between, "\n")


def _parse(text: str, separator: str) -> np.ndarray:
    if len(text) > WORTH_THREADS and separator != " ":
        with suppress(ModuleNotFoundError):  # the page has no Arrow
            return _parse_on_threads(text, separator)
    lines = text.removesuffix("\n").split("\n")
    table = np.loadtxt(lines, delimiter=separator.strip(" ") or None, comments=None, ndmin=2)
    if len(table) != len(lines):
        raise ValueError("a blank line was passed over")
    return table.T


def _parse_on_threads(text: str, separator: str) -> np.ndarray:
    import pyarrow
    from pyarrow import csv

    names = [str(place) for place in range(text.count(separator, 0, text.find("\n")) + 1)]
    table = csv.read_csv(
        pyarrow.py_buffer(text.encode()),
        csv.ReadOptions(column_names=names, block_size=WORTH_THREADS // 4),
        csv.ParseOptions(delimiter=separator, quote_char=False, ignore_empty_lines=False),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pyarrow.float64()), null_values=[""]),
        pyarrow.system_memory_pool(),
    )
    # A tensor, because an array's own `to_numpy` would load pandas.
    parts = (part.to_tensor(null_to_nan=True, row_major=False) for part in table.to_batches())
    return np.hstack([part.to_numpy().T for part in parts])
