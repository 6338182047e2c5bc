"""Chapter 7, as a reader with a file of their own uses it."""

import gzip
from pathlib import Path

import pytest
from playwright.sync_api import expect

from lnnlib.cli import main
from tests.browser.reader import reach, saved, settled, status, unfold, visiting

INPUTS = Path(__file__).parents[1] / "data/table/inputs"
ROWS = "".join(f"{k};{3 * k % 7},5;{k * k % 11};{k * k % 5}\n" for k in range(1, 21))
HOUSES = f"Sales\nid;price;<b>area</b>;age\n{ROWS}21;-9999;1;1\n".encode()


@pytest.fixture(scope="module")
def explorer(browser, site):
    with visiting(browser, site, "7-your-data.html") as page:
        yield reach(page, "your-data")


def bring(explorer, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    explorer.locator("input[type=file]").set_input_files(file)


def test_a_doubt_is_settled_and_the_commands_files_are_saved(explorer, tmp_path):
    bring(explorer, "houses.csv.gz", gzip.compress(HOUSES))
    expect(status(explorer)).to_contain_text("line 23, column 'price'")
    expect(explorer.get_by_role("columnheader", name="<b>area</b>")).to_be_visible()
    explorer.get_by_label("Missing codes").fill("-9999")
    expect(explorer).to_contain_text("from: <b>area</b>, age. Left out: id")
    explorer.get_by_role("checkbox", name="age").uncheck()
    expect(explorer).to_contain_text("from: <b>area</b>. Rows: 20 used, 1 dropped")
    expect(explorer).to_contain_text("skipped: above the table")

    (tmp_path / "h.csv").write_bytes(HOUSES)
    main(f"compare {tmp_path}/h.csv --y 2 --x 3 --missing=-9999 --out {tmp_path}".split())
    name, content = saved(settled(explorer), "line.csv")
    ours, theirs = (text.decode().split() for text in (content, (tmp_path / name).read_bytes()))
    assert [line[:22] for line in ours] == [line[:22] for line in theirs]  # to 10 digits
    assert b'"version"' in saved(explorer, "settings.json")[1]


@pytest.mark.parametrize("name", ["days.xls", "days.ods"])
def test_a_new_file_starts_afresh(explorer, name):
    unfold(explorer)
    explorer.get_by_label("Skip lines").fill("99")
    expect(status(explorer)).to_contain_text("no line 99")
    bring(explorer, name, (INPUTS / name).read_bytes())
    expect(explorer.get_by_label("Skip lines")).to_have_value("")
    expect(explorer).to_contain_text("Rows: 2 used, 1 dropped")


def test_the_page_says_that_it_lacks_parquet(explorer):
    bring(explorer, "table.parquet", (INPUTS / "table.parquet").read_bytes())
    expect(status(explorer)).to_contain_text("Parquet cannot be read here")


def test_a_long_file_with_text_gaps_and_a_total(explorer):
    cells = [(k % 89, k * k % 97) for k in range(30_000)]
    lines = ["who;x;y", *(f"some one;{x},5;{y}" for x, y in cells)]
    lines[20_000:20_000] = ["late;NA;0"]
    total = f"Total;{sum(x for x, _ in cells) + 15_000};{sum(y for _, y in cells)}"
    bring(explorer, "long.csv", "\n".join([*lines, total]).encode())
    expect(explorer).to_contain_text("Rows: 30,000 used, 1 dropped")
    expect(explorer).to_contain_text("skipped: the total of other rows")
