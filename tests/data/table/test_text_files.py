import json
import sys

import numpy as np
import pytest

from lnnlib.data.table import read_table


def rows(text, y=2, x=(1,), **options):
    chosen = read_table(text.encode(), **options).select(y, x)
    return np.column_stack([chosen.x, chosen.y]).tolist()


@pytest.mark.parametrize(
    "name", ["auto-mpg.data", "winequality-red.csv", "Concrete_Data.csv", "GLB.Ts+dSST.csv"]
)
def test_public_tables_give_their_lines(public_files, name):
    folder = public_files / "data" / "tables"
    expected = json.loads((folder / "expected.json").read_text())[name]
    chosen = read_table(folder / name).select(expected["y"], [expected["x"]])
    assert len(chosen.y) == expected["rows"]
    line = np.polyfit(chosen.x[:, 0], chosen.y, 1)
    assert line == pytest.approx([expected["slope"], expected["intercept"]], rel=1e-9)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2.5\n3,4.5\n",
        "x,y\r1,2.5\r3,4.5",
        "x;y\r\n1;2,5\r\n3;4,5\r\n",
        'x,y\n1,"2,5"\n3,"4,5"\n',
        "x\ty\n1\t2.5\n3\t4.5\n",
        "  x   y\n  1 2,5\n  3\t4,5\n",
        " x , y \n 1 , 2.5\n3, 4.5\n",
        '"x","y"\n"1","2.5"\n"",""\n"3","4.5"\n',
        "| x | y |\n|---|---|\n| 1 | 2.5 |\n| 3 | 4.5 |\n",
        "# x y\n1 2.5\n3 4.5\n",
        "#x,y\n#\n1,2.5\n# moved the probe, twice\n3,4.5\n",
        "x,y\n1,2.5\nx,y\n3,4.5\n",
        "x,y\nHours slept,Mood today\n1,2.5\n3,4.5\n",
        "x,y\n1/s,10^3 t\n1,2.5\n3,4.5\n",
        "x,y\n1,2.5\nSecond day,\n3,4.5,,\n",
        " x | y\n---+---\n 1 | 2.5\n 3 | 4.5\n(2 rows)\n",
        "Data:  x  y\n  1 2.5\n  3 4.5\n",
        "x;y\n1;2,5\n3;4,5\nQuelle: Zensus 2022;\n",
        "# wind speed\n# x y\n1 2.5\n3 4.5\n",
        "sep=;\nx;y\n1;2.5\n3;4.5\n",
        "Sales, by year\nx,y\n1,2.5\n3,4.5\n",
        "Source,NASA\nRows,2\n\nx,y\n1,2.5\n3,4.5\n",
        "x,y\nm,kg\n1,2.5\n3,4.5\n",
        "x,y,\n1,2.5\n3,4.5\n",
        ",,,\n,Title,,\n,x,y,\n,1,2.5,\n,,,\n,3,4.5,\n,A note,,\n",
        "x,y\n1,2.5\n3,4.5\nTotal,7\nSource: a survey, of two\n",
        "Measured in 2020\nx y\n1 2.5\n3 4.5\n\nSource: census of 2020\n",
    ],
)
def test_ways_of_saving_one_table(text):
    assert read_table(text.encode()).names == ("x", "y")
    assert rows(text) == [[1, 2.5], [3, 4.5]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("names", [("é", "Prix €"), ("m²", "°C"), ("Größe", "£")])
def test_encodings(encoding, names):
    table = read_table((";".join(names) + "\n1;2,5 €\n3;4 €\n").encode(encoding))
    assert table.names == names
    assert table.select(2).y.tolist() == [2.5, 4]


@pytest.mark.parametrize(
    "title", ["", "A title\n", "A title,\n", "# made by hand, in 2020, twice\n"]
)
def test_no_header(title):
    table = read_table(f"{title}1,?\n0,1\n3,4\n".encode())
    chosen = table.select("column 2")
    assert (chosen.x_names, chosen.y.tolist(), chosen.dropped) == (("column 1",), [1, 4], 1)


@pytest.mark.parametrize("names", [("Na", "Nd"), ("dose 1", "dose 2"), ("Floor area", "Price")])
def test_names_below_a_detail_of_the_export(names):
    assert read_table(f"Station,Oxford\n{','.join(names)}\n1,2\n3,5\n".encode()).names == names


def test_a_cell_that_starts_with_a_hash_is_not_a_comment():
    assert rows("rank,x,y\n#1,1,2\n#2,3,5\n", "y", ["x"]) == [[1, 2], [3, 5]]


@pytest.mark.parametrize("name", ["Norris", "Longley", "Wampler1"])
def test_the_data_are_found_below_a_report(public_files, name):
    path = public_files / "data" / "nist" / f"{name}.dat"
    chosen = read_table(path).select("y")
    assert np.c_[chosen.y, chosen.x].tolist() == np.loadtxt(path, skiprows=60).tolist()


def test_numbers_as_names():
    assert read_table(b"land,2019,2020\nA,1,2\nB,3,4\n").select("2020").y.tolist() == [2, 4]
    table = read_table(b",0,1\n0,5,6\n1,7,8\n")
    assert table.names == ("column 1", "0", "1 (column 3)")
    with pytest.raises(ValueError, match="could be 'column 1' or '1 .column 3.'"):
        table.select("1")


def test_quoted_text_may_hold_anything_and_lines_still_count():
    text = 'x,y,note\n1,2,"a,\tb\nc"\n3,4,5" nail\n5,oops,d\n6,7,e\n'
    with pytest.raises(ValueError, match="line 5, column 'y': 'oops'"):
        rows(text)
    assert rows(text.replace("oops", "")) == [[1, 2], [3, 4], [6, 7]]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("$1,234.50", 1234.5),
        ("-$5", -5),
        ("($1,234.5)", -1234.5),
        ("1.234,5 €", 1234.5),
        ("1\u202f234,5", 1234.5),
        ("CHF 1'234.50", 1234.5),
        ("12,34,567", 1234567),
        ("1.234.567", 1234567),
        ("0,125", 0.125),
        ("−.5", -0.5),
        ("5-", -5),
        ("3504.", 3504),
        ("1,5E+03", 1500),
        ("12.5%", 0.125),
        ("7,1 %", 0.071),
    ],
)
def test_ways_of_writing_a_number(cell, value):
    assert rows(f"x;y\n1;{cell}\n2;{cell}\n") == [[1, value], [2, value]]


