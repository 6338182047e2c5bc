"""A first row of numbers: names, data, or a question for the reader."""

import re
from itertools import pairwise

from lnnlib.data.hints import Hints

from .cells import Row, has_mark, is_number, is_word, readings, shown
from .shape import Shape, is_comment

YEAR = re.compile(r"(18|19|20)\d\d")


def has_numbers_for_names(body: list[Row], shape: Shape) -> bool:
    """Years above columns that hold no years, or the 0, 1, 2 that pandas writes after its index."""
    if len(body) < 2:
        return False
    names, values = shape.values(body[0][1]), shape.values(body[1][1])
    numbers = [name for name in names if is_number(name)]
    if numbers and all(map(YEAR.fullmatch, numbers)):
        are_close = all(abs(int(b) - int(a)) <= 10 for a, b in pairwise(numbers))
        return are_close and not any(map(YEAR.fullmatch, values))
    return names[:1] == [""] and values[0] == "0" and counts_up(names[1:], 0)


def counts_up(cells: list[str], start: int) -> bool:
    return cells == [str(start + place) for place in range(len(cells))]


def start_without_header(rows: list[Row], first: int, shape: Shape, hints: Hints) -> int:
    """Rows with gaps may come before the first full one. What is neither data nor title stops."""
    start = first
    while start and not is_comment(above := rows[start - 1][1]):
        if not any(cell and not is_word(cell) for cell in shape.values(above)):
            break
        start -= 1
    line, cells = rows[start]
    if hints.header == 0 or line in hints.keep:
        return line
    if start and not is_comment(above) and len(above) != shape.width and "".join(above[1:]).strip():
        number, is_short = rows[start - 1][0], len(above) == shape.width - 1
        cure = f"; or --header {number}, if the first column only names the rows" * is_short
        raise ValueError(f"{shape.misfit(rows[start - 1])}{cure}")
    below = [shape.values(row) for _, row in rows[start + 1 : start + 100] if shape.is_data(row)]
    if any(map(is_word, shape.values(cells))) or _stands_apart(shape.values(cells), below):
        raise ValueError(
            f"line {line}, {shown(', '.join(cells))}, could be a header or data;"
            f" give --header {line} if it names the columns, or --header 0 if it is data"
        )
    return line


def _stands_apart(cells: list[str], below: list[list[str]]) -> bool:
    """Whether numbers in order, such as doses or wavelengths, are unlike those under them."""
    if not below or len(cells) < 2 or not all(map(is_number, cells)):
        return False
    steps = [_size(b) - _size(a) for a, b in pairwise(cells)]
    if not (all(step > 0 for step in steps) or all(step < 0 for step in steps)):
        return False
    enough = len(below) >= 4 or counts_up(cells, 0)
    unlike = [_is_unlike(cell, rest) for cell, *rest in zip(cells, *below, strict=True)]
    even = len(steps) >= 3 and max(steps) - min(steps) < 1e-9 * abs(steps[0])
    return enough and (sum(unlike) > len(unlike) / 2 or (even and (any(unlike) or cells[0] == "0")))


def _is_unlike(cell: str, column: list[str]) -> bool:
    column = list(filter(is_number, column))
    if not has_mark(cell) and all(has_mark(other) or "e-" in other for other in column):
        return True
    low, high = min(map(_size, column), default=0), max(map(_size, column), default=0)
    return len(column) >= 4 and not 3 * low - 2 * high <= _size(cell) <= 3 * high - 2 * low


def _size(cell: str) -> float:
    return next(iter(readings(cell).values()))
