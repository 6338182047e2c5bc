"""Which of the rows above the data name the columns, if any do."""

import re
from dataclasses import dataclass
from itertools import accumulate, pairwise

from lnnlib.data.hints import Hints

from .cells import Row, has_mark, is_number, is_word, readings, shown, starts_as_number
from .shape import Shape, is_comment
from .source import Source

_UNIT = re.compile(
    r"[(\[].*[)\]]|[kcmµ]?[gms]|units?|usd|eur|gbp|deg.*|.{0,4}[/°%$€£²³].{0,4}|.* per .*|sq.{2,12}"
    r"|(kilo|centi|milli)?(met(re|er)|gram|lit(re|er)|second|watt|volt)s?|percent|celsius|feet|ft"
    r"|(minute|hour|day|week|month|year|dollar|euro|pound|mile|tonne|inche|thousand|million)s",
    re.I,
)
_DETAIL = re.compile(r".*:.*|source|title|author|notes?|exported.*|generated.*|created.*", re.I)
_TITLED = re.compile(r"[A-Z][a-z]+")
_YEAR = re.compile(r"(18|19|20)\d\d")


@dataclass(frozen=True)
class Header:
    labels: list[list[str]]  # for each column: its name, then what other rows call it
    lines: list[int]
    start: int  # the first line that may be data


def find_header(rows: list[Row], shape: Shape, source: Source, hints: Hints) -> Header:
    """`rows` are the first rows of the file, but for the blank and the skipped."""
    first = next(
        (i for i, (line, cells) in enumerate(rows) if _is_data(line, cells, shape, hints)),
        len(rows) - 1,
    )
    spaced, names_rows = source.separator == " ", _names_its_rows(rows[first:], source, hints)
    labelled = {i: _as_labels(rows[i][1], shape, spaced, names_rows) for i in range(first + 1)}
    fitting = {i: labels for i, labels in labelled.items() if labels}
    if hints.header:
        chosen = next((i for i in fitting if rows[i][0] == hints.header), None)
        if chosen is None:
            raise ValueError(
                f"line {hints.header} does not name each of the table's {shape.width} columns;"
                " give another --header, or 0 and choose columns by position"
            )
    elif hints.header == 0:
        chosen = None
    else:
        named = [
            i for i in fitting if i < first and _could_be_names(fitting[i], rows[first][1], shape)
        ]
        chosen = max(
            named, key=lambda i: _merit(fitting[i], rows[i:first], shape, spaced), default=None
        )
        if _has_numbers_for_names(rows[first:], shape) and rows[first][0] not in hints.keep:
            above = chosen is not None and len(set(fitting[chosen]) - {""}) >= len(shape.numeric)
            chosen = chosen if above else first
    if chosen is None:
        return Header([[""]] * shape.width, [], _start_without_header(rows, first, shape, hints))

    top = end = chosen
    while top - 1 in fitting and rows[top - 1][0] == rows[top][0] - 1 and not hints.header:
        if not any(fitting[top - 1][1:]) or any(map(is_number, shape.values(fitting[top - 1]))):
            break
        top -= 1
    while end + 1 < first and _is_subheading(rows[end + 1], shape, hints):
        end += 1
    block = [fitting[i] for i in range(top, end + 1) if i in fitting and i != chosen]
    # A merged cell names the columns after it too: "2020" above "mean" gives "2020 mean".
    groups = [list(accumulate(row, _own_or_left)) for row in block]
    block += [
        [f"{a} {b}" for a, b in zip(*pair, strict=True)]
        for group in groups
        for pair in ((group, fitting[chosen]), (fitting[chosen], group))
    ]
    labels = [list(one) for one in zip(fitting[chosen], *block, strict=True)]
    return Header(labels, [line for line, _ in rows[top : end + 1]], rows[end][0] + 1)


def _own_or_left(left: str, cell: str) -> str:
    return cell or left


def _is_data(line: int, cells: list[str], shape: Shape, hints: Hints) -> bool:
    if line <= (hints.header or 0) or (cells[0].split() or [""])[0] == "#":
        return False
    names = _tidy(shape.values(cells))
    years_among_words = any(map(is_word, names)) and all(
        _YEAR.fullmatch(name) for name in names if starts_as_number(name)
    )
    return line in hints.keep or (shape.is_data(cells) and not years_among_words)


def _tidy(cells: list[str]) -> list[str]:
    """Also turns a workbook's 4005e-1 back into 400.5."""
    cells = [" ".join(cell.split()) for cell in cells]
    return [str(float(cell)) if re.fullmatch(r"\d+e-\d+", cell) else cell for cell in cells]


