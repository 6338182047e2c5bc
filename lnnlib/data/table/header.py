"""Which of the rows above the data name the columns, if any do."""

import re
from dataclasses import dataclass

from lnnlib.data.hints import Hints

from .cells import Row, is_number, is_word, starts_as_number
from .first_row import YEAR, counts_up, has_numbers_for_names, start_without_header
from .shape import Shape, is_comment
from .source import Stream

_UNIT = re.compile(
    r"[(\[].*[)\]]|[kcmµ]?[gms]|units?|usd|eur|gbp|deg.*|.{0,4}[/°%$€£²³].{0,4}|.* per .*|sq.{2,12}"
    r"|(kilo|centi|milli)?(met(re|er)|gram|lit(re|er)|second|watt|volt)s?|percent|celsius|feet|ft"
    r"|(minute|hour|day|week|month|year|dollar|euro|pound|mile|tonne|inche|thousand|million)s",
    re.I,
)
_DETAIL = re.compile(r".*:.*|source|title|author|notes?|exported.*|generated.*|created.*", re.I)
_TITLED = re.compile(r"[A-Z][a-z]+")


@dataclass(frozen=True)
class Header:
    labels: list[list[str]]  # for each column: its name, then what other rows call it
    lines: list[int]
    start: int  # the first line that may be data


def find_header(rows: list[Row], shape: Shape, stream: Stream, hints: Hints) -> Header:
    """`rows` are the first rows of the file, but for the blank and the skipped."""
    first = next(
        (i for i, (line, cells) in enumerate(rows) if _is_data(line, cells, shape, hints)),
        len(rows) - 1,
    )
    spaced, names_rows = stream.separator == " ", _names_its_rows(rows[first:], stream, hints)
    labelled = {i: _as_labels(rows[i][1], shape, spaced, names_rows) for i in range(first + 1)}
    fitting = {i: labels for i, labels in labelled.items() if labels}
    if hints.header is None:
        chosen = _best(rows[: first + 2], first, fitting, shape, spaced, hints)
    else:
        chosen = next((i for i in fitting if rows[i][0] == hints.header), None)
    if chosen is None and hints.header:
        raise ValueError(
            f"line {hints.header} does not name each of the table's {shape.width} columns;"
            " give another --header, or 0 and choose columns by position"
        )
    if chosen is None:
        return Header([[""]] * shape.width, [], start_without_header(rows, first, shape, hints))

    top = end = chosen
    while top - 1 in fitting and rows[top - 1][0] == rows[top][0] - 1 and not hints.header:
        if not any(fitting[top - 1][1:]) or any(map(is_number, shape.values(fitting[top - 1]))):
            break
        top -= 1
    while end + 1 < first and _is_subheading(rows[end + 1], shape, hints):
        end += 1
    others = [fitting[i] for i in range(top, end + 1) if i in fitting and i != chosen]
    lines = [line for line, _ in rows[top : end + 1]]
    labels = [list(column) for column in zip(fitting[chosen], *others, strict=True)]
    return Header(labels, lines, lines[-1] + 1)


def _best(
    rows: list[Row],
    first: int,
    fitting: dict[int, list[str]],
    shape: Shape,
    spaced: bool,
    hints: Hints,
) -> int | None:
    """Of the rows that fit the table, the one most like names. Row `first` looks like data."""
    named = [i for i in fitting if i < first and _could_be_names(fitting[i], rows[first][1], shape)]
    best = max(named, key=lambda i: _merit(fitting[i], rows[i:first], shape, spaced), default=None)
    if best is not None and len(set(fitting[best]) - {""}) >= len(shape.numeric):
        return best
    are_names = has_numbers_for_names(rows[first:], shape) and rows[first][0] not in hints.keep
    return first if are_names and first in fitting else best


def _is_data(line: int, cells: list[str], shape: Shape, hints: Hints) -> bool:
    if line <= (hints.header or 0) or (cells[0].split() or [""])[0] == "#":
        return False
    names = _tidy(shape.values(cells))
    years_among_words = any(map(is_word, names)) and all(
        YEAR.fullmatch(name) for name in names if starts_as_number(name)
    )
    return line in hints.keep or (shape.is_data(cells) and not years_among_words)


def _tidy(cells: list[str]) -> list[str]:
    """Also turns a workbook's 4005e-1 back into 400.5."""
    cells = [" ".join(cell.split()) for cell in cells]
    return [str(float(cell)) if re.fullmatch(r"\d+e-\d+", cell) else cell for cell in cells]


def _names_its_rows(body: list[Row], stream: Stream, hints: Hints) -> bool:
    """R and pandas write a name before each row, and no cell above those names."""
    keys = [cells[0].strip() for _, cells in body[:20]]
    counts = counts_up(keys, 0) or counts_up(keys, 1)
    named = stream.quotes_first_cell or all(map(is_word, keys))
    named |= bool(hints.header) and all(map(str.isdigit, keys))
    return len(set(keys)) == len(keys) and (named or (counts and stream.separator != ","))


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
    numbers = [a for a, b in pairs if is_number(a) and (YEAR.fullmatch(b) or not YEAR.fullmatch(a))]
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
        not any(starts_as_number(v) and not YEAR.fullmatch(v) for v in shape.values(labels)),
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
