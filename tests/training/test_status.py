import copy
import pickle

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import lnnlib
from lnnlib.analysis import derivatives
from lnnlib.training import advice
from lnnlib.training.given import Given

DATA = lnnlib.synthetic()
X, Y = DATA.x_train, DATA.y_train
WIDE = np.random.default_rng(0).normal(size=(50, 3))
CASES = {
    "a step too large for any minimum": (
        ([-1, 1], [-15, 15], {"depth": 10, "steps": 2 * 10**6}),
        ("oscillating", "too large a step for a minimum", "lr"),
    ),
    "zeros": ((X, Y, {"depth": 3, "init": "zeros"}), ("stuck", "exact saddle", "init")),
    "zeros, with Adam and standardising": (
        (X, Y, {"depth": 3, "init": "zeros", "optimizer": "adam", "standardize": True}),
        ("stuck", "exact saddle", "init"),
    ),
    "given zeros": (
        (X, Y, {"init": [([[0]], [0])] * 2, "batch_size": 100}),
        ("stuck", r"start (as given) is an exact saddle", "init"),
    ),
    "no step": ((X, Y, {"lr": 0}), ("stuck", "lr=0 moves nothing", "lr")),
    "weight decay": (
        (X, Y, {"depth": 6, "weight_decay": 0.1, "lr": 0.01, "steps": 20_000}),
        ("stuck", "weight_decay=0.1 holds", "weight_decay"),
    ),
    "rounding": (
        (X, Y, {"depth": 30, "dtype": "float32", "steps": 100_000}),
        ("stuck", "too small to change a float32", "optimizer"),
    ),
    "a bottleneck": (
        (WIDE, WIDE * [3, 2, 1], {"depth": 2, "lr": 0.01}),
        ("stuck", "width=1 is too narrow", "width"),
    ),
    "an exploding start": (
        (X, Y, {"depth": 10, "width": 4, "init": "normal"}),
        ("diverged", 'the start (init="normal") is too large', "init"),
    ),
    "raw units": (
        (np.arange(100), 2 * np.arange(100), {}),
        ("diverged", "too large a step", "standardize"),
    ),
    "too few steps": ((X, Y, {"steps": 500}), ("unfinished", "Not yet", "steps")),
}


@pytest.mark.parametrize(("given_", "expected"), CASES.values(), ids=CASES)
def test_the_cause_is_named_and_the_advice_converges(given_, expected):
    (x, y, options), (status, cause, change) = given_, expected
    run = lnnlib.train(x, y, **options)
    assert (run.status, cause in run.message, change in run.advice) == (status, True, True)
    assert all(options.get(name) != value for name, value in run.advice.items())
    assert lnnlib.train(x, y, **options | run.advice).status == "converged"


SETTINGS = st.fixed_dictionaries(
    {
        "depth": st.integers(1, 12),
        "lr": st.sampled_from([0, 0.001, 0.03, 0.1, 0.1, 0.3, 0.5]),
        "steps": st.sampled_from([0, 30, 1_000, 3_000]),
        "init": st.sampled_from(["default", "default", "normal", "identity", "zeros"]),
        "init_scale": st.sampled_from([1, 1, 1e-3]),
        "optimizer": st.sampled_from(["gd", "gd", "momentum", "adam"]),
        "weight_decay": st.sampled_from([0, 0, 0.001, 0.1]),
        "dtype": st.sampled_from(["float64", "float32"]),
        "bias": st.booleans(),
        "seed": st.integers(0, 99),
    }
)


@settings(max_examples=100)
@given(SETTINGS, st.sampled_from([1, 3]))
def test_a_run_that_cannot_converge_does_not_and_advice_helps(options, steepness):
    data = lnnlib.synthetic(seed=options["seed"], train_rows=30)
    x, y = data.x_train, steepness * data.y_train
    run = lnnlib.train(x, y, **options)
    if run.status in ("stuck", "oscillating"):
        longer = options | {"steps": 100 * max(options["steps"], 100)}
        assert lnnlib.train(x, y, **longer).status != "converged"
    if run.advice:
        better = lnnlib.train(x, y, **options | run.advice)
        assert better.status == "converged" or better.mse(x, y) < run.history.train_mse[-1]
        assert run.status != "converged"


