"""The first row of a table with no sure header: data, or a question for the reader."""

from itertools import pairwise

from lnnlib.data.hints import Hints

from .cells import Row, counts_up, has_mark, is_number, is_word, readings, shown
from .shape import Shape, is_comment


def start_without_header(rows: list[Row], first: int, shape: Shape, hints: Hints) -> int:
    """Its line. Rows with gaps may come before `first`, which is the first full one."""
    start = first
    while start and not is_comment(above := rows[start - 1][1]):
        if not any(cell and not is_word(cell) for cell in shape.values(above)):
            break
        start -= 1
    line, cells = rows[start]
    if hints.header == 0 or line in hints.keep:
        return line
    if start and not is_comment(above) and len(above) != shape.width and "".join(above[1:]).strip():
        cure = f"; or --header {rows[start - 1][0]}, if the first column only names the rows"
        shape.refuse(rows[start - 1], cure if len(above) == shape.width - 1 else "")
    below = [shape.values(row) for _, row in rows[start + 1 : start + 100] if shape.is_data(row)]
    if any(map(is_word, shape.values(cells))) or _stands_apart(shape.values(cells), below):
        raise ValueError(
            f"line {line}, {shown(', '.join(cells))}, could be a header or data;"
            f" give --header {line} if it names the columns, or --header 0 if it is data"
        )
    return line


def _stands_apart(cells: list[str], below: list[list[str]]) -> bool:
    """Whether numbers in order, such as doses or wavelengths, are unlike those under them."""
    is_enough = len(below) >= (1 if counts_up(cells, 0) else 4)
    if not is_enough or len(cells) < 2 or not all(map(is_number, cells)):
        return False
    steps = [_size(b) - _size(a) for a, b in pairwise(cells)]
    unlike = [_is_unlike(cell, rest) for cell, *rest in zip(cells, *below, strict=True)]
    if len(steps) >= 3 and max(steps) - min(steps) < 1e-9 * abs(steps[0]):
        return any(unlike) or cells[0] == "0"
    return (min(steps) > 0 or max(steps) < 0) and sum(unlike) > len(unlike) / 2


def _is_unlike(cell: str, column: list[str]) -> bool:
    column = list(filter(is_number, column))
    if not has_mark(cell) and all(has_mark(other) or "e-" in other for other in column):
        return True
    low, high = min(map(_size, column), default=0), max(map(_size, column), default=0)
    return len(column) >= 4 and not 3 * low - 2 * high <= _size(cell) <= 3 * high - 2 * low


def _size(cell: str) -> float:
    return next(iter(readings(cell).values()))
