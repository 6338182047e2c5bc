"""A library's parser, for the long stretches of a text file in which every line is plain data."""

import io
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from lnnlib.jobs import helpers

from .shape import Shape

Part = np.ndarray | str  # some rows of a column: numbers, or cells joined by line breaks
AHEAD = 2  # pieces
GAPS = ["", "NA", "N/A", "n/a", "?"]


def in_bulk(
    pieces: Iterable[str], shape: Shape, mark: str | None
) -> Iterator[tuple[str, Callable[[], list[Part] | None]]]:
    """Each piece, and a function that gives its `parse`. The next pieces are begun meanwhile."""
    begun: deque[Any] = deque()
    with helpers() as begin:
        for piece in pieces:
            begun.append((piece, begin(parse, piece, shape, mark)))
            # A quoted cell may run on past its piece, so nothing after it is read yet.
            while len(begun) > (0 if '"' in piece else AHEAD):
                yield begun.popleft()
        yield from begun


def parse(piece: str, shape: Shape, mark: str | None) -> list[Part] | None:
    """The columns, or None if some line needs a closer look."""
    if not mark or piece.isspace():
        return None
    # Arrow is quicker, but it is not in the page, and does not split at runs of spaces.
    parser = _by_arrow if shape.separator != " " and find_spec("pyarrow") else _by_numpy
    types = {str(place): "f8" if place in shape.numeric else "str" for place in range(shape.width)}
    try:
        parts = parser(piece, types, str(shape.separator), mark)
    except ValueError:
        return None
    lacks_numbers = np.all([np.isnan(parts[place]) for place in shape.numeric], axis=0)
    texts = (part for part in parts if isinstance(part, str))
    has_quotes = any('"' in text or text.count("\n") >= len(lacks_numbers) for text in texts)
    has_comments = isinstance(parts[0], str) and ("#" in parts[0] or "//" in parts[0])
    return None if lacks_numbers.any() or has_quotes or has_comments else parts


def _by_arrow(piece: str, types: dict[str, str], separator: str, mark: str) -> list[Part]:
    from pyarrow import csv, py_buffer

    has_quotes = '"' in piece  # then no other piece is under way, and Arrow takes the cores
    table = csv.read_csv(
        py_buffer(piece.encode()),
        csv.ReadOptions(column_names=list(types), use_threads=has_quotes, block_size=250_000),
        csv.ParseOptions(
            delimiter=separator, newlines_in_values=has_quotes, ignore_empty_lines=False
        ),
        csv.ConvertOptions(column_types=types, null_values=GAPS, decimal_point=mark),
    )
    # Tensors, because a column's own `to_numpy` would load pandas.
    batches = table.select([name for name in types if types[name] == "f8"]).to_batches()
    tensors = (batch.to_tensor(null_to_nan=True, row_major=False) for batch in batches)
    numbers = iter(np.hstack([tensor.to_numpy().T for tensor in tensors]))
    return [next(numbers) if types[n] == "f8" else "\n".join(table[n].to_pylist()) for n in types]


def _by_numpy(piece: str, types: dict[str, str], separator: str, mark: str) -> list[Part]:
    def number(cell: str) -> float:
        if other_mark in cell or "_" in cell:
            raise ValueError(cell)
        return math.nan if cell in GAPS else float(cell.replace(mark, "."))

    lines, other_mark = io.StringIO(piece).readlines(), ".,".replace(mark, "")
    fields = [(name, kind.replace("str", "O")) for name, kind in types.items()]
    load = partial(
        np.loadtxt, lines, fields, None, separator.strip(" ") or None, quotechar='"', ndmin=1
    )
    converters = {int(name): number for name in types if types[name] == "f8"}
    try:
        table: Any = load(converters=None if mark == "." else converters)
    except ValueError:  # NumPy's own reading is quicker, but knows no gaps
        table = load(converters=converters)
    if len(table) != len(lines):
        raise ValueError("a line was blank, or ran on into the next")
    return [table[name] if types[name] == "f8" else "\n".join(table[name]) for name in types]
