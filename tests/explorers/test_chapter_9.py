"""Chapter 9's explorers bear out the answers to its Predicts."""

import numpy as np
import pytest

from lnnlib.data.structured import sparse
from lnnlib.explorers import EXPLORERS
from lnnlib.jobs import finish

SINGULAR_VALUES = np.sqrt([15, 7, 3, 3, 1, 1, 1, 1])


def view(name, **values):
    return finish(EXPLORERS[name].run(values))


def halfway(**values):
    _, *curves = view("modes", **values).charts[0].marks
    assert [curve.y[-1] for curve in curves] == pytest.approx(SINGULAR_VALUES, rel=0.02)
    return np.array([curve.x[np.argmax(curve.y > curve.y[-1] / 2)] for curve in curves])


def misses(seed, used=3, **values):
    """Of least squares, and of the network."""
    charts = view("sparse", seed=seed, used=used, **values).charts
    truth = sparse(used=used, seed=seed)[2]
    return [np.linalg.norm(chart.marks[1].top - truth) for chart in charts]


@pytest.mark.parametrize("seed", range(10))
def test_two_layers_take_the_modes_in_turn_and_one_takes_them_together(seed):
    steps = halfway(seed=seed)
    assert steps[0] < steps[1] < min(steps[2:4]) <= max(steps[2:4]) < min(steps[4:])
    assert min(steps[4:]) > 2 * steps[1]
    assert np.ptp(halfway(seed=seed, depth=1)) == 0


@pytest.mark.parametrize("start", EXPLORERS["modes"].controls["start"].values)
@pytest.mark.parametrize("depth", [1, 2])
def test_every_mode_gets_halfway_within_the_chart(depth, start):
    """The reading says when they do."""
    last = EXPLORERS["modes"].controls["step"].values[-1]
    for seed in range(5):
        assert "8 of the 8" in view("modes", depth=depth, start=start, seed=seed, step=last).reading


@pytest.mark.parametrize("seed", range(10))
def test_a_small_start_finds_a_sparse_answer_and_a_large_one_does_not(seed):
    least_squares, small = misses(seed, scale=0.001)
    assert small < 0.05 < 1 < least_squares < misses(seed, scale=1)[1]


def test_least_squares_is_usually_closer_when_many_features_matter():
    least_squares, network = np.transpose([misses(seed, 30, scale=0.001) for seed in range(10)])
    assert network.min() > 3
    assert np.mean(least_squares < network) > 0.7


def test_the_data_stay_while_rows_and_slopes_are_added():
    (x, _, few), (more_rows, _, many) = sparse(20, 3), sparse(40, 10)
    assert np.array_equal(x, more_rows[:20])
    assert np.array_equal(few[few != 0], many[few != 0])
    assert (np.count_nonzero(few), np.count_nonzero(many)) == (3, 10)
