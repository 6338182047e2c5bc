import json
import re
import shutil

import pytest

from lnnlib.cli import main
from lnnlib.explorers import EXPLORERS
from lnnlib.explorers.controls import File
from lnnlib.jobs import finish
from tools import ROOT

EXPLORER = EXPLORERS["your-data"]
ROWS = "".join(f"{k},{3 * k % 7},{k * k % 11},{k * k % 5},street\n" for k in range(1, 21))
HOUSES = File.named("it's mine.csv", f"id,price,area,age,address\n{ROWS}21,-9999,1,1,x\n".encode())


def view(**values):
    return finish(EXPLORER.run(values))


def deepest_share(shown):
    return shown.charts[1].marks[-1].y.item()


@pytest.mark.parametrize("seed", range(5))
def test_the_answer_deep_networks_do_better_with_weight_alone(seed):
    assert deepest_share(view(seed=seed, x=["weight"])) > deepest_share(view(seed=seed))


def test_a_doubt_names_the_control_that_settles_it_and_shows_the_table():
    shown = view(file=HOUSES)
    assert not shown.charts
    assert "line 22, column 'price'" in shown.reading
    assert "“Missing codes” -9999 if it is, or “Keep lines” 22" in shown.reading
    assert shown.tables[0].rows[-1] == ["22", "21", "-9999", "1", "1", "x"]
    assert "20 used, 1 dropped" in view(file=HOUSES, missing="-9999").notes[0]


def test_an_identifier_is_offered_but_neither_predicted_nor_ticked():
    assert view(file=HOUSES).menus == {
        "y": (["id", "price", "area", "age"], "price"),
        "x": (["id", "area", "age"], ["area", "age"]),
    }


@pytest.mark.parametrize(
    ("x", "said"),
    [(["id", "age"], "from: id, age."), (["price"], "from: area, age."), (["gone"], "area, age.")],
)
def test_any_subset_can_be_ticked(x, said):
    assert said in view(file=HOUSES, skip="22", x=x).notes[0]


def test_no_tick_is_explained():
    assert "tick at least one" in view(x=[]).reading


def test_the_files_and_the_python_give_what_the_command_gives(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / HOUSES.name).write_bytes(HOUSES)
    values = {"file": HOUSES, "x": ["age"], "skip": "22", "steps": 1000, "seed": 2}
    flags = "--y price --x age --skip 22 --steps 1000 --seed 2 --starts 16 --depths 1,2,4,6,8,10"
    main(["compare", HOUSES.name, *flags.split(), "--out", "out"])
    printed, files = capsys.readouterr().out, view(**values).files
    assert set(files) == {path.name for path in tmp_path.glob("out/[!.]*")}
    for name in "line.csv", "runs.csv", "summary.json":
        assert files[name]().encode() == (tmp_path / "out" / name).read_bytes()
    assert json.loads(files["settings.json"]())["skip"] == "22"
    exec(EXPLORER.as_python(values), {})
    assert capsys.readouterr().out == printed


def test_the_chapters_code_for_your_own_computer_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "tests/snippet_files/houses.csv", tmp_path)
    blocks = re.findall(
        r"```(python|sh)\n(.*?)```", (ROOT / "book/7-your-data.md").read_text("utf-8"), re.S
    )
    for language, code in blocks:
        if language == "python":
            exec(code, {})
        else:
            assert {main(line.split()[1:]) for line in code.splitlines()} == {0}
    assert capsys.readouterr().out.count("Predicting price from") == 3
    assert all((tmp_path / name).exists() for name in ("houses.png", "results/fit.png"))
