import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lnnlib

CARS = lnnlib.auto_mpg()


@pytest.mark.parametrize("standardize", [False, True])
def test_history_is_what_the_recorded_layers_give_on_the_rows(standardize):
    data = lnnlib.synthetic(0.5, features=2)
    x, x_test = 2 * data.x_train + 1, 2 * data.x_test + 1
    options = {"test": (x_test, data.y_test), "record": 20, "record_layers": True}
    run = lnnlib.train(x, data.y_train, 3, 2, 100, standardize=standardize, **options)
    best, history = lnnlib.least_squares(x, data.y_train), run.history
    assert history.steps.tolist() == [0, 20, 40, 60, 80, 100]
    for k in range(6):
        line = lnnlib.collapse([(w[k], b[k]) for w, b in history.layers])
        deviation = abs(line.slope - best.slope).sum() + abs(line.intercept - best.intercept)
        assert history.train_mse[k] == pytest.approx(line.mse(x, data.y_train))
        assert history.test_mse[k] == pytest.approx(line.mse(x_test, data.y_test))
        assert history.deviation[k] == pytest.approx(deviation)
    assert lnnlib.collapse(run.layers).slope == pytest.approx(run.slope)


def test_a_million_steps_keep_a_small_history():
    steps = lnnlib.train([-1, 1], [0, 1], steps=1e6).history.steps
    assert (steps[0], steps[-1]) == (0, 10**6)
    assert 50 < len(steps) <= 101


def test_a_tiny_error_survives_a_huge_variance():
    x, noise = np.random.default_rng(0).normal(size=(2, 500))
    y = 1e6 * x + 1e-3 * noise
    run = lnnlib.train(x, y, lr=0.1)
    assert run.history.train_mse[-1] == pytest.approx(run.mse(x, y), rel=1e-5)


def test_standardising_reports_the_line_in_pounds():
    run = lnnlib.train(CARS.weight, CARS.mpg, depth=2, steps=50_000, standardize=True)
    assert run.status == "converged"
    assert [run.slope[0], run.intercept] == pytest.approx([-0.00764734254, 46.2165245])


@pytest.mark.parametrize("standardize", [False, True])
def test_a_run_continues_from_its_layers(standardize):
    x, y = CARS.weight / 1000, CARS.mpg
    half, whole = (lnnlib.train(x, y, 3, 2, n, 1e-4, standardize=standardize) for n in (100, 200))
    rest = lnnlib.train(x, y, steps=100, lr=1e-4, init=half.layers, standardize=standardize)
    assert rest.slope == pytest.approx(whole.slope, rel=1e-10)


@pytest.mark.parametrize("engine", ["fast", "torch"])
@pytest.mark.parametrize("steps", [3, 300])
def test_a_blow_up_is_named_and_its_advice_is_safe(engine, steps):
    run = lnnlib.train(CARS.weight, CARS.mpg, steps=steps, engine=engine)
    assert run.status == "diverged"
    assert run.history.train_mse[-1] == np.inf
    errors = lnnlib.train(CARS.weight, CARS.mpg, **{"steps": steps} | run.advice).history.train_mse
    assert errors[-1] < errors[0]


@given(st.integers(0, 99), st.integers(1, 4))
def test_the_largest_stable_step_is_the_edge(seed, features):
    data = lnnlib.synthetic(seed=seed, features=features)
    x = 3 * data.x_train + 1
    below, above = (
        lnnlib.train(x, data.y_train, lr=share * lnnlib.largest_stable_step(x)).status
        for share in (0.99, 1.01)
    )
    assert (below, above) == ("converged", "diverged")


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_status_does_not_depend_on_the_size_of_y(scale):
    x, y = [-1, 0, 1], scale * np.array([1, 3, 2])
    statuses = [lnnlib.train(x, y, steps=steps, init="zeros").status for steps in (100, 10_000)]
    assert statuses == ["unfinished", "converged"]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    ("x", "y"),
    [([1], [5]), ([0.1] * 7, range(7)), ([-1, 0, 1], [0.1] * 3), ([[1, 2], [-1, -2]], [0, 1])],
)
def test_degenerate_data_still_converge(x, y, standardize):
    run = lnnlib.train(x, y, lr=0.01, standardize=standardize)
    assert run.status == "converged"
    assert run.predict(x) == pytest.approx(lnnlib.least_squares(x, y).predict(x), abs=1e-6)
