import os
import subprocess
import sys

import numpy as np
import pytest

import lnnlib
from lnnlib.cli import main
from lnnlib.training.status import STATUSES


def test_the_summary_counts_diverged_runs_and_says_what_the_means_cover(capsys):
    main(["sweep", "--depths", "3", "--noise", "0.1", "--lr", "0.01,0.3", "50", "--steps", "200"])
    title, _, *rows, note = capsys.readouterr().out.splitlines()
    assert title.startswith("300 runs of 200 steps: depth 3, width 1, noise 0.1,")
    counts = []
    for lr, row in zip([0.01, 0.3, 50.0], rows, strict=True):
        runs = lnnlib.run_experiment(3, 0.1, steps=200, lr=lr)
        ends = [np.sum(runs.status == word) for word in STATUSES]
        kept = [errors[~runs.diverged] for errors in (runs.test_mse, runs.deviation)]
        means = [f"{errors.mean():.4g}" if errors.size else "-" for errors in kept]
        assert row.split() == [str(lr), *map(str, ends), *means]
        counts.append(runs.diverged.sum())
    assert 0 == counts[0] < counts[1] < counts[2] == 100
    assert note.startswith(f"{sum(counts)} diverged, and the means leave them out")


def test_every_option_reaches_the_sweep(tmp_path):
    words = "--depths 1-2 --width 2,3 --noise 0.1 --features 1 2 --init xavier,zeros"
    words += " --optimizer gd adam --lr 0.1 --trials 2 --steps 1e1 --seed 3"
    assert main(["sweep", *words.split(), "--out", str(tmp_path)]) == 0
    expected = lnnlib.sweep(
        depths=[1, 2], width=[2, 3], noise=0.1, features=[1, 2], init=["xavier", "zeros"],
        optimizer=["gd", "adam"], lr=0.1, trials=2, steps=10, seed=3,
    )  # fmt: skip
    assert lnnlib.read_sweep(tmp_path).equals(expected)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--init default he", "init must be one of"),
        ("--trials 1e9", "above the limit"),
        ("--scheduler tcp://127.0.0.1:1", 'needs Dask, which is the extra "cluster"'),
    ],
)
def test_a_refusal_is_one_line_and_status_2(words, cause, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "lnnlib.sweeps.cluster", raising=False)
    with pytest.raises(SystemExit, match="2"):
        main(["sweep", *words.split()])
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "lnnlib", "sweep", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "numpy" in imports
    assert not {"pandas", "pyarrow", "filelock", "distributed", "llvmlite"} & set(imports)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_a_million_runs_stay_under_1_gb(tmp_path):
    code = (
        "import sys; from lnnlib.cli import main; main(sys.argv[1:]); "
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    words = ["sweep", "--trials", "25000", "--steps", "10", "--out", os.fspath(tmp_path)]
    output = subprocess.check_output([sys.executable, "-c", code, *words], text=True)
    assert output.startswith("1,000,000 runs")
    assert int(output.split()[-1]) * 1024 < 10**9
    last = lnnlib.run_experiment(10, 0.5, trials=1, steps=10, first_trial=24_999)
    assert lnnlib.read_sweep(tmp_path).test_mse.iloc[-1] == last.test_mse.item()