def _names_its_rows(body: list[Row], source: Source, hints: Hints) -> bool:
    """R and pandas write a name before each row, and no cell above those names."""
    keys = [cells[0].strip() for _, cells in body[:20]]
    counts = _counts_up(keys, 0) or _counts_up(keys, 1)
    named = source.quotes_first_cell or all(map(is_word, keys))
    named |= bool(hints.header) and all(map(str.isdigit, keys))
    return len(set(keys)) == len(keys) and (named or (counts and source.separator != ","))


def _as_labels(cells: list[str], shape: Shape, spaced: bool, names_rows: bool) -> list[str] | None:
    """One label a column, if the row has that many."""
    cells = _tidy(cells)
    is_prefix = cells[0] in ("#", "//", "%") or cells[0].endswith(":")
    if is_prefix and spaced:  # np.savetxt writes "# x y". Counting the # would shift the names.
        cells = cells[1:]
    elif names_rows and len(cells) == shape.width - 1 >= shape.filled - 1 and len(cells) > 1:
        cells = ["", *cells]
    if not cells or len(cells) < shape.filled or any(cells[shape.width :]):
        return None
    return [re.sub(r"^#+ ?(?=\w)", "", cells[0]), *cells[1:], *[""] * shape.width][: shape.width]


def _could_be_names(labels: list[str], data: list[str], shape: Shape) -> bool:
    pairs = [pair for pair in zip(shape.values(labels), shape.values(data), strict=True) if pair[0]]
    names = [name for name, _ in pairs]
    numbers = [
        a for a, b in pairs if is_number(a) and (_YEAR.fullmatch(b) or not _YEAR.fullmatch(a))
    ]
    is_title = labels[0] and not any(labels[1:])
    # Na and Nd are elements, as well as marks for a missing value.
    has_words = any(map(is_word, names)) or len({name for name in names if name.isalpha()}) > 1
    is_named = has_words and len(names) >= len(shape.numeric) / 2
    return is_named and not is_title and len(numbers) < len(names) / 2


def _merit(labels: list[str], above_data: list[Row], shape: Shape, spaced: bool) -> tuple[int, ...]:
    """Names are more distinct than a title or a row of groups, and shorter than questions.

    Little hangs on this: a column can be chosen by what any row of the header calls it.
    """
    line, cells = above_data[0]
    is_prose = any(" " in one or (len(labels) == 2 and _TITLED.fullmatch(one)) for one in labels)
    return (
        not any(starts_as_number(v) and not _YEAR.fullmatch(v) for v in shape.values(labels)),
        not _DETAIL.fullmatch(labels[0]) or len(labels) > 2,
        len(set(labels) - {""}),
        -sum(bool(_UNIT.fullmatch(label)) for label in labels),
        not any(map(is_number, labels)),
        above_data[-1][0] - line < len(above_data),  # no blank line sets it apart
        not is_prose,
        line if is_prose or spaced or is_comment(cells) else -line,  # a title may look like names
    )


def _is_subheading(row: Row, shape: Shape, hints: Hints) -> bool:
    """Units, questions or a rule, between the names and the data."""
    line, cells = row
    values = shape.values(cells)
    has_words = any(map(is_word, values)) and not is_comment(cells)
    is_free = line not in hints.keep and not any(map(starts_as_number, values))
    return is_free and (has_words or "---" in "".join(cells))


def _has_numbers_for_names(body: list[Row], shape: Shape) -> bool:
    """Years above columns that hold no years, or the 0, 1, 2 that pandas writes after its index."""
    if len(body) < 2:
        return False
    names, values = shape.values(body[0][1]), shape.values(body[1][1])
    numbers = [name for name in names if is_number(name)]
    if numbers and all(map(_YEAR.fullmatch, numbers)):
        are_close = all(abs(int(b) - int(a)) <= 10 for a, b in pairwise(numbers))
        return are_close and not any(map(_YEAR.fullmatch, values))
    return names[:1] == [""] and values[0] == "0" and _counts_up(names[1:], 0)


def _counts_up(cells: list[str], start: int) -> bool:
    return cells == [str(start + place) for place in range(len(cells))]


def _start_without_header(rows: list[Row], first: int, shape: Shape, hints: Hints) -> int:
    """Rows with gaps may come before the first full one. What is neither data nor title stops."""
    start = first
    while start and not is_comment(above := rows[start - 1][1]):
        if not any(cell and not is_word(cell) for cell in shape.values(above)):
            break
        start -= 1
    line, cells = rows[start]
    if hints.header == 0 or line in hints.keep:
        return line
    if start and not is_comment(above) and len(above) != shape.width and any(_tidy(above)[1:]):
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
    enough = len(below) >= 4 or _counts_up(cells, 0)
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
