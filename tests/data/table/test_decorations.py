"""A clean table, decorated as people do, gives the clean rows or a question with an answer."""

import csv
import gzip
import io
import re

import numpy as np
import pytest

from lnnlib.data.table import read_table

LOOKALIKES = ["Mean", "Total", "Max", "SD"]
STATISTICS = {"Mean": np.mean, "SD": lambda v: np.std(v, ddof=1), "Count": len, "Max": np.max}


def decorated(seed):
    """The file's bytes, its clean (x, y), and the answers to the questions that it may raise."""
    rng = np.random.default_rng(seed)

    def maybe(chance=0.25):
        return rng.random() < chance

    def one_of(*choices):
        return choices[rng.integers(len(choices))]

    count, digits, scale = one_of(8, 12, 30, 200), one_of(0, 1, 2), one_of(30, 100, 1000)
    x = (rng.uniform(0.2, 1, count) * scale).round(digits)
    y = (2 * x + rng.normal(size=count) * scale / 10).round(digits)
    if scale == 1000 and maybe():
        y[y.argsort()[count // 3]] = 999
    names = [f"site {k}" for k in range(count)]
    if maybe():
        names[1::3] = [one_of(*LOOKALIKES)] * len(names[1::3])
    separator = one_of(",", ";", "\t")
    mark = "," if separator != "," and maybe(0.5) else "."

    def written(value, places=digits):
        return f"{value:.{places}f}".replace(".", mark)

    def summary(label, statistic, rows=slice(None), places=digits):
        return [label, *(written(statistic(v[rows]), places) for v in (x, y))], "summary"

    rows = [([n, written(a), written(b)], "data") for n, a, b in zip(names, x, y, strict=True)]
    if maybe():
        half, label = count // 2, one_of("Subtotal", "Zwischensumme", "")
        rows.insert(half, summary(label, np.sum, slice(half)))
        rows.append(summary(label, np.sum, slice(half, None)))
    elif maybe(0.4):
        label = one_of("Total", "All sites", "")
        total = summary(label, np.sum, places=one_of(0, digits))
        rows.insert(one_of(0, len(rows)), total)
    if maybe():
        rows += [summary(name, STATISTICS[name], places=2) for name in STATISTICS if maybe(0.6)]
    code = one_of("-9999", f"-99{mark}99", "NA", "#DIV/0!", "..", "")
    if gaps := maybe() and not any(kind == "summary" for _, kind in rows):
        rows.insert(rng.integers(count), (["lost", written(x[0]), code], "gap"))
    rows.insert(0, (["name", "x", "y"], "header"))
    if maybe():
        rows.insert(1, (["", *one_of(["hours", "metres"], ["How long?", "How far?"])], "header"))
    if maybe():
        for number, (cells, kind) in enumerate(rows):
            extra = {"data": [str(891 + number), f"{number % 3 + 1},5"], "header": ["", ""]}
            cells += ["PassengerId", "picks"] if number == 0 else extra.get(kind, ["", ""])
    for line, chance in (["Field survey 2024"], 0.3), (["# x y z"], 0.2), ([], 0.2):
        rows[:0] = [(line, "other")] * maybe(chance)
    rows += [([], "other"), (["Source: 3 stations"], "other")] * maybe()

    file = io.StringIO(newline="")
    csv.writer(file, delimiter=separator).writerows(cells for cells, _ in rows)
    data = file.getvalue().encode(one_of("utf-8", "utf-8-sig", "utf-16"))
    lines = {k: [n for n, row in enumerate(rows, 1) if row[1] == k] for k in ("summary", "data")}
    answers = {"skip": lines["summary"], "missing": [code] * gaps}
    return gzip.compress(data) if maybe(0.1) else data, np.c_[x, y], answers, len(rows)


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_any_mix_gives_the_clean_rows_or_names_the_place_and_the_option(first):
    asked = 0
    for seed in range(first, first + 100):
        data, clean, answers, total = decorated(seed)
        try:
            chosen = read_table(data).select("y", "x")
        except ValueError as error:
            asked += 1
            assert re.match(r"lines? \d.*--(skip|missing)", str(error)), seed  # noqa: PT017
            assert any(answers.values()), f"seed {seed} has nothing to ask about"
            chosen = read_table(data, **answers).select("y", "x")
        assert np.c_[chosen.x, chosen.y].tolist() == clean.tolist(), seed
        lines = np.concatenate(list(chosen.lines.parts().values()))
        assert sorted(lines) == list(range(1, total + 1)), seed
    assert asked < 50