@pytest.mark.parametrize("cell", ["1_0", "inf", "1e999", "1,2,3", "1€50", "--5", "<0.1", "2,5"])
def test_what_is_not_a_number(cell):
    with pytest.raises(ValueError, match=f"line 2, column 'y': '{cell}' is not a number"):
        rows(f"x;y\n1;{cell}\n2;0.5\n3;1.5\n")


@pytest.mark.parametrize("text", ["x;y\n1;1.250\n2;950\n", 'x,y\n1,"1,250"\n2,950\n'])
def test_a_number_that_reads_two_ways_needs_the_decimal_mark(text):
    with pytest.raises(ValueError, match="line 2, column 'y'.*decimal"):
        rows(text)
    assert {rows(text, decimal=mark)[0][1] for mark in ".,"} == {1.25, 1250}


def test_other_cells_settle_the_decimal_mark():
    assert rows("x;y\n1;1.250\n2;0,5\n")[0] == [1, 1250]
    assert rows("x;y\n0,5;1.250\n2;3.000\n")[0] == [0.5, 1250]
    assert rows("x;y\n0,5;1.250\n2;3.000\n", decimal=".")[0] == [0.5, 1.25]
    assert rows("x,y\n1,1.250\n2,3.000\n")[0] == [1, 1.25]
    assert rows("x;y\n" + "1;2\n" * 12_000 + "1;1,250\n1;0,5\n")[-2:] == [[1, 1.25], [1, 0.5]]


