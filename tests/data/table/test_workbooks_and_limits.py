import bz2
import datetime
import gzip
import io
import lzma
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lnnlib
from lnnlib.data.table import MAX_BYTES, MAX_COLUMNS, read_table

DATA = [["x", "y"], [1.234, 1e-7], [2.345, -0.1]]
REPEATED = """<table:table><table:table-row table:number-rows-repeated="1000000">
<table:table-cell office:value="1" table:number-columns-repeated="1000"/>
</table:table-row></table:table>"""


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
        table.select("y", "x")


def test_a_percentage_is_the_same_from_text_and_from_a_workbook():
    book = openpyxl.Workbook()
    for row in ["x", "y"], [1, 0.071], [2, 0.29]:
        book.active.append(row)
        book.active.cell(book.active.max_row, 2).number_format = "0.0%"
    book.save(file := io.BytesIO())
    stored, written = (read_table(d).select("y") for d in (file.getvalue(), b"x,y\n1,7.1%\n2,29%"))
    assert stored.y.tolist() == written.y.tolist() == [0.071, 0.29]
    assert written.notes == ("In 'y', 1% is 0.01.",)


def parquet():
    days = pd.to_datetime(["1970-01-02", "1970-01-05", "1971-01-01"])
    frame = {"day": days, "wet": [True, False, True], "y": [1.234, None, 5], "who": list("abc")}
    return pd.DataFrame(frame, index=[7, 3, 9]).to_parquet()


TEXT = b"day,wet,y,who\n1970-01-02,TRUE,1.234,a\n1970-01-05,FALSE,,b\n1971-01-01,TRUE,5,c\n"
SAVED = Path(__file__).with_name("inputs")


@pytest.mark.parametrize(
    "make",
    [
        lambda: TEXT,
        lambda: gzip.compress(TEXT),
        lambda: bz2.compress(TEXT),
        lambda: lzma.compress(TEXT),
        lambda: with_part(with_part(b"", "a/t.csv", TEXT), "__MACOSX/a/._t.csv", "x"),
        lambda: with_part(with_part(b"", "t.csv", TEXT), "README.md", "About"),
        parquet,
        (SAVED / "days.xls").read_bytes,
        (SAVED / "days.ods").read_bytes,
    ],
)
def test_every_format_gives_the_same_days_truths_and_gaps(make):
    table = read_table(make())
    chosen = table.select("y", ["day", "wet"])
    assert (chosen.x.tolist(), chosen.y.tolist()) == ([[1, 1], [365, 1]], [1.234, 5])
    assert (chosen.dropped, table.features("y")) == (1, ("wet",))


def test_float32_in_parquet_keeps_its_precision():
    a, b = np.random.default_rng(0).normal(size=(2, 200)).astype("f4")
    frame = pd.DataFrame({"a": a, "b": b, "sum": a + b, "y": 3 * a + np.sin(9 * b)})
    chosen = read_table(frame.to_parquet()).select("y")
    assert chosen.x.dtype == np.float32
    assert abs(lnnlib.least_squares(chosen.x, chosen.y).slope).max() < 4
    mixed = read_table(frame.assign(count=np.arange(200) % 7).to_parquet()).select("y")
    assert lnnlib.least_squares(mixed.x, mixed.y).collinear == (0, 1, 2)
    assert type(mixed.x.mean()) is np.float64
    frame.loc[7, "b"] = np.float32(-99.99)
    with pytest.raises(ValueError, match="line 8, column 'b'.*--missing=-99.99 "):
        read_table(frame.to_parquet()).select("y")
    assert read_table(frame.to_parquet(), missing=-99.99).select("y").dropped == 1


def test_a_file_in_a_zip_is_chosen_like_a_sheet():
    data = with_part(with_part(b"", "d/a.csv", "a,y\n1,2\n"), "d/b.csv", "b,y\n1,2\n")
    assert [read_table(data, sheet=sheet).names[0] for sheet in (1, "b.csv")] == ["a", "b"]


def test_error_cells_are_missing():
    rows = [*DATA, [3, "#DIV/0!"], [4, "#N/A"]]
    assert read_table(workbook(data=rows)).select("y").dropped == 2


def test_the_only_sheet_with_numbers_is_read():
    assert read_table(workbook(about=[["Made in", 2020]], blank=[], data=DATA)).names == ("x", "y")


def test_several_sheets_of_numbers_need_a_choice():
    data = workbook(Old=DATA, New=[["a", "b"], [1, 2]])
    with pytest.raises(ValueError, match="--sheet: 1 'Old', 2 'New'"):
        read_table(data)
    assert [read_table(data, sheet=sheet).names for sheet in ("new", 2, "2")] == [("a", "b")] * 3
    with pytest.raises(ValueError, match="no sheet 'Newer'"):
        read_table(data, sheet="Newer")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: workbook(data=DATA)[:-100], "damaged"),
        (lambda: with_part(with_part(b"", "a.csv", "1,2"), "b.csv", "1,2"), "--sheet: 1 'a.csv'"),
        (lambda: with_part(with_part(b"", "[Content_Types].xml", ""), "w.xml", ""), "not a table"),
        (lambda: gzip.compress(b"1,2\n" * 50)[:-9], "damaged"),
        (lambda: gzip.compress(bytes(30_000_000)), "once unpacked"),
        (lambda: b"PAR1 and no more PAR1", "damaged"),
        (lambda: with_part(b"", "content.xml", REPEATED), "cells"),
        (lambda: workbook(blank=[]), "no table"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "damaged"),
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


@pytest.mark.parametrize(
    "options",
    [
        {"decimal": ";"},
        {"sheet": 1},
        {"header": -1},
        {"skip": "2-"},
        {"skip": 3},
        {"keep": "1-99999999999"},
        {"encoding": "klingon"},
        {"encoding": "utf-16"},
        {"dates": "dmy"},
    ],
)
def test_options_that_cannot_apply_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        read_table(b"1,2\n3,4\n", **options)
