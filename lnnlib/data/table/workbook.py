"""Rows from an .xlsx, .xls or .ods workbook: its size, the sheet to read, and its cells."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import IO, TYPE_CHECKING
from xml.parsers import expat

from .cells import Row, is_number
from .dates import looks_like_date
from .limits import MAX_PACKING_RATIO, MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, check_limit
from .names import Wanted, find, listing
from .source import ZIP, as_damage

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Z]{1,9})(\d{1,9})["'][^<>]*(?<!/)>""")


def workbook_rows(data: bytes, sheet: Wanted | None, header: int) -> Iterator[list[Row]]:
    """The sheet asked for, or the only one with numbers, in batches that reach below `header`."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    if data.startswith(ZIP):
        _check_size(data)
    with as_damage():
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = book.sheet_names
    wanted = names if sheet is None else [names[find(sheet, names, [], "sheet")]]
    # New versions warn about an argument for merged cells that older ones do not take.
    with as_damage(), warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        sheets = [found for found in map(book.get_sheet_by_name, wanted) if _has_numbers(found)]
    visible = [one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
    sheets = [found for found in sheets if found.name in visible] or sheets
    if len(sheets) > 1:
        raise ValueError(f"several sheets hold numbers; choose one with --sheet: {listing(names)}")
    for found in sheets:
        rows, size = enumerate(_rows(found), 1), max(header, *found.start or ()) + 1_000
        while batch := list(islice(rows, size)):
            yield batch


def _check_size(data: bytes) -> None:
    """Refuse a small file that would fill the memory once it is opened."""
    with as_damage():
        archive = zipfile.ZipFile(io.BytesIO(data))
    limit = min(MAX_UNPACKED_BYTES, MAX_PACKING_RATIO * max(len(data), 100_000))
    check_limit(sum(part.file_size for part in archive.infolist()), limit, "bytes once unpacked")
    with as_damage():  # reading each part to its end also catches one that lies about its size
        cells = sum(_cells_spanned(archive.open(part)) for part in archive.infolist())
        if "content.xml" in archive.namelist():
            cells += _cells_repeated(archive.open("content.xml"))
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


def _cells_repeated(part: IO[bytes]) -> int:
    """The same for .ods, which gives no addresses but says how often a row or a cell repeats."""
    row = column = height = width = 0

    def count(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, height, width
        if tag == "table:table":
            row = 0
        elif tag == "table:table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag.endswith("table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if any(name.startswith("office:") or "formula" in name for name in attributes):
                height, width = max(height, row), max(width, column)

    parser = expat.ParserCreate()
    parser.StartElementHandler = count
    parser.ParseFile(part)
    return height * width


def _has_numbers(sheet: "CalamineSheet") -> bool:
    rows = islice(filter(any, _rows(sheet)), 500)
    counts = ((sum(map(is_number, row)), sum(map(looks_like_date, row))) for row in rows)
    return sum(2 if n >= 2 else n == 1 and dates > 0 for n, dates in counts) >= 2


def _rows(sheet: "CalamineSheet") -> Iterator[list[str]]:
    for values in sheet.iter_rows() if sheet.height else []:
        yield [_as_text(value) for value in values] or [""]


def _as_text(value: object) -> str:
    if not isinstance(value, float):
        return " ".join(str(value).split())
    if value.is_integer():
        return str(int(value))
    # A stored number has no decimal mark to doubt, so 1.234 is written as 1234e-3.
    digits, _, exponent = repr(value).partition("e")
    whole, _, fraction = digits.partition(".")
    return f"{whole}{fraction}e{int(exponent or 0) - len(fraction)}"
