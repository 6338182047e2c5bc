"""Rows from a text file: its encoding, its separator and its quotes."""

import csv
import io
import re
from functools import partial
from itertools import chain, islice

import numpy as np

from lnnlib.data.hints import Hints
from lnnlib.jobs import keep_freed_memory

from .cells import Row, is_number
from .limits import MAX_COLUMNS, MAX_LINE_LENGTH, MAX_LINES, check_limit

# More candidates would make short Western files come out in the wrong alphabet.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
SPACES = " "
HEAD, BATCH = 200_000, 2_000_000  # characters
_SPELLED_DATE = re.compile(r"\b\d\d? [A-Z][a-z]{2,8} \d{4}(?=,)")
_NO_TABLE = re.compile(r"\s*(\{\s*\"|\[\s*[\[{]|<(\?xml|!doctype|html|table)|%PDF|\{\\rtf)", re.I)
_NOT_TEXT = "the file is not a table, or is not text in {}; save it as CSV, or give --encoding"


class Text:
    """A file's `head`, and the `rest` of it in pieces. All hold whole lines."""

    def __init__(self, data: bytes, hints: Hints) -> None:
        keep_freed_memory()
        self.size, self.breaks = len(data), _count(data, b"\n") or _count(data, b"\r")
        check_limit(self.breaks, MAX_LINES, "lines")
        self._file = io.TextIOWrapper(io.BytesIO(data), hints.encoding or _encoding(data))
        self.head = self._take(HEAD, lines=(hints.header or 0) + 50)
        self.rest = iter(partial(self._take, BATCH), "")
        lines = _lines(self.head)
        if _NO_TABLE.match("".join(lines[:5])):
            raise ValueError("the file is JSON, markup or a document, not a table; save it as CSV")
        if "".join(lines[:5]).count("\0") > 2:
            raise ValueError(_NOT_TEXT.format(self._file.encoding))
        below = islice(enumerate(lines, 1), hints.header, None)
        sample = [line for number, line in below if number not in hints.skip and line.strip()]
        sample = sample[:: 1 + len(sample) // 50] or lines
        self.separator = _find_separator(sample)
        self.quotes_first_cell = sum(line.startswith('"') for line in sample) > len(sample) / 2

    def rows(self, piece: str, first: int) -> list[Row]:
        """A row for each line, from number `first`. One that continues the last has no cells."""
        rows: list[Row] = []
        unread = iter(_lines(piece))
        for line in unread:
            number = first + len(rows)
            try:
                cells = _split(line, self.separator)
                if not cells[-1].endswith("\n") or line.startswith("# "):
                    rows.append((number, cells))
                    continue
                # Strict, or a stray quote would swallow the rest of the file as one cell.
                rest = chain([line], unread, self._file)
                run = csv.reader(rest, delimiter=self.separator, skipinitialspace=True, strict=True)
                rows.append((number, [cell.replace("\n", " ") for cell in next(run)]))
            except csv.Error:
                raise ValueError(f'line {number}: a quote (") is not closed; remove it') from None
            rows += [(number + more, []) for more in range(1, run.line_num)]
        return rows

    def _take(self, size: int, lines: int = 0) -> str:
        """About `size` characters, but whole lines, and at least so many of them."""
        try:
            text = self._file.read(size) + self._file.readline(MAX_LINE_LENGTH + 1)
            last = len(text) - text.rfind("\n", 0, -1) - 2
            check_limit(last, MAX_LINE_LENGTH, "characters on one line, or more")
            text += "".join(islice(self._file, lines and max(0, lines - text.count("\n"))))
            return text.replace("\ufeff", "") + ("" if text[-1:] in "\n" else "\n")
        except UnicodeError:
            raise ValueError(_NOT_TEXT.format(self._file.encoding)) from None


def _count(data: bytes, byte: bytes) -> int:
    """Four times as quick as `data.count`."""
    parts = np.array_split(np.frombuffer(data, np.uint8), 1 + len(data) // BATCH)
    return sum(int(np.count_nonzero(part == ord(byte))) for part in parts)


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
