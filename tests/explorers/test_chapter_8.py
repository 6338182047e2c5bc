"""Chapter 8's explorers bear out the answers to its Predicts."""

import numpy as np
import pytest

import lnnlib
from lnnlib.charts.endings import ends
from lnnlib.explorers import EXPLORERS
from lnnlib.jobs import finish


def view(name, **values):
    return finish(EXPLORERS[name].run(values))


def runs(chart, *statuses):
    """The best slope and the last D of the runs that are drawn with these statuses, or with any."""
    marks = [m for m in chart.marks if m.kind == "dots" and (m.label in statuses or not statuses)]
    return np.hstack([np.empty((2, 0)), *([mark.x, mark.y] for mark in marks)])


def test_a_steeper_slope_makes_five_layers_cycle():
    assert view("step-size").reading.endswith("settled at 1.2.")
    path = view("step-size", slope=1.7).charts[1].marks[1].y
    assert path[-2:] == pytest.approx(path[-4:-2])
    assert min(path[-2:]) < 1.5 < 1.9 < max(path[-2:])


@pytest.mark.parametrize("slope", [1.4, 1.5, 1.6, 1.7])
def test_the_border_is_where_equal_weights_stop_settling(slope):
    shown = view("step-size", slope=slope)
    _, border, run = shown.charts[0].marks
    assert ("has settled" in shown.reading) == (run.y[0] < np.interp(slope, border.x, border.y))


def test_one_layer_learns_every_slope():
    for slope in EXPLORERS["step-size"].controls["slope"].values:
        assert "has settled" in view("step-size", slope=slope, depth=1).reading


@pytest.mark.parametrize("depth", [2, 5, 10])
def test_no_run_settles_inside_the_shaded_part(depth):
    controls, settled = EXPLORERS["step-size"].controls, 0
    for slope in controls["slope"].values[::3]:
        for lr in controls["lr"].values:
            shown = view("step-size", slope=slope, lr=lr, depth=depth)
            border = shown.charts[0].marks[1]
            if "has settled" in shown.reading:
                settled += 1
                assert lr < 1.001 * np.interp(slope, border.x, border.y)
    assert settled > 10


@pytest.mark.parametrize("seed", range(5))
def test_float32_stops_most_runs_and_more_steps_free_none(seed):
    double, single, longer = (
        view("endings", seed=seed, **values).charts[1]
        for values in ({}, {"dtype": "float32"}, {"dtype": "float32", "steps": 200_000})
    )
    assert runs(double, "stuck").size == 0
    assert runs(double, "unfinished").shape[1] > 90
    stuck = runs(single, "stuck")
    assert stuck.shape[1] > 50
    assert stuck[1] == pytest.approx(stuck[0], rel=0.15, abs=0.02)
    assert set(map(tuple, stuck.T)) <= set(map(tuple, runs(longer, "stuck").T))


@pytest.mark.parametrize("seed", range(5))
def test_weight_decay_flattens_most_runs_of_depth_10_and_few_of_depth_2(seed):
    def drawn(**values):
        return view("endings", lr=0.01, steps=100_000, seed=seed, **values).charts[1]

    assert runs(drawn(depth=10), "converged").shape[1] > 50
    slope, deviation = runs(drawn(depth=10, decay=0.01))
    assert np.mean(deviation > 0.95 * slope) > 0.6
    assert runs(drawn(depth=2, decay=0.01))[1].max() < 0.05


def test_each_dot_stands_at_its_own_best_slope():
    chart = ends(lnnlib.run_experiment([1, 3], [0.3, 0.5], trials=6, steps=0))
    sets = (lnnlib.synthetic(0.3, trial=trial) for trial in range(6))
    slopes = [abs(np.polyfit(one.x_train[:, 0], one.y_train, 1)[0]) for one in sets]
    assert runs(chart)[0] == pytest.approx(slopes)
