"""Rows from a text file: its encoding, its separator and its quotes."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from lnnlib.data.hints import Hints

from .cells import Row, is_number
from .limits import MAX_COLUMNS, MAX_LINE_LENGTH, MAX_LINES, check_limit
from .quick import bare_numbers
from .source import Batch, Stream

# More candidates would make short Western files come out in the wrong alphabet.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
SPACES = " "
HEAD, BATCH = 200_000, 2_000_000  # characters
_SPELLED_DATE = re.compile(r"\b\d\d? [A-Z][a-z]{2,8} \d{4}(?=,)")
_NO_TABLE = re.compile(r"\s*(\{\s*\"|\[\s*[\[{]|<(\?xml|!doctype|html|table)|%PDF|\{\\rtf)", re.I)
_NOT_TEXT = "the file is not a table, or is not text in {}; save it as CSV, or give --encoding"


def text_stream(data: bytes, hints: Hints) -> Stream:
    breaks = data.count(b"\n") or data.count(b"\r")
    check_limit(breaks, MAX_LINES, "lines")
    encoding = hints.encoding or _encoding(data)
    file = io.TextIOWrapper(io.BytesIO(data), encoding)
    head = _more(file, HEAD, lines=(hints.header or 0) + 50)
    lines = _lines(head)
    if _NO_TABLE.match("".join(lines[:5])):
        raise ValueError("the file is JSON, markup or a document, not a table; save it as CSV")
    if "".join(lines[:5]).count("\0") > 2:
        raise ValueError(_NOT_TEXT.format(encoding))
    wanted = (pair for pair in enumerate(lines, 1) if pair[0] > (hints.header or 0))
    sample = [line for number, line in wanted if number not in hints.skip and line.strip()]
    sample = sample[:: 1 + len(sample) // 50] or lines
    separator = _find_separator(sample)
    quoted = sum(line.startswith('"') for line in sample) > len(sample) / 2
    return Stream(_batches(head, file, separator), separator, quoted, (breaks + 1, len(data)))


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


def _more(file: io.TextIOWrapper, size: int, lines: int = 0) -> str:
    """About `size` characters, but whole lines, and at least so many of them."""
    try:
        text = file.read(size) + file.readline(MAX_LINE_LENGTH + 1)
        last = len(text) - text.rfind("\n", 0, -1) - 2
        check_limit(last, MAX_LINE_LENGTH, "characters on one line, or more")
        text += "".join(islice(file, lines and max(0, lines - text.count("\n"))))
        return text.replace("\ufeff", "")
    except UnicodeError:
        raise ValueError(_NOT_TEXT.format(file.encoding)) from None


def _lines(text: str) -> list[str]:
    return io.StringIO(text).readlines()  # `splitlines` would also break at a form feed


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


def _batches(text: str, file: io.TextIOWrapper, separator: str) -> Iterator[Batch]:
    while text:
        yield Batch(partial(_rows, text, file, separator), partial(bare_numbers, text, separator))
        text = _more(file, BATCH)


def _rows(text: str, file: io.TextIOWrapper, separator: str, first: int) -> list[Row]:
    """A quoted cell may run on past the end of `text`, into the file."""
    rows: list[Row] = []
    unread = iter(_lines(text))
    for line in unread:
        number = first + len(rows)
        try:
            cells = _split(line, separator)
            if not cells[-1].endswith("\n") or line.startswith("# "):
                rows.append((number, cells))
                continue
            # Strict, or a stray quote would swallow the rest of the file as one cell.
            rest = chain([line], unread, file)
            reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
            rows.append((number, [cell.replace("\n", " ") for cell in next(reader)]))
        except csv.Error:
            raise ValueError(f'line {number}: a quote (") is not closed; remove it') from None
        rows += [(number + more, []) for more in range(1, reader.line_num)]
    return rows
