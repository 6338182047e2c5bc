import itertools
import math

import numpy as np
import pandas as pd
import pytest

import lnnlib
from lnnlib.sweeps import chunks
from lnnlib.sweeps.grid import Grid

LISTS = {
    "depths": [3, 1, 2],
    "width": [1, 3],
    "noise": [0.5, 0.0, 0.1, 0.2, 0.3],
    "features": [2, 1],
    "init": ["orthogonal", "default"],
    "optimizer": ["gd", "adam"],
    "lr": [0.01, 2.0],
}
KEYS = ["depth", "width", "noise", "features", "init", "optimizer", "lr", "trial"]
RESULTS = ["train_mse", "test_mse", "deviation", "status"]


def assert_equals_experiment(table, **settings):
    for name, values in lnnlib.run_experiment(**settings).columns().items():
        assert table[name].tolist() == values.tolist(), name


@pytest.fixture(scope="module")
def table():
    return lnnlib.sweep(**LISTS, trials=3, steps=40, seed=7)


def test_one_row_a_run_in_the_order_given(table):
    assert list(table) == KEYS + RESULTS
    rows = list(table[KEYS].itertuples(index=False, name=None))
    assert rows == list(itertools.product(*LISTS.values(), range(3)))
    assert (table.attrs["steps"], table.attrs["seed"]) == (40, 7)


def test_every_run_has_the_bits_of_run_experiment(table):
    names = ["width", "features", "init", "optimizer", "lr"]
    for values, rows in table.groupby(names, observed=True):
        options = dict(zip(names, values, strict=True)) | {"trials": 3, "steps": 40, "seed": 7}
        assert_equals_experiment(rows, depths=LISTS["depths"], noise=LISTS["noise"], **options)
    assert set(table.status) == {"converged", "unfinished", "diverged"}
    assert np.isinf(table.test_mse[table.status == "diverged"]).all()


def test_a_row_agrees_with_autograd_on_the_raw_rows(table):
    (row,) = table.query(
        "depth == 3 and width == 3 and noise == 0.3 and features == 2 and init == 'default' "
        "and optimizer == 'gd' and lr == 0.01 and trial == 2"
    ).itertuples()
    data = lnnlib.synthetic(0.3, seed=7, trial=2, features=2)
    run = lnnlib.train(data.x_train, data.y_train, 3, 3, 40, 0.01, seed=7, trial=2, engine="torch")
    errors = data.x_test @ run.slope + run.intercept - data.y_test
    assert row.test_mse == pytest.approx(np.mean(errors**2), rel=1e-9)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("features", [1, 12])
def test_neither_chunks_nor_threads_change_a_bit(monkeypatch, threads, features):
    monkeypatch.setattr(chunks, "MOST_RUNS", 32)
    settings = {"depths": [4, 1, 2], "noise": LISTS["noise"], "features": features}
    settings |= {"trials": 9, "first_trial": 5, "steps": 30, "correlation": 0.5}
    assert_equals_experiment(lnnlib.sweep(**settings, threads=threads), **settings)


def test_arrays_ranges_and_single_values_are_all_settings():
    plain = lnnlib.sweep(depths=[1, 2], noise=[0.5], lr=[0.25], trials=2, steps=5)
    other = lnnlib.sweep(depths=np.arange(1, 3), noise=0.5, lr=iter([0.25]), trials=2.0, steps=5)
    pd.testing.assert_frame_equal(plain, other, check_exact=True)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"depths": [1, 0]}, "depths must be at least 1"),
        ({"width": [2, 1.5]}, "width must be a whole number"),
        ({"noise": [0.1, math.nan]}, "noise must be a finite number"),
        ({"features": [1, 5_000]}, "features must be at most 1,000"),
        ({"init": ["default", "he"]}, "init must be one of"),
        ({"optimizer": []}, "optimizer is empty"),
        ({"lr": [0.1, -1]}, "lr must not be negative"),
        ({"lr": [0.1, 0.1]}, "lr holds a value twice"),
        ({"depths": [50, 1], "width": [1, 1_000]}, "parameters; the limit is"),
        ({"threads": 0}, "threads must be at least 1"),
        ({"client": 8786}, "client must be a Dask client"),
        ({"trials": 10**12}, "runs, above the limit of 50,000,000"),
        ({"width": range(1, 10**15)}, "width must have at most 100,000 values"),
        ({"width": range(1, 101), "features": range(1, 101)}, "400,000 settings, above the limit"),
    ],
)
def test_bad_settings_are_refused_before_any_file(tmp_path, settings, message):
    with pytest.raises(ValueError, match=message):
        lnnlib.sweep(**settings, out=tmp_path / "runs")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("settings", "count", "runs"),
    [
        ({"depths": range(1, 11), "trials": 100}, 1, 4_000),
        ({"depths": range(1, 11), "trials": 25_000}, 16, 65_440),
        ({"depths": 50, "width": 32, "trials": 100_000}, 8_334, 48),
        ({"depths": 50, "width": 32, "trials": 10_000_000}, 100_000, 400),
    ],
)
def test_the_cuts_of_format_1(settings, count, runs):
    usual = {"width": 1, "features": 1, "init": "default", "optimizer": "gd", "lr": 1e-3}
    grid = Grid.of(noise=[0.05, 0.15, 0.3, 0.5], **usual | settings)
    sizes = [math.prod(map(len, chunk.axes.values())) for chunk in chunks.divide(grid)]
    assert (len(sizes), max(sizes), sum(sizes)) == (count, runs, math.prod(grid.shape))
