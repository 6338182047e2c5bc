import numpy as np
import pytest

from lnnlib.data.table import read_table

HOUSES = b"""id,Year,Floor Area,town,notes,price
7,2001,50,Leeds,,100
3,2002,?,York,,200
9,2003,70,Hull,,300
4,2004,80,n/a,,***
"""


def test_names_and_numeric_columns():
    table = read_table(HOUSES)
    assert table.names == ("id", "Year", "Floor Area", "town", "notes", "price")
    assert table.numeric == ("id", "Year", "Floor Area", "price")


def test_without_x_every_other_measurement_is_used():
    chosen = read_table(HOUSES).select("price")
    assert chosen.x.tolist() == [[2001, 50], [2003, 70]]
    assert chosen.x.dtype == chosen.y.dtype == np.float64
    assert (chosen.x_names, chosen.y_name, chosen.dropped) == (("Year", "Floor Area"), "price", 2)
    assert chosen.left_out == {"id": "a row index", "town": "text", "notes": "empty"}


@pytest.mark.parametrize("x", [[" floor  AREA", "year"], [3, 2], ["3", "2"], ["floor_area", 2]])
def test_columns_come_in_the_order_asked(x):
    chosen = read_table(HOUSES).select(1, x)
    assert chosen.x.tolist() == [[50, 2001], [70, 2003], [80, 2004]]
    assert (chosen.y.tolist(), chosen.dropped, chosen.left_out) == ([7, 9, 4], 1, {})


@pytest.mark.parametrize(
    ("name", "values", "is_index"),
    [
        ("Obs", (1, 2, 3), True),
        ("", (0, 1, 2), True),
        ("", (12, 5, 9), True),
        ("", (2001, 2002, 2003), False),
        ("Year", (2001, 2002, 2003), False),
        ("year", (1, 2, 3), False),
        ("x1", (1, 2, 3), False),
        ("rooms", (1, 2, 4), False),
        ("bedrooms", (1, 2, 3), False),
        ("PassengerId", (892, 893, 894), True),
        ("subject_id", (7, 7, 9), True),
        ("Sr. No.", (1, 2, 3), True),
        ("customerid", (31, 7, 12), True),
        ("humid", (31, 7, 12), False),
        ("heat index", (31, 7, 12), False),
    ],
)
def test_what_is_a_row_index(name, values, is_index):
    text = f"{name},a,b\n" + "".join(f"{value},{value / 2},7\n" for value in values)
    assert bool(read_table(text.encode()).select("b").left_out) == is_index


def test_the_only_feature_is_kept_though_it_counts():
    assert read_table(b"n,y\n1,2\n2,4\n3,6\n").select("y").x.tolist() == [[1], [2], [3]]


def test_a_stray_word_matters_only_in_a_column_that_is_used():
    table = read_table(b"a,b,y\n5,1,2\n6,oops,4\n9,3,6\n")
    assert table.select("y", ["a"]).y.tolist() == [2, 4, 6]
    assert table.select("y").left_out == {"b": "mixed with words, such as 'oops' on line 3"}
    with pytest.raises(ValueError, match="line 3, column 'b': 'oops' is not a number"):
        table.select("y", ["b"])
    with pytest.raises(ValueError, match="no column is left.*'oops' on line 3"):
        read_table(b"row,b,y\n5,1,2\n6,oops,4\n9,3,6\n").select("y")


def test_a_mostly_empty_column_is_used_only_if_there_is_no_other():
    table = read_table(b"a,b,y\n5,1,2\n6,,4\n9,,6\n3,,1\n2,4,4\n")
    assert table.select("y").left_out == {"b": "mostly empty"}
    assert read_table(b"b,y\n1,2\n,4\n,6\n,1\n4,4\n").select("y").dropped == 3


def test_several_outputs():
    chosen = read_table(HOUSES).select(["price", "Floor Area"])
    assert (chosen.y.tolist(), chosen.x_names) == ([[100, 50], [300, 70]], ("Year",))


def test_the_preview_shows_values_as_they_were_read():
    assert read_table(b"T\nwho;share\nAda;12,5 %\nBo;n/a\nCy;3%\n").preview() == [
        ["Line", "who", "share"],
        ["", "text", "numbers"],
        ["3", "Ada", "0.125"],
        ["4", "Bo", "missing"],
        ["5", "Cy", "0.03"],
    ]


def test_a_repeated_name_needs_a_position():
    table = read_table(b"a,a,y\n5,1,2\n6,3,4\n")
    assert table.select("y", [2]).x_names == ("a (column 2)",)
    with pytest.raises(ValueError, match=r"could be 'a \(column 1\)' or 'a \(column 2\)'"):
        table.select("y", ["a"])


@pytest.mark.parametrize(
    ("y", "x", "message"),
    [
        ("cost", None, "no column 'cost'; choose from 1 'id', 2 'Year'"),
        (0, None, "no column '0'"),
        (-1, None, "no column '-1'"),
        ("7", None, "no column '7'"),
        ("town", None, "line 2, column 'town': 'Leeds'"),
        ("price", [6], "'price' is chosen twice"),
        ("price", [], "at least one"),
        ("price", ["notes"], "every row lacks a value.*'notes'"),
    ],
)
def test_a_wrong_choice_is_named(y, x, message):
    with pytest.raises(ValueError, match=message):
        read_table(HOUSES).select(y, x)
