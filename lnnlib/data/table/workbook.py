"""Lines from an .xlsx workbook: its size, the sheet to read, and its cells as text."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import IO, TYPE_CHECKING

from .cells import Line, is_number
from .limits import MAX_PACKING_RATIO, MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, check_limit
from .names import find, listing

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Z]{1,9})(\d{1,9})["'][^<>]*(?<!/)>""")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, OSError)


def workbook_lines(data: bytes, sheet: str | int | None) -> Iterator[Line]:
    """The rows that are not empty, of the sheet asked for or of the only one with numbers."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = book.sheet_names
        wanted = names if sheet is None else [names[find(sheet, names, names, "sheet")]]
        # New versions warn about an argument for merged cells that older ones do not take.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            sheets = [found for found in map(book.get_sheet_by_name, wanted) if _has_numbers(found)]
    except (CalamineError, *_DAMAGE):
        raise ValueError("the file is a zip archive or a damaged .xlsx; save it as CSV") from None
    if len(sheets) > 1:
        raise ValueError(f"several sheets hold numbers; choose a sheet: {listing(names)}")
    return _lines(sheets[0]) if sheets else iter([])


def _check_size(data: bytes) -> None:
    """Refuse a small file that would fill the memory once it is opened."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        archive.getinfo("xl/workbook.xml")  # a KeyError for any other kind of zip
        unpacked = sum(part.file_size for part in archive.infolist())
        limit = min(MAX_UNPACKED_BYTES, MAX_PACKING_RATIO * max(len(data), 100_000))
        check_limit(unpacked, limit, "bytes once unpacked")
        # Reading each part to its end also catches one that lies about its size.
        cells = sum(_cells_spanned(archive.open(part)) for part in archive.infolist())
        check_limit(cells, MAX_SHEET_CELLS, "cells, counting the empty ones up to the furthest")


def _cells_spanned(part: IO[bytes]) -> int:
    """Calamine holds a sheet as a full rectangle, so one distant cell can cost gigabytes."""
    height = width = 0
    while xml := part.read(1_000_000) + part.readline(1_000):
        if places := _FILLED_CELL.findall(xml):
            letters, rows = zip(*places, strict=True)
            height = max(height, *map(int, set(rows)))
            width = max(width, *map(_column_number, set(letters)))
    return height * width


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _has_numbers(sheet: "CalamineSheet") -> bool:
    rows = (line.split("\t") for _, line in islice(_lines(sheet), 500))
    return any(sum(map(is_number, cells)) >= 2 for cells in rows)


def _lines(sheet: "CalamineSheet") -> Iterator[Line]:
    for number, values in enumerate(sheet.iter_rows() if sheet.height else [], start=1):
        cells = [_as_text(value) for value in values]
        if any(cells):
            yield number, "\t".join(cells)


def _as_text(value: object) -> str:
    if not isinstance(value, float):
        return " ".join(str(value).split())
    if value.is_integer():
        return str(int(value))
    # A stored number has no decimal mark to doubt, so 1.234 is written as 1234e-3.
    digits, _, exponent = repr(value).partition("e")
    whole, _, fraction = digits.partition(".")
    return f"{whole}{fraction}e{int(exponent or 0) - len(fraction)}"
