"""Rows and values that may not be data: the evidence decides, or else the reader is asked."""

import numpy as np
import pytest

from lnnlib.data.table import read_table

XS = [1, 2, 4, 5, 7, 8, 11, 13]
ROWS = [f"{name},{x},{2 * x + 1}" for name, x in zip("abcdefgh", XS, strict=True)]
BARE = [row[2:] for row in ROWS]


def select(*lines, y="y", x="x", **options):
    return read_table("\n".join(lines).encode(), **options).select(y, x)


def skipped(chosen):
    return {reason: lines.tolist() for reason, lines in chosen.lines.skipped.items()}


@pytest.mark.parametrize(
    ("row", "statistic"),
    [
        ("Total,51,110", "total"),
        ("GRAND TOTAL:,51,111", "total"),  # its parts were rounded
        ("Total,6.4,110", "total"),  # a rate is averaged
        ("Total,,110", "total"),
        ("Итого,51,110", "total"),
        ("Average,6.4,13.8", "mean"),
        ("Std. dev.,4.21,8.41", "standard deviation"),
        ("Median,6,13", "median"),
        ("N,8,8", "count"),
    ],
)
@pytest.mark.parametrize("at", [0, 8])
def test_a_label_and_the_arithmetic_make_a_summary(row, statistic, at):
    chosen = select("name,x,y", *ROWS[:at], row, *ROWS[at:])
    assert chosen.x[:, 0].tolist() == XS
    assert skipped(chosen) == {f"the {statistic} of other rows": [at + 2]}


def test_subtotals_above_their_groups_and_a_grand_total():
    lines = ["North total,12,28", *ROWS[:4], "South total,39,82", *ROWS[4:], "Total,51,110"]
    assert skipped(select("name,x,y", *lines)) == {"the total of other rows": [2, 7, 12]}


@pytest.mark.parametrize(
    "names",
    [
        "Mean Mean Mean Mean Kind Kind Kind Kind",
        "Part Total Part Total Part Total Part Total",
        "BP Shell Eni Total Exxon Repsol OMV Galp",
        "BP Shell Eni Exxon Repsol OMV Galp Total",
        "Ada Min Bo Cy Di Ed Flo Max",
        "AL N SD SE TX UT VT WA",
    ],
)
def test_a_label_alone_is_no_summary(names):
    lines = [f"{name},{row}" for name, row in zip(names.split(), BARE, strict=True)]
    assert select("name,x,y", *lines).x[:, 0].tolist() == XS


@pytest.mark.parametrize(
    ("lines", "which"),
    [
        (["name,x,y", *ROWS, "Total,80,170"], "10"),
        (["name,x,y", *ROWS, "Yhteensä,51,110"], "10"),
        (["name,x,y", *ROWS, "Everything,50,110"], "10"),
        (["x,y", *BARE, "6.4,13.8", "4.2,8.4"], "10"),
        (["x,y", "51,110", *BARE], "2"),
        (["x,y", *BARE, "6.38,13.75"], "10"),
        (["name,x,y", *ROWS[:4], "North,12,28", *ROWS[4:], "South,39,82"], "6,11"),
        (["name,x,y", "North,12,28", *ROWS[:4], "South,39,82", *ROWS[4:]], "2,7"),
    ],
)
def test_half_the_evidence_is_a_question_that_either_answer_settles(lines, which):
    with pytest.raises(ValueError, match=f"lines? {which}: .*--skip {which} .*--keep {which} "):
        select(*lines)
    assert select(*lines, skip=which).x[:8, 0].tolist() == XS
    assert len(select(*lines, keep=which).y) == len(lines) - 1


@pytest.mark.parametrize(("row", "statistic"), [("22,23", "total"), ("5.5,5.75", "mean")])
def test_one_group_summed_up_without_a_label_is_a_question(row, statistic):
    rest = [f"{k * 5 % 9},{k * 7 % 10}" for k in range(12)]
    with pytest.raises(ValueError, match=f"line 6: the values are the {statistic}"):
        select("x,y", "3,9", "8,2", "5,8", "6,4", row, *rest)


def test_proportional_columns_count_as_one_piece_of_evidence():
    xs = [1, 2, 3, 5, 11, 12, 14, 15]  # 11 is the sum of those before it
    assert len(select("x,y,z", *(f"{x},{2 * x},{3 * x}" for x in xs)).y) == 8


def test_a_traceback_spells_the_options_for_python():
    with pytest.raises(ValueError, match="--missing") as raised:
        select("x,y", *BARE, "6,-9999")
    assert "--missing is read_table(..., missing=...)" in raised.value.__notes__[0]


def test_a_proven_summary_can_be_kept():
    assert len(select("name,x,y", *ROWS, "Total,51,110", keep=10).y) == 9


@pytest.mark.parametrize("code", ["-9999", "-99.99", "999", "99999.9", "-999.25", "1e+20"])
def test_a_code_far_from_the_rest_is_a_question(code):
    lines = ["x,y,z", *(row + ",1" for row in BARE), f"6,{code},1"]
    with pytest.raises(ValueError, match="line 10, column 'y'.*--missing=.*--keep 10"):
        select(*lines)
    assert select(*lines, missing=code).lines.dropped.tolist() == [10]
    assert select(*lines, keep=10).y[-1] == float(code)
    assert len(select(*lines, y="z").y) == 9  # the doubt is not in these columns


@pytest.mark.parametrize(("code", "other"), [(-9999, -50_000), (-9999, -4000), (9999, 1_000_000)])
def test_another_far_value_hides_no_code(code, other):
    with pytest.raises(ValueError, match=f"line 10, column 'y'.*--missing={code} "):
        select("x,y", *BARE, f"6,{code}", f"9,{other}")


