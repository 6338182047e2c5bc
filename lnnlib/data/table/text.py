"""Rows from a text file: its encoding, its separator and its quotes."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain

import numpy as np

from lnnlib.data.hints import Hints

from .cells import TO_POINT_STYLE, Row, is_number
from .limits import MAX_COLUMNS, MAX_LINE_LENGTH, MAX_LINES, check_limit
from .source import Batch, Stream

# More candidates would make short Western files come out in the wrong alphabet.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
SPACES = " "
BATCH = 200_000  # characters
_SPELLED_DATE = re.compile(r"\b\d\d? [A-Z][a-z]{2,8} \d{4}(?=,)")
_NO_TABLE = re.compile(r"\s*(\{\s*\"|\[\s*[\[{]|<(\?xml|!doctype|html|table)|%PDF|\{\\rtf)", re.I)
_NOT_TEXT = "the file is not a table, or is not text in {}; save it as CSV, or give --encoding"


def text_stream(data: bytes, hints: Hints) -> Stream:
    check_limit(data.count(b"\n") or data.count(b"\r"), MAX_LINES, "lines")
    encoding = hints.encoding or _encoding(data)
    file = io.TextIOWrapper(io.BytesIO(data), encoding)
    lines = [line.removeprefix("\ufeff") for line in _more_lines(file, (hints.header or 0) + 50)]
    if _NO_TABLE.match("".join(lines[:5])):
        raise ValueError("the file is JSON, markup or a document, not a table; save it as CSV")
    if "".join(lines[:5]).count("\0") > 2:
        raise ValueError(_NOT_TEXT.format(encoding))
    wanted = (pair for pair in enumerate(lines, 1) if pair[0] > (hints.header or 0))
    sample = [line for number, line in wanted if number not in hints.skip and line.strip()]
    sample = sample[:: 1 + len(sample) // 50] or lines
    separator = _find_separator(sample)
    quoted = sum(line.startswith('"') for line in sample) > len(sample) / 2
    return Stream(_batches(lines, file, separator), separator, quoted)


def _encoding(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # A table is not prose, so nothing is sampled for sense: a byte-order mark decides, or else
    # the first encoding in which the whole file is valid.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise ValueError(_NOT_TEXT.format("a known encoding"))
    return match.encoding


def _more_lines(file: io.TextIOWrapper, at_least: int = 1) -> list[str]:
    lines: list[str] = []
    try:
        while len(lines) < at_least and (more := file.readlines(BATCH)):
            check_limit(len(more[-1]), MAX_LINE_LENGTH, "characters on one line")
            lines += more
    except UnicodeError:
        raise ValueError(_NOT_TEXT.format(file.encoding)) from None
    return lines


def _find_separator(lines: list[str]) -> str:
    """The separator that sets the most digits free as numbers."""
    freed = {sep: [_digits_freed(line, sep) for line in lines] for sep in "\t;|," + SPACES}
    best = max(freed, key=lambda sep: sum(freed[sep]))
    # Commas and spaces also occur inside numbers and dates, so the others need less proof.
    for sep in "\t;|":
        on_most_lines = sum(map(bool, freed[sep])) > sum(map(bool, freed[best])) / 2
        if on_most_lines and sum(freed[sep]) > sum(freed[best]) / 5:
            return sep
    return best


def _digits_freed(line: str, separator: str) -> int:
    try:
        cells = _split(_SPELLED_DATE.sub("date", line), separator)[:MAX_COLUMNS]
    except csv.Error:
        return 0
    if len(cells) < 2 or line.startswith("# "):
        return 0
    numbers = [cell for cell in cells if is_number(cell)]
    if separator == SPACES and any(re.search(r"\d,|,\d", c) for c in set(cells) - set(numbers)):
        return 0
    return len(re.sub(r"\D", "", "".join(numbers)))


def _split(line: str, separator: str) -> list[str]:
    """The cells on a line. If a quote is left open, the last one ends with a line break."""
    if '"' not in line and separator != SPACES:
        return line.rstrip("\n\x1a").split(separator)
    if '"' not in line and line.isascii():  # any other space may be grouping thousands
        return line.rstrip("\x1a").split() or [""]
    if separator == SPACES:
        line = line.replace("\t", " ").strip() + "\n"
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True)) or [""]


def _batches(lines: list[str], file: io.TextIOWrapper, separator: str) -> Iterator[Batch]:
    first = 1
    while lines:
        rows = partial(_rows, first, lines, file, separator)
        yield Batch(first, rows, partial(_numbers, lines, separator))
        first += len(lines)
        lines = _more_lines(file)


def _rows(first: int, lines: list[str], file: io.TextIOWrapper, separator: str) -> list[Row]:
    """A quoted cell may run past the end of `lines`, which then grows to hold it."""
    rows: list[Row] = []
    unread = iter(lines)
    beyond = (lines.append(line) or line for line in file)  # type: ignore[func-returns-value]
    for line in unread:
        number = first + len(rows)
        try:
            cells = _split(line, separator)
            if not cells[-1].endswith("\n") or line.startswith("# "):
                rows.append((number, cells))
                continue
            # Strict, or a stray quote would swallow the rest of the file as one cell.
            rest = chain([line], unread, beyond)
            reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
            rows.append((number, [cell.replace("\n", " ") for cell in next(reader)]))
        except csv.Error:
            raise ValueError(f'line {number}: a quote (") is not closed; remove it') from None
        rows += [(number + more, []) for more in range(1, reader.line_num)]
    return rows


def _numbers(lines: list[str], separator: str, mark: str) -> np.ndarray | None:
    """The quick way, for lines of bare numbers and the commonest gaps."""
    if mark == separator or not lines[0].strip():
        return None
    for attempt in _attempts(lines, separator, mark):
        try:
            table = np.loadtxt(attempt, delimiter=separator.strip(" ") or None, comments=None)
        except ValueError:
            continue
        is_whole = table.ndim == 2 and len(table) == len(lines)  # loadtxt skips blank lines
        return table if is_whole and not np.isnan(table).all(axis=1).any() else None
    return None


def _attempts(lines: list[str], separator: str, mark: str) -> Iterator[list[str]]:
    if mark == ".":
        yield lines
    text = "".join(lines).removesuffix("\n").translate(TO_POINT_STYLE[mark])
    if separator == SPACES or not re.search("[b-df-mo-zB-DF-MO-Z]", lines[0]):
        text = separator + text.replace("\n", f"{separator}\n{separator}") + separator
        for gap in ["NA", "?"] + [""] * (separator != SPACES):
            while (written := separator + gap + separator) in text:  # neighbours share a separator
                text = text.replace(written, f"{separator}nan{separator}")
        yield text[1:-1].split(f"{separator}\n{separator}")