def test_a_chaotic_run_is_oscillating_even_as_it_passes_the_best_line():
    options = {"lr": 0.1, "init": [([[0.9]], [0])] * 10, "bias": False, "record": 1}
    path = lnnlib.train([-1, 1], [-1.5, 1.5], steps=2_000, **options).history
    closest = path.steps[1_000:][path.deviation[1_000:].argmin()]
    for steps in closest, *range(1_990, 2_000):
        assert lnnlib.train([-1, 1], [-1.5, 1.5], steps=steps, **options).status == "oscillating"
    passing = lnnlib.run_experiment(10, 0.05, 1, 10**5, 0.05, first_trial=5)
    assert (passing.deviation.item() < 0.01, passing.status.item()) == (True, "oscillating")


def test_advice_is_tried_only_when_asked_for_and_within_its_budget(monkeypatch):
    run, steps, fit = lnnlib.train(X, Y, 30, steps=10**7, dtype="float32"), [], Given.fit

    def counted(self, depths, trials, recipe, *how):
        steps.append(recipe.steps)
        return fit(self, depths, trials, recipe, *how)

    monkeypatch.setattr(Given, "fit", counted)
    assert ("stuck" in repr(run), steps) == (True, [])
    assert run.advice
    assert 0 < 60 * sum(steps) <= advice.BUDGET


def test_advice_respects_the_steps_to_record():
    options = {"depth": 40, "steps": 10**8, "dtype": "float32", "record": [10**8 - 1]}
    lnnlib.train(X, Y, **options | lnnlib.train(X, Y, **options).advice).predict(X)


def test_an_explorer_gets_advice_in_its_own_words():
    run = lnnlib.train(np.arange(100) / 10, np.arange(100), lr=0.1)
    said = run.explain({"lr": "Step size α"})
    assert "Step size α = 0.1 is too large" in said
    assert "With Step size α = 0.02 it converges" in said
    assert "standardize" in run.message


def test_a_diverged_run_predicts_nothing():
    with pytest.raises(ValueError, match="no line to predict with.*standardize=True"):
        lnnlib.train(np.arange(100), np.arange(100)).predict([1])


def test_with_too_few_rows_the_line_is_one_of_many():
    data = lnnlib.synthetic(features=100, train_rows=20)
    run = lnnlib.train(data.x_train, data.y_train, lr=0.01)
    assert (run.status, "one of many lines" in run.message) == ("converged", True)
    assert "least-squares line" not in run.message


@pytest.mark.parametrize("standardize", [False, True])
def test_d_is_measured_to_the_nearest_best_line(standardize):
    run = lnnlib.train(np.hstack([X, 2 * X]) + 1, Y, lr=0.01, standardize=standardize)
    assert run.status == "converged"
    assert run.history.deviation[-1] < 1e-9 < run.history.deviation[0]


def test_a_faint_column_is_not_overlooked():
    a, e = np.random.default_rng(0).normal(size=(2, 1000))
    x = np.column_stack([a, a + 1e-8 * e])
    run = lnnlib.train(x, e)
    assert lnnlib.least_squares(x, e).mse(x, e) < 1e-15
    assert run.status == "unfinished"
    assert run.history.train_mse[-1] == pytest.approx(run.mse(x, e), rel=1e-6)


def test_an_experiments_advice_is_a_step_that_its_networks_survive():
    result = lnnlib.run_experiment(lr=0.1)
    assert result.diverged.any()
    assert f"With lr={result.advice['lr']:g}, none diverges or oscillates." in str(result)
    assert set(lnnlib.run_experiment(**result.advice).status.flat) <= {"converged", "unfinished"}


def test_an_experiment_names_an_exploding_start():
    result = lnnlib.run_experiment(10, 0.05, 20, lr=1e-4, width=4, init="normal")
    assert 'the start (init="normal") is too large' in result.message
    assert result.advice == {"init": "default"}


@given(st.integers(1, 4), st.integers(1, 3), st.integers(1, 3), st.integers(0, 99))
@example(3, 9, 2, 0)
def test_sharpness_and_singular_values(tools, depth, width, outputs, seed):
    x, y = tools.rows(seed, 2, outputs)
    options = {"steps": 20, "record": 10, "record_layers": True, "weight_decay": 0.5, "seed": seed}
    run = lnnlib.train(x, y, depth, width, **options)
    hessian = derivatives.hessian(run.layers, x, y)
    assert run.history.sharpness[-1] == pytest.approx(np.linalg.eigvalsh(hessian)[-1] + 0.5)
    expected = np.linalg.svdvals(np.atleast_2d(run.slope))
    assert run.history.singular_values[-1] == pytest.approx(expected)


def test_results_can_be_copied_and_stored():
    run = lnnlib.train(X, Y, 3, record_layers=True)
    for result in run, lnnlib.run_experiment(2, trials=2), lnnlib.compare(X, Y, 2):
        assert str(pickle.loads(pickle.dumps(copy.deepcopy(result)))) == str(result)