def test_a_lone_negative_value_that_repeats_is_a_question():
    with pytest.raises(ValueError, match="line 10, column 'y'.*--missing=-200"):
        select("x,y", *BARE, "6,-200", "9,-200")


def test_a_large_category_called_total_is_kept():
    values = np.random.default_rng(0).lognormal(size=(900, 2)).round(2)
    lines = (f"{['Total', 'Men', 'Women'][k % 3]},{x},{y}" for k, (x, y) in enumerate(values))
    assert len(select("who,x,y", *lines).y) == 900


@pytest.mark.parametrize(
    "values", [(950, 1020, 999, 870), (199, 299, 499, 999), (-80, -99, -60, -71), (96, 97, 98, 99)]
)
def test_such_a_value_among_its_like_is_data(values):
    lines = (f"{x},{y}" for x, y in zip(XS, values, strict=False))
    assert select("x,y", *lines).y.tolist() == list(values)


@pytest.mark.parametrize("codes", [[-1, "not asked"], "-1; not asked", "-1, not asked"])
def test_the_reader_names_other_marks_for_missing(codes):
    assert select("x,y", *BARE, "6,-1.0", "9,not asked", missing=codes).dropped == 2


@pytest.mark.parametrize(
    "days",
    [
        ("2024-01-02", "2024-01-13"),
        ("2024-01-02T01:00:00+01:00", "2024-01-13 00:00"),
        ("02.01.2024", "13.01.2024"),
        ("02/01/2024", "13/01/2024"),
        ("1/2/2024", "1/13/2024"),
        ("2 Jan 2024", "13 Jan 2024"),
        ('"Jan 2, 2024"', '"Jan 13, 2024"'),
    ],
)
def test_dates_are_days(days):
    chosen = select("x,y", f"{days[0]},1", f"{days[1]},2", x=None)
    assert chosen.x[:, 0].tolist() == [19724, 19735]
    assert "is 2 January 2024, day 19724" in chosen.notes[0]


@pytest.mark.parametrize(("year", "style"), [("2024", "%d/%m/%Y"), ("24", "%d/%m/%y")])
def test_a_date_that_reads_two_ways_needs_its_format(year, style):
    lines = "x,y", f"02/01/{year},1", f"03/01/{year},2"
    with pytest.raises(ValueError, match="line 2, column 'x'.*--dates"):
        select(*lines)
    assert select(*lines, dates=style).x[:, 0].tolist() == [19724, 19725]


@pytest.mark.parametrize("separator", ";\t")
def test_an_unused_column_of_lists_does_not_set_the_decimal_mark(separator):
    lines = [line.replace(" ", separator) for line in ("x picks y", "1.000 1,4 3", "2.000 3,1 5")]
    with pytest.raises(ValueError, match="line 2, column 'x'.*--decimal"):
        select(*lines)
    chosen = select(*(line.replace("3,1", "72,5") for line in lines))
    assert chosen.x[0] == 1000
    assert chosen.notes == ("Read '1.000' in 'x' as 1000; --decimal changes that.",)


def test_a_chosen_column_speaks_for_the_others_in_that_choice_alone():
    table = read_table(b"x;picks;y\n1.000;1,4;3\n2.000;3,1;5\n")
    assert table.select("y", ["x", "picks"]).x[0].tolist() == [1000, 1.4]
    assert table.preview()[2][1] == "1.000"
    with pytest.raises(ValueError, match="--decimal"):
        table.select("y", "x")


def test_the_reader_says_which_line_is_the_header():
    lines = ["400,500", "0.1,1.2", "0.2,1.4", "0.4,1.8", "0.5,2.0"]
    assert select(*lines, y="500", x="400", header=1).x[0] == 0.1
    assert select(*lines, y=2, x=1, header=0).x[0] == 400
    assert skipped(select("12,2020", "x,y", *BARE, header=2)) == {"above the table": [1]}
    with pytest.raises(ValueError, match="line 1 does not name each"):
        select("A title", "x,y", *BARE, header=1)


def test_a_column_answers_to_any_row_of_its_header():
    lines = [",before,,after,", "who,mean,sd,mean,sd", "a,1,2,3,4", "b,5,7,6,9"]
    assert select(*lines, y="after", x=3).y.tolist() == [3, 6]
    assert select("x,y", "Hours slept,Mood", *BARE, y="mood").lines.header.tolist() == [1, 2]


def test_every_line_is_accounted_for():
    lines = ["A title", "", "x,y,note", "m,kg,", '1,3,"two', 'lines"', "# checked", "2,NA,"]
    lines += ["x,y,note", "4,9,", "5,0,wrong", "Total,12,", "Source: a survey"]
    chosen = select(*lines, skip=11)
    assert {fate: lines.tolist() for fate, lines in chosen.lines.parts().items()} == {
        "header": [3, 4],
        "data": [5, 10],
        "dropped for a missing value": [8],
        "skipped: above the table": [1],
        "skipped: blank": [2],
        "skipped: the rest of a quoted cell": [6],
        "skipped: a comment": [7],
        "skipped: the header again": [9],
        "skipped: as you asked": [11],
        "skipped: the total of other rows": [12],
        "skipped: a note": [13],
    }
    assert str(chosen).endswith("13  in all")


@pytest.mark.parametrize("names", [("1st", "2nd"), ("2020 sales", "2021 sales"), ("3PM", "FG")])
def test_names_that_begin_with_a_digit_win_over_a_first_row_like_years(names):
    rows = [names, (1995, 2001), *((1500 + 37 * k, 2300 + 51 * k) for k in range(9))]
    table = read_table("".join(f"{a},{b}\n" for a, b in rows).encode())
    assert (table.names, len(table.lines.data)) == (names, 10)
