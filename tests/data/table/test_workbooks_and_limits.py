import datetime
import io
import zipfile

import openpyxl
import pytest

from lnnlib.data.table import MAX_BYTES, MAX_COLUMNS, read_table

DATA = [["x", "y"], [1.234, 1e-7], [2.345, -0.1]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def with_part(data, name, content):
    file = io.BytesIO(data)
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def test_stored_numbers_are_exact_whatever_the_decimal_mark(tmp_path):
    (path := tmp_path / "misnamed.csv").write_bytes(workbook(data=DATA))
    chosen = read_table(path, decimal=",").select("y")
    assert (chosen.x.tolist(), chosen.y.tolist()) == ([[1.234], [2.345]], [1e-7, -0.1])


def test_places_are_the_rows_of_the_sheet():
    day = datetime.date(2020, 1, 2)
    rows = [[], [], [None, "day", "x", "y"], [None, day, 1, "2,5"], [], [None, day, "oops", 4]]
    table = read_table(workbook(data=rows))
    assert (table.names, table.numeric) == (("day", "x", "y"), ("x", "y"))
    with pytest.raises(ValueError, match="line 6, column 'x': 'oops'"):
        table.select("y")


def test_the_only_sheet_with_numbers_is_read():
    assert read_table(workbook(about=[["Made in", 2020]], blank=[], data=DATA)).names == ("x", "y")


def test_several_sheets_of_numbers_need_a_choice():
    data = workbook(Old=DATA, New=[["a", "b"], [1, 2]])
    with pytest.raises(ValueError, match="choose a sheet: 1 'Old', 2 'New'"):
        read_table(data)
    assert [read_table(data, sheet=sheet).names for sheet in ("new", 2, "2")] == [("a", "b")] * 3
    with pytest.raises(ValueError, match="no sheet 'Newer'"):
        read_table(data, sheet="Newer")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: workbook(data=DATA)[:-100], "damaged"),
        (lambda: with_part(b"", "table.csv", "1,2"), "zip archive"),
        (lambda: workbook(blank=[]), "no table"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old .xls"),
        (lambda: bytes(range(256)), "not text"),
        (lambda: with_part(workbook(data=DATA), "big.xml", bytes(30_000_000)), "once unpacked"),
        (lambda: workbook(data=[*DATA, *[[]] * 5_000, {"XFD": 1}]), "cells"),
        (lambda: b"1," * MAX_COLUMNS + b"1", "2,001 columns"),
        (lambda: b"1" * 2_000_000, "characters on one line"),
        (lambda: b"\n" * 10_000_001, "lines"),
    ],
)
def test_files_that_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        read_table(make())


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ValueError, match="limit of 500 MB"):
        read_table(path)


@pytest.mark.parametrize("options", [{"decimal": ";"}, {"sheet": 1}])
def test_options_that_cannot_apply_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        read_table(b"1,2\n3,4\n", **options)
