"""The Predicts of chapters 4 to 6 have the answers that their explorers give, on any seed."""

import numpy as np
import pytest

import lnnlib
from lnnlib.analysis.escape import by_ratio, escape_times
from lnnlib.charts.layout import lay_out
from lnnlib.explorers import EXPLORERS
from lnnlib.jobs import finish

SEEDS = range(8)


def view(name, **values):
    return finish(EXPLORERS[name].run(values))


def mark(shown, label):
    (found,) = (one for chart in shown.charts for one in chart.marks if one.label == label)
    return found


def first(curve, reached):
    assert reached.any()
    return curve.x[reached.argmax()]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_run_arrives_and_depth_50_waits_a_trillion_times_longer(seed):
    ten, fifty = (mark(view("share", depth=L, seed=seed), f"{L} layers") for L in (10, 50))
    assert ten.y[-1] == fifty.y[-1] == 1
    assert first(fifty, fifty.y >= 0.5) > 1e12 * first(ten, ten.y >= 0.5)


@pytest.mark.parametrize("name", ["race", "inside", "share"])
def test_flow_is_named_and_so_is_a_wait_that_no_computer_gets_through(name):
    (near,), (far,) = (view(name, depth=depth).notes for depth in (10, 50))
    assert "gradient flow" in near
    assert "rounded away" not in near
    assert "rounded away" in far


@pytest.mark.parametrize("seed", SEEDS)
def test_the_race_shows_what_real_steps_do(seed):
    data = lnnlib.synthetic(0.3, seed)
    real = lnnlib.train(
        data.x_train, data.y_train, 6, steps=10**6, seed=seed, record=by_ratio(10**6)
    )
    curve = view("race", seed=seed, depth=6).charts[1].marks[-2]
    shown = np.interp(real.history.steps[1:], curve.x, curve.y)
    assert np.median(abs(shown / real.history.train_mse[1:] - 1)) < 0.01


def test_the_race_runs_to_the_end_at_its_greatest_depth():
    last = EXPLORERS["race"].controls["step"].values[-1]
    for seed in SEEDS:
        regression, deep = view("race", depth=50, seed=seed, step=last).charts[0].marks[1:]
        np.testing.assert_allclose(deep.y, regression.y, atol=1e-4)


def test_the_intercept_comes_first_and_a_late_slope_comes_all_at_once():
    waited = 0
    for seed in range(20):
        shown, data = view("inside", seed=seed), lnnlib.synthetic(0.3, seed)
        slope, intercept = mark(shown, "slope"), mark(shown, "intercept")
        assert first(intercept, abs(intercept.y - data.y_train.mean()) < 0.05) < 5_000
        begun, done = (first(slope, slope.y / slope.y[-1] > part) for part in (0.1, 0.9))
        if begun > 20_000:
            waited += 1
            assert done < 1.5 * begun
    assert waited > 10


def halfway(label, **values):
    curve = mark(view("theory", **values), label)
    return np.interp(0.5, np.maximum.accumulate(curve.y), curve.x)


def test_a_ten_times_smaller_start_adds_a_fixed_wait():
    waits = [halfway("gradient descent", start=start) for start in (1e-2, 1e-3, 1e-4, 1e-5, 1e-6)]
    np.testing.assert_allclose(np.diff(waits), np.log(10) / 0.004, rtol=0.02)


@pytest.mark.parametrize("start", [1e-5, 1e-3, 0.1])
def test_unequal_weights_beat_the_theory_and_a_bias_lags_it(start):
    even = halfway("Saxe's solution", start=start)
    assert all(halfway("gradient descent", start=start, ratio=k) < even for k in (2, 10, 1000))
    assert all(halfway("gradient descent", start=start, bias=b) > even for b in (0.25, 0.5, 1))


def test_theory_keeps_every_dot_on_its_axis():
    shown = view("theory", lr=0.1, ratio=20, start=0.5)
    assert mark(shown, "gradient descent").y.max() > 1.4
    assert all(all(drawn["inside"]) for drawn in lay_out(shown.charts[0])["marks"])


def test_theory_measures_its_gap_between_the_dots_too():
    layers = [([[np.sqrt(500)]], [0]), ([[np.sqrt(0.0005)]], [0])]
    slope = lnnlib.train([-1, 1], [-1, 1], init=layers, record=1).history.slope[:, 0]
    gap = abs(slope - 1 / (1 + np.exp(-0.004 * np.arange(len(slope))))).max()
    assert view("theory", ratio=1000, start=0.5).reading.endswith(f" {gap:.2g}.")


@pytest.mark.parametrize("ratio", [10, 1000])
def test_theory_advises_a_step_that_its_slider_has_and_that_works(ratio):
    start = {"ratio": ratio, "start": 0.5}
    lr = float(view("theory", lr=1, **start).reading.split("Step size α = ")[1].split()[0])
    assert lr in EXPLORERS["theory"].controls["lr"].values
    calm = view("theory", lr=lr, **start)
    assert (calm.charts[0].note, calm.notes) == ("", [])


def test_advice_uses_the_names_of_the_controls():
    assert "With Step size α = " in " ".join(view("cures", lr=0.5).notes)
    exploded = " ".join(view("cures", init="normal", width=4).notes)
    assert "the start (Start = normal) is too large" in exploded


@pytest.mark.parametrize("seed", SEEDS)
def test_width_helps_and_adam_helps_more_than_momentum(seed):
    changes = {}, {"width": 4}, {"optimizer": "momentum"}, {"optimizer": "adam"}
    plain, wide, momentum, adam = (
        mark(view("cures", seed=seed, **change), "yours").y[-1] for change in changes
    )
    assert wide > plain + 0.2
    assert plain < momentum < 0.9 < adam


def test_cures_says_that_adam_can_leave_and_that_the_baselines_stay():
    settings = {"optimizer": "adam", "lr": 0.1}
    runs = lnnlib.run_experiment(10, 0.05, 48, record=by_ratio(10_000), **settings)
    left = np.sum(np.isfinite(escape_times(runs.history)) & ~runs.converged)
    shown, plain = view("cures", **settings), view("cures")
    assert shown.notes[0].startswith(f"{left} of your networks arrived and then left")
    assert "α = 0.001" in shown.notes[-1]
    assert plain.notes == shown.notes[-1:]
    for label in "linear regression", "the paper's network":
        assert np.array_equal(mark(shown, label).y, mark(plain, label).y)


@pytest.mark.parametrize("seed", SEEDS)
def test_features_help_depth_4_and_correlation_stalls_regression(seed):
    shown = view("features", seed=seed)
    one, eight = mark(shown, "1 feature"), mark(shown, "8 features")
    assert eight.y[eight.x == 4] > one.y[one.x == 4]
    assert mark(view("features", seed=seed, correlation=0.9), "8 features").y[0] < 0.1


@pytest.mark.parametrize("seed", SEEDS)
def test_means_of_100_trials_differ_more_than_twofold(seed):
    means = mark(view("wobble", seed=seed), "one repeat").y
    assert len(means) == 20
    assert means.max() > 2 * means.min()
