import json
import signal
import subprocess
import sys

import matplotlib.image
import numpy as np
import pandas as pd
import pytest

import lnnlib
from lnnlib.cli import main


@pytest.fixture
def houses(tmp_path):
    path = tmp_path / "houses.csv"
    rows = [f"{k},{k * k % 11},{5 * (k * k % 11) + 2},street {k}" for k in range(1, 21)]
    path.write_text("\n".join(["id,=area $x$,price,address", *rows, "21,NA,3,street"]))
    return path


def test_experiment_writes_every_run_the_table_and_both_figures(tmp_path, capsys):
    assert main(f"experiment --depths 1-2,5 --trials 7 --steps 1e3 --out {tmp_path}".split()) == 0
    expected = lnnlib.run_experiment([1, 2, 5], trials=7, steps=1000)
    assert capsys.readouterr().out == f"{expected}\n"
    runs = pd.read_csv(tmp_path / "runs.csv")
    assert runs.test_mse.tolist() == pytest.approx(expected.test_mse.ravel(), rel=1e-12)
    table = pd.read_csv(tmp_path / "table1.csv", index_col=["depth", "noise"])
    by_hand = runs.groupby(["depth", "noise"]).test_mse
    pd.testing.assert_series_equal(table.test_mse_sd, by_hand.std(), check_names=False)
    for name in "figure1.png", "figure2.png":
        assert matplotlib.image.imread(tmp_path / name).std() > 0.05


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("experiment --depths 0", "depths must be at least 1"),
        ("experiment --lr -1", "must not be negative"),
        ("experiment --noise nan", "noise must be a finite number"),
        ("experiment --trials many", "--trials"),
        ("experiment --optimizer sgd", "adam"),
        ("experiment --out FILE", "exists"),
        ("compare absent.csv --y 1", "absent.csv"),
        ("compare FILE --y cost", "price"),
    ],
)
def test_bad_input_gives_one_line_and_status_two(houses, capsys, arguments, cause):
    with pytest.raises(SystemExit, match="2"):
        main(arguments.replace("FILE", str(houses)).split())
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_compare_says_what_it_used(houses, capsys):
    main(["compare", str(houses), "--y", "Price"])
    printed = capsys.readouterr().out
    assert "Left out: id (a row index), address (text)." in printed
    assert "20 used, 1 dropped" in printed


def test_compare_writes_names_as_text(houses, tmp_path):
    main(["compare", str(houses), "--y", "3", "--out", str(tmp_path / "out")])
    line = pd.read_csv(tmp_path / "out/line.csv")
    assert line.term[0] == "'=area $x$"
    assert line.coefficient.tolist() == pytest.approx([5, 2])


def test_compare_takes_several_outputs(houses, tmp_path, capsys):
    main(f"compare {houses} --y price --y id --x 2 --json --out {tmp_path}/out".split())
    got, data = json.loads(capsys.readouterr().out), pd.read_csv(houses).dropna()
    expected = np.polyfit(data.iloc[:, 1], data[["price", "id"]], 1)
    assert got["y"] == ["price", "id"]
    assert np.array([np.ravel(got["slope"]), got["intercept"]]) == pytest.approx(expected)
    assert pd.read_csv(tmp_path / "out/line.csv").iloc[:, 1:].to_numpy() == pytest.approx(expected)


def test_compare_reports_its_options_and_every_status(houses, tmp_path, capsys):
    flags = f"--y price --depths 1 3 --starts 2 --init zeros --no-bias --out {tmp_path}/out"
    main(["compare", str(houses), *flags.split()])
    printed = capsys.readouterr().out
    assert "line through the origin" in printed
    assert 'init="zeros"' in printed.partition("They use")[2]
    summary, settings = (
        json.loads((tmp_path / f"out/{name}.json").read_text()) for name in ("summary", "settings")
    )
    assert [(one["converged"], one["stuck"]) for one in summary["depths"]] == [(2, 0), (0, 2)]
    assert (settings["bias"], settings["width"], settings["lr"]) == (False, 1, summary["lr"])


def test_a_name_cannot_command_the_terminal(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("a\x1b[31m,b\n1,2\n2,4\n3,7\n")
    main(["compare", str(tmp_path / "a.csv"), "--y", "b"])
    assert "Predicting b from: a\N{REPLACEMENT CHARACTER}[31m." in capsys.readouterr().out


def test_compare_never_overwrites_its_input(houses, tmp_path):
    source = houses.rename(tmp_path / "runs.csv")
    before = source.read_bytes()
    with pytest.raises(SystemExit, match="2"):
        main(["compare", str(source), "--y", "3", "--out", str(tmp_path)])
    assert source.read_bytes() == before


def test_the_public_tables_give_their_expected_lines(public_files, capsys):
    folder = public_files / "data/tables"
    for name, known in json.loads((folder / "expected.json").read_text()).items():
        main(["compare", str(folder / name), f"--x={known['x']}", f"--y={known['y']}", "--json"])
        got = json.loads(capsys.readouterr().out)
        assert got["rows"] == known["rows"]
        expected = pytest.approx([known["slope"], known["intercept"]], rel=1e-10)
        assert [*got["slope"], got["intercept"]] == expected


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_a_run_that_would_take_days():
    code = """if True:
        import os, signal, threading, lnnlib.cli
        signal.signal(signal.SIGINT, signal.default_int_handler)
        lnnlib.run_experiment(steps=1)
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        lnnlib.cli.main(["experiment", "--steps", "1e11"])"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (128 + signal.SIGINT, "lnnlib: stopped\n")
