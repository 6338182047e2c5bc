import contextlib
import csv
import io
import re

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from lnnlib.data.table import read_table

thousandths = st.integers(-(10**10), 10**10) | st.integers(0, 10**5)
styles = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t| "),
        "marks": st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\xa0", ",")]),
        "digits": st.sampled_from([0, 2, 3]),
        "currency": st.sampled_from(["", "$", "€"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "line_end": st.sampled_from(["\n", "\r\n", "\r"]),
        "gap": st.sampled_from(["?", "NA", "n/a", "***"]),
        "header": st.booleans(),
        "title": st.booleans(),
        "note": st.booleans(),
    }
)


def save(rows, style):
    marks = str.maketrans(dict(zip(",.", style["marks"], strict=True)))
    file = io.StringIO(newline="")
    writer = csv.writer(file, delimiter=style["separator"], lineterminator=style["line_end"])
    writer.writerows([["Résumé"], []] if style["title"] else [])
    writer.writerows([["Size", "Prix €"]] if style["header"] else [])
    for row in rows:
        cells = [f"{value:,.{style['digits']}f}".translate(marks) for value in row]
        writer.writerow([cells[0], style["currency"] + cells[1]])
    writer.writerow(["1", style["gap"]])
    writer.writerows([[], ["Source: a survey"]] if style["note"] else [])
    return file.getvalue().encode(style["encoding"])


@settings(max_examples=200)
@given(st.lists(st.tuples(thousandths, thousandths), min_size=2, max_size=6), styles)
def test_a_saved_table_reads_back_the_same_or_asks(pairs, style):
    # By rule, a point is decimal where commas or spaces separate cells that never show a comma.
    assume(not (style["separator"] in ", " and style["marks"][0] == "." and not style["digits"]))
    rows = [[round(value / 1000, style["digits"]) for value in pair] for pair in pairs]
    data = save(rows, style)
    try:
        chosen = read_table(data).select(2, [1])
    except ValueError as error:
        assert re.search("--(decimal|header|keep)", str(error))  # noqa: PT017
        top = 1 + 2 * style["title"]
        lines = range(top + style["header"], top + style["header"] + len(rows))
        chosen = read_table(data, decimal=style["marks"][1], keep=lines).select(2, [1])
    assert [[x, y] for [x], y in zip(chosen.x, chosen.y, strict=True)] == rows
    assert chosen.dropped == 1


pieces = st.sampled_from([*'012,,;\t \n\n\r".-#x$%\0', "NA", "Total", "2020", "1,2\n"])


@settings(max_examples=300)
@given(st.lists(pieces, max_size=30).map("".join).map(str.encode) | st.binary())
def test_any_bytes_give_numbers_or_a_message(data):
    with contextlib.suppress(ValueError):
        chosen = read_table(data).select(1)
        assert len(chosen.x) == len(chosen.y) > 0
        assert sum(map(len, chosen.lines.parts().values())) == chosen.lines.total
