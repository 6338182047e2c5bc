"""Which of the rows above the data name the columns, if any do."""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile

from lnnlib.data.hints import Hints

from .cells import Row, counts_up, is_number, is_word, starts_as_number
from .first_row import start_without_header
from .shape import Shape, is_comment

_YEAR = re.compile(r"(18|19|20)\d\d").fullmatch
_UNIT = re.compile(
    r"[(\[].*[)\]]|[kcmµ]?[gms]|units?|usd|eur|gbp|deg.*|.{0,4}[/°%$€£²³].{0,4}|.* per .*|sq.{2,12}"
    r"|(kilo|centi|milli)?(met(re|er)|gram|lit(re|er)|second|watt|volt)s?|percent|celsius|feet|ft"
    r"|(minute|hour|day|week|month|year|dollar|euro|pound|mile|tonne|inche|thousand|million)s",
    re.I,
)
_DETAIL = re.compile(r".*:.*|source|title|author|notes?|(export|generat|creat)ed.*", re.I)


@dataclass(frozen=True)
class Header:
    labels: list[list[str]]  # for each column: its name, then what other rows call it
    lines: list[int]
    start: int  # the first line that may be data


def find_header(rows: list[Row], shape: Shape, hints: Hints, quoted: bool) -> Header:
    """From the file's first rows, but for the blank and the skipped. Most may begin `quoted`."""
    first = next((i for i, row in enumerate(rows) if _is_data(row, shape, hints)), len(rows) - 1)
    has_keys = _has_keys(rows[first:], shape, hints, quoted)
    labelled = {line: _as_labels(cells, shape, has_keys) for line, cells in rows[: first + 1]}
    fitting = {line: labels for line, labels in labelled.items() if labels}
    merits = {
        line: _merit(fitting[line], rows[at : max(first, at + 1)], shape)
        for at, (line, _) in enumerate(rows[:-1][: first + 1])
        if line in fitting and _could_be_names(fitting[line], rows[max(first, at + 1)][1], shape)
        if at < first or line not in hints.keep
    }
    chosen = (
        max(merits, key=merits.__getitem__, default=0) if hints.header is None else hints.header
    )
    if not chosen:
        return Header([[""]] * shape.width, [], start_without_header(rows, first, shape, hints))
    if chosen not in fitting:
        raise ValueError(
            f"line {chosen} does not name each of the table's {shape.width} columns;"
            " give another --header, or 0 and choose columns by position"
        )
    lines = [chosen]
    while not hints.header and _is_groups(fitting.get(lines[0] - 1, []), shape):
        lines.insert(0, lines[0] - 1)
    below = (row for row in rows[:first] if row[0] > chosen)
    lines += (line for line, _ in takewhile(lambda row: _is_subheading(row[1], shape), below))
    others = [fitting[line] for line in lines if line in fitting and line != chosen]
    return Header(list(map(list, zip(fitting[chosen], *others, strict=True))), lines, lines[-1] + 1)


def _is_data(row: Row, shape: Shape, hints: Hints) -> bool:
    line, cells = row
    if line <= (hints.header or 0) or cells[0].split()[:1] == ["#"]:
        return False
    values = shape.values(cells)
    return line in hints.keep or (
        shape.is_data(cells) and not (any(map(is_word, values)) and _only_years(values))
    )


def _only_years(cells: list[str]) -> bool:
    """Whether no other numbers are among them."""
    return all(map(_YEAR, filter(starts_as_number, cells)))


def _has_keys(data: list[Row], shape: Shape, hints: Hints, quoted: bool) -> bool:
    """R and pandas write a key before each row, and no cell above those keys."""
    keys = [cells[0].strip() for _, cells in data[:20]]
    counts = (counts_up(keys, 0) or counts_up(keys, 1)) and shape.separator != ","
    is_told = bool(hints.header) and all(map(str.isdigit, keys))
    return len(set(keys)) == len(keys) and (quoted or counts or is_told or all(map(is_word, keys)))


def _as_labels(cells: list[str], shape: Shape, has_keys: bool) -> list[str] | None:
    """One label a column, if the row has that many."""
    cells = [" ".join(cell.split()) for cell in cells]
    cells = [str(float(c)) if re.fullmatch(r"\d+e-\d+", c) else c for c in cells]  # a workbook's
    if shape.separator == " " and (cells[0] in ("#", "//", "%") or cells[0].endswith(":")):
        cells = cells[1:]  # np.savetxt writes "# x y". Counting the # would shift the names.
    elif has_keys and len(cells) == shape.width - 1 > 1:
        cells = ["", *cells]
    if len(cells) < shape.filled or any(cells[shape.width :]):
        return None
    return [re.sub(r"^#+ ?(?=\w)", "", cells[0]), *cells[1:], *[""] * shape.width][: shape.width]


def _could_be_names(labels: list[str], data: list[str], shape: Shape) -> bool:
    """Words, or years above `data` that are none, or the 0, 1, 2 that pandas writes."""
    values, data = shape.values(labels), shape.values(data)
    names, numbers = list(filter(None, values)), list(filter(is_number, values))
    years = [int(a) for a, b in zip(values, data, strict=True) if _YEAR(a) and not _YEAR(b)]
    if len(names) < len(values) / 2 or not any(labels[1:]):  # a title
        return False
    # Na and Nd are elements, as well as marks for a missing value.
    if any(map(is_word, names)) or len(set(filter(str.isalpha, names))) > 1:
        return len(numbers) - len(years) < len(names) / 2
    if len(years) == len(numbers) > len(values) / 2:
        return all(abs(b - a) <= 10 for a, b in pairwise(years))
    return not values[0] and data[0] == "0" and counts_up(values[1:], 0)


def _merit(labels: list[str], onwards: list[Row], shape: Shape) -> tuple[int, ...]:
    """Names are more distinct than a title or a row of groups, and shorter than questions.

    `onwards` are the rows from this one to the data. Little hangs on the choice, because a column
    can be chosen by what any row of the header calls it.
    """
    (line, cells), values, distinct = onwards[0], shape.values(labels), len(set(labels) - {""})
    is_pair = len(labels) == 2  # such as Station, Oxford
    is_prose = any(" " in one or (is_pair and re.fullmatch("[A-Z][a-z]+", one)) for one in labels)
    may_be_title = is_prose or is_comment(cells) or shape.separator == " "
    return (
        _only_years(list(filter(is_number, values))),
        any(value and not is_number(value) for value in values) and distinct >= len(values),
        not (is_pair and _DETAIL.fullmatch(labels[0])),
        distinct,
        -sum(bool(_UNIT.fullmatch(label)) for label in labels),
        onwards[-1][0] - line < len(onwards),  # no blank line sets it apart
        not is_prose,
        line if may_be_title else -line,
    )


def _is_groups(labels: list[str], shape: Shape) -> bool:
    """Words over several columns, just above the names."""
    return any(labels[1:]) and not any(map(is_number, shape.values(labels)))


def _is_subheading(cells: list[str], shape: Shape) -> bool:
    """Units, questions or a rule, between the names and the data."""
    values = shape.values(cells)
    has_words = any(map(is_word, values)) and not is_comment(cells)
    return (has_words or "---" in "".join(cells)) and not any(map(starts_as_number, values))
