"""`--out` destroys nothing that it did not write."""

import errno
import json
import os
from pathlib import Path

import pytest

from lnnlib.cli import main
from lnnlib.cli.output import RECEIPT


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("x,y\n" + "".join(f"{k},{k * k % 7}\n" for k in range(20)))
    Path("out").mkdir()
    monkeypatch.setattr(
        "lnnlib.display.drawing.save", lambda chart, path: path.write_text(chart.alt)
    )


def compare(flags="", file="t.csv"):
    main(f"compare {file} --y 2 --x 1 --depths 1 --starts 2 --steps 5 --out out {flags}".split())


def experiment(flags=""):
    main(f"experiment --depths 1 --trials 2 --steps 5 --out out {flags}".split())


def contents():
    return {path.name: path.read_bytes() for path in Path("out").iterdir()}


def refusal(capsys, command, *arguments):
    before = contents()
    with pytest.raises(SystemExit, match="2"):
        command(*arguments)
    assert contents() == before
    return capsys.readouterr().err.splitlines()[-1]


def test_a_command_replaces_its_own_results_and_records_its_settings():
    Path("out/notes.txt").write_text("mine")
    compare()
    assert "test.png" in contents()
    compare("--test-share 0 --seed 3 --skip 2")
    assert "test.png" not in contents()  # it would belong to the earlier run
    settings = json.loads(contents()["settings.json"])
    assert [settings[key] for key in ("command", "file", "seed", "skip")] == [
        "compare",
        "t.csv",
        3,
        ["2"],
    ]
    assert json.loads(contents()["summary.json"])["rows"] == 19
    assert contents()["notes.txt"] == b"mine"


@pytest.mark.parametrize("command", [compare, experiment])
def test_anothers_file_needs_force(command, capsys):
    Path("out/runs.csv").write_text("mine, or written before there were receipts")
    assert "runs.csv, which is not on record" in refusal(capsys, command)
    assert "--force" in refusal(capsys, command)
    command("--force")
    command()
    Path("out/runs.csv").write_text("edited")
    assert "has changed since" in refusal(capsys, command)


def test_two_commands_results_are_never_mixed(capsys):
    experiment()
    assert "results of `lnnlib experiment`" in refusal(capsys, compare)
    compare("--force")
    assert not {"table1.csv", "figure1.png"} & set(contents())


@pytest.mark.parametrize("link", [os.link, os.symlink, os.rename])
@pytest.mark.parametrize("name", ["runs.csv", "fit.png", RECEIPT])
def test_the_input_is_never_touched_even_by_force(link, name, capsys):
    link(Path("t.csv").resolve(), f"out/{name}")
    file = f"out/{name}" if link is os.rename else "t.csv"
    assert "is the input" in refusal(capsys, compare, "--force", file)


def test_force_does_not_write_through_a_link():
    Path("mine.txt").write_text("mine")
    Path("out/runs.csv").symlink_to("../mine.txt")
    Path("out/line.csv").hardlink_to("mine.txt")
    compare("--force")
    assert Path("mine.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("step", "after"), [("os.fsync", 3), *(("pathlib.Path.rename", n) for n in (0, 4, 9, 17))]
)
def test_a_full_disk_leaves_the_earlier_results_whole(step, after, monkeypatch, capsys):
    compare()
    real, calls = os.fsync if step == "os.fsync" else Path.rename, iter(range(99))

    def failing(*arguments):
        if next(calls) == after:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(step, failing)
    assert "nothing was written to out" in refusal(capsys, compare, "--seed 1")


def test_a_file_that_cannot_be_read_makes_no_folder():
    with pytest.raises(SystemExit, match="2"):
        main(["compare", "t.csv", "--y", "z", "--out", "new/folder"])
    assert not Path("new").exists()
