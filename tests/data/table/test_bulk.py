"""A long file goes through a library's parser, which must agree with reading it line by line."""

import random
import subprocess
import sys

import pytest

from lnnlib.data.table import bulk, read_table

ODD_LINES = [
    "", "||", "who|x|y", "#|1|2", "//a||", "A note", "Source: me||", "Total|5|6", "a|1", "a|1|2|3",
    "a|NA|", "a||2", "a|?|2", "a|$5|2", "a|5%|2", "a|inf|2", "a|1_0|2", "a|+5| 2 ", "a|1,250|1.250",
    '"a|b"|1|2', '"a\nb"|1|2', '"a|1|2', ' "a"|1|2', '"a" b|"1"|2', '5" nail|1|2', "a|0x10|2",
    "a\fb|1|2", "é|-9999|1e3", "a|1 000|2", "a|nan|2", "\x1a",
]  # fmt: skip


def long_file(seed):
    rng = random.Random(seed)
    separator, mark = rng.choice([",.", ";,", "\t.", " .", " ,"])
    lines = [f"n{k}|{rng.random():.2f}|{rng.random():.4f}".replace(".", mark) for k in range(90)]
    for line in rng.sample(ODD_LINES, rng.randrange(3)):
        lines.insert(rng.choice([rng.randrange(60, 90), len(lines)]), line)
    lines = [line.split("|") for line in ["who|x|y", *lines]]
    order = rng.choice([slice(None), slice(None, None, -1), slice(1, None)])
    text = "\n".join(separator.join(cells[order]) for cells in lines) + rng.choice(["", "\n"])
    return text.encode(), rng.choice([(), (), [70]])


def outcome(data, skip):
    try:
        table = read_table(data, skip=skip)
        chosen = table.select("y")
    except ValueError as error:
        return str(error)
    return str(chosen), chosen.x.tolist(), chosen.y.tolist(), table.preview(100)


@pytest.mark.parametrize("has_arrow", [True, False])
def test_bulk_and_line_by_line_agree(has_arrow, monkeypatch):
    monkeypatch.setattr("lnnlib.data.table.text.HEAD", 10)
    monkeypatch.setattr("lnnlib.data.table.text.BATCH", 60)
    if not has_arrow:  # as in the page
        monkeypatch.setitem(sys.modules, "pyarrow", None)
    files, parse, parsed = list(map(long_file, range(150))), bulk.parse, []

    def counted(*given):
        parsed.append(parts := parse(*given))
        return parts

    monkeypatch.setattr(bulk, "parse", counted)
    in_bulk = [outcome(*file) for file in files]
    assert 0.5 < sum(map(bool, parsed)) / len(parsed) < 1
    monkeypatch.setattr(bulk, "parse", lambda *given: None)
    monkeypatch.setattr(bulk, "AHEAD", 0)
    for file, got in zip(files, in_bulk, strict=True):
        assert got == outcome(*file), file


def test_a_long_file_loads_no_pandas():
    code = """if True:
        import sys
        from lnnlib.data.table import read_table
        read_table(b"who,x,y\\n" + b"a,1.5,\\nb,2.5,3\\n" * 50_000).select("y")
        print(sorted({"pandas", "pyarrow.compute", "pyarrow.csv"} & set(sys.modules)))"""
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert ran.stdout == "['pyarrow.csv']\n"


def test_a_quoted_cell_may_run_on_past_its_piece(monkeypatch):
    monkeypatch.setattr("lnnlib.data.table.text.HEAD", 10)
    monkeypatch.setattr("lnnlib.data.table.text.BATCH", 60)
    xs = [k * k % 97 + 0.5 for k in range(200)]
    rows = "".join(f'{x},{k}.5,"a\nb\nc"\n' for k, x in enumerate(xs))
    assert read_table(f"x,y,note\n{rows}".encode()).select("y").x.ravel().tolist() == xs
