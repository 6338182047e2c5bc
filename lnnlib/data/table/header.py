"""Which of the rows above the data names the columns, if any does."""

import re
from itertools import pairwise

from .cells import Row, has_mark, is_number, is_word, shown, starts_as_number
from .layout import Layout

_UNIT = re.compile(r"[(\[].*[)\]]|[kcmµ]?[gms]|units?|years|usd|eur|.{0,4}[/°%$€£].{0,4}", re.I)
_FIGURES = re.compile(r"\W*\d[\W\d]*")
_YEAR = re.compile(r"(18|19|20)\d\d")


def find_header(sample: list[Row], layout: Layout) -> tuple[list[str], int]:
    """The labels of the columns, blank without a header, and the index of the first data row."""
    rows = [cells for _, cells in sample]
    first = next((i for i, cells in enumerate(rows) if layout.is_data(cells)), len(rows) - 1)
    candidates = {i: labels for i in range(first) if (labels := _as_labels(rows[i], layout))}
    if candidates:
        header = max(candidates, key=lambda i: (_merit(candidates[i], layout), i))
        below = (i for i in range(header + 1, first) if not _is_subheading(rows[i], layout))
        return candidates[header], next(below, first)
    if first + 1 < len(rows) and _has_numbers_for_names(rows[first], rows[first + 1], layout):
        return _tidy(rows[first]), first + 1
    return [""] * layout.width, _start_without_header(sample, first, layout)


def _tidy(cells: list[str]) -> list[str]:
    return [" ".join(cell.split()) for cell in cells]


def _as_labels(cells: list[str], layout: Layout) -> list[str] | None:
    """One label a column, if the row could be the header."""
    cells = _tidy(cells)
    if cells[0] == "#" and len(cells) > layout.width:  # np.savetxt writes "# x y"
        cells = cells[1:]
    if len(cells) < layout.filled or any(cells[layout.width :]):
        return None
    labels = [cells[0].removeprefix("# "), *cells[1:], *[""] * layout.width][: layout.width]
    names = [name for name in layout.values(labels) if name]
    numbers = [name for name in names if is_number(name)]
    is_title = labels[0] and not any(labels[1:])
    is_named = any(map(is_word, names)) and len(names) >= len(layout.numeric) / 2
    return labels if is_named and not is_title and len(numbers) < len(names) / 2 else None


def _merit(labels: list[str], layout: Layout) -> tuple[bool, int, int]:
    """A header has more distinct words than a title, a row of groups or a row of units."""
    return (
        not any(map(starts_as_number, layout.values(labels))),
        len(set(labels) - {""}),
        -sum(bool(_UNIT.fullmatch(label)) for label in labels),
    )


def _is_subheading(cells: list[str], layout: Layout) -> bool:
    """Units or a rule, between the header and the data."""
    values = layout.values(cells)
    has_words = len(cells) == layout.width and any(map(is_word, values))
    return (has_words or "---" in "".join(cells)) and not any(map(starts_as_number, values))


def _has_numbers_for_names(cells: list[str], below: list[str], layout: Layout) -> bool:
    """Years above columns that hold no years, or the 0, 1, 2 that pandas writes after its index."""
    names, values = layout.values(cells), layout.values(below)
    numbers = [name for name in names if is_number(name)]
    if numbers and all(map(_YEAR.fullmatch, numbers)):
        are_close = all(abs(int(b) - int(a)) <= 10 for a, b in pairwise(numbers))
        return are_close and not any(map(_YEAR.fullmatch, values))
    return names[:1] == [""] and values[0] == "0" and _counts_from_zero(names[1:])


def _counts_from_zero(cells: list[str]) -> bool:
    return cells == [str(place) for place in range(len(cells))]


def _start_without_header(sample: list[Row], first: int, layout: Layout) -> int:
    """Rows with gaps may come before the first full one. What is neither data nor title stops."""
    start = first
    while start and any(cell and not is_word(cell) for cell in layout.values(sample[start - 1][1])):
        if sample[start - 1][1][0].startswith("#"):
            break
        start -= 1
    if start:
        above = _tidy(sample[start - 1][1])
        is_title = above[0].startswith("#") or not (any(above[1:]) or _FIGURES.fullmatch(above[0]))
        if len(above) != layout.width and not is_title:
            raise layout.misfit(sample[start - 1])
    (line, cells), *below = sample[start:]
    all_decimals = below and all(has_mark(cell) for _, row in below for cell in row)
    if any(map(is_word, layout.values(cells))) or (_counts_from_zero(cells) and all_decimals):
        raise ValueError(
            f"line {line}, {shown(', '.join(cells))}, could be a header or data;"
            " correct it, or give the file a header whose names start with letters"
        )
    return start