@pytest.mark.parametrize("has_arrow", [True, False])
@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
def test_a_long_file_keeps_every_bit_and_line_number(separator, mark, has_arrow, monkeypatch):
    monkeypatch.setattr("lnnlib.data.table.text.BATCH", 100_000)
    if not has_arrow:  # as in the page
        monkeypatch.setitem(sys.modules, "pyarrow", None)
    values = np.random.default_rng(0).normal(size=(20_000, 3))
    cells = [[repr(value).replace(".", mark) for value in row] for row in values.tolist()]
    cells[7_000][:2], cells[11_000][1], cells[15_000][2] = ["", ""], "NA", "inf"
    cells[17_000], cells[18_900] = [], ["", "", ""]
    text = "\n".join(map(separator.join, cells)) + "\nA note"
    lines = read_table(text.encode(), skip=5_000).select(2, 1).lines.parts()
    assert [lines[fate].tolist() for fate in list(lines)[2:]] == [
        [7_001, 11_001], [5_000], [17_001, 18_901], [20_001],
    ]  # fmt: skip
    assert rows(text) == np.delete(values, [7_000, 11_000, 17_000, 18_900], axis=0)[:, :2].tolist()
    with pytest.raises(ValueError, match="line 15001, column 'column 3': 'inf'"):
        rows(text, y=3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no table"),
        ("x,y\n", "no table"),
        ("x y z\n1 2 3\n4 5\n6 7 8\n", "line 3.* 2 cells where the table has 3"),
        ("x,y\n1,2,5\n2,3,5\n", "line 1.* 2 cells where the table has 3"),
        ("x,y\n1,2\n3,1,234\n5,6\n", "line 3.* 3 cells"),
        ("x,y,z\n1,2,3\n4,5,6\n7,8", "line 4.* 2 cells"),
        ('x,y,z\n1,2,"a\n3,4,b\n', "line 2: a quote"),
        ("x,y\n1,2\nu,v\n3,4\n", "line 3, column 'y'.*--skip 3"),
        ("x,y\n1,2\n3,4\nfive,six\n", "line 4, column 'y'"),
        ("1,abc\n2,3\n4,5\n", "line 1.*header or data"),
        ("0,1\n0.5,0.25\n0.75,1.5\n", "line 1.*header or data"),
        ("x,y\n1,$2\n3,€4\n", "line 2, column 'y'.*one unit"),
        ("x,y\n1,5%\n3,0.04\n", "line 3, column 'y'.*one unit"),
        ("n,x,y\n" + "a,1,2\n" * 5 + "Kaikki,5,10\n", "line 7.*total.*--skip 7.*--keep 7"),
        ("x,y\n1,2\n3,4\na;5;6\n6,7\n", "line 4.* 1 cells.*--skip 4"),
        ("x,y\n1,2\n3,4\nTotal,99\n", "line 4, column 'x'.*--skip 4|line 4: 'Total'.*--skip 4"),
        ("0,1,2,3\n5.5,1,9,3\n2,7.5,1,8\n9,1,4,2\n4,6,8,1\n3,3,3,3\n", "line 1.*--header 1"),
        ("a b\n2000 1 3\n2001 2 5\n2002 4 9\n", "line 1.* 2 cells.*--skip 1"),
        ('{"x": [1, 2],\n"y": [3, 4]}', "JSON"),
        ("[[1, 2],\n [3, 4]]", "JSON"),
        ("<!DOCTYPE html>\n<p>1 2</p>", "not a table"),
        ("%PDF-1.4\n1 0 obj\n2 0 obj\n", "not a table"),
        ("Dear all,\nthe meeting is on Monday.\n", "no table"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(ValueError, match=message):
        rows(text, *(("y", ["x"]) if text.startswith("n") else ()))


def test_a_quoted_cell_may_straddle_two_batches(monkeypatch):
    monkeypatch.setattr("lnnlib.data.table.text.HEAD", 10)
    monkeypatch.setattr("lnnlib.data.table.text.BATCH", 30)
    text = "x,y,note\n" + "".join(f'{k},{k % 7},"a\nb,\nc"\n' for k in range(60))
    lines = read_table(text.encode()).select("y").lines
    assert (lines.data.tolist(), lines.total) == (list(range(2, 182, 3)), 181)
