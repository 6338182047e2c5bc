"""Lines from a text file: its encoding, its separator and its quotes."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain

from .cells import Line, is_number
from .limits import MAX_COLUMNS, MAX_LINE_LENGTH, MAX_LINES, check_limit

# More candidates would make short Western files come out in the wrong alphabet.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
SPACES = " "  # as a separator, any run of spaces and tabs


def text_lines(data: bytes) -> tuple[Iterator[Line], str]:
    """The lines that are not empty, and the separator that the file uses."""
    check_limit(data.count(b"\n") or data.count(b"\r"), MAX_LINES, "lines")
    file = _open_text(data)
    separator = _find_separator(file.read(200_000).split("\n")[:500])
    file.seek(0)
    return _with_tabs(enumerate(file, start=1), separator), separator


def _open_text(data: bytes) -> io.TextIOWrapper:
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
        raise ValueError("the file is not text in a known encoding; save it as UTF-8 CSV or .xlsx")
    return io.TextIOWrapper(io.BytesIO(data), match.encoding)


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
        cells = _split(line, separator)[:MAX_COLUMNS]
    except csv.Error:
        return 0
    numbers = {cell for cell in cells if is_number(cell)}
    has_comma_fields = any(re.search(r"\d,|,\d", cell) for cell in set(cells) - numbers)
    if len(cells) < 2 or line.startswith("# ") or (separator == SPACES and has_comma_fields):
        return 0
    return sum(character.isdigit() for cell in cells if cell in numbers for character in cell)


def _split(line: str, separator: str) -> list[str]:
    """The cells on a line. If a quote is left open, the last one ends with a line break."""
    if separator == SPACES:
        line = line.replace("\t", " ").strip() + "\n"
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _with_tabs(lines: Iterator[Line], separator: str) -> Iterator[Line]:
    padding = separator + ' \t\n"\xa0\x1a'
    for number, line in lines:
        check_limit(len(line), MAX_LINE_LENGTH, "characters on one line")
        line = line.removeprefix("\ufeff")
        if not line.strip(padding):
            continue
        # Plain lines skip `csv`, which is several times slower.
        if separator == SPACES and '"' not in line and line.isascii():
            yield number, "\t".join(line.split())
        elif separator != SPACES and '"' not in line and (separator == "\t" or "\t" not in line):
            yield number, line.rstrip("\n").replace(separator, "\t")
        else:
            yield number, _unquote((number, line), lines, separator)


def _unquote(first: Line, rest: Iterator[Line], separator: str) -> str:
    number, line = first
    try:
        cells = _split(line, separator)
        if cells[-1].endswith("\n"):
            # Strict, or a stray quote would swallow the rest of the file as one cell.
            lines = chain([line], (more for _, more in rest))
            cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise ValueError(f'line {number}: a quote (") is not closed; remove it') from None
    return "\t".join([cell.replace("\t", " ") for cell in cells]).replace("\n", " ")
