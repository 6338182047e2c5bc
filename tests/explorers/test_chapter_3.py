"""Chapter 3's explorers bear out the answers to its Predicts."""

import numpy as np
import pytest

from lnnlib.explorers import EXPLORERS
from lnnlib.jobs import finish


def view(name, **values):
    return finish(EXPLORERS[name].run(values))


def test_the_noise_follows_the_intercept():
    spreads, intercepts = [], []
    for seed in range(30):
        cloud = view("generator", seed=seed).charts[0].marks[0]
        fit = np.polyfit(cloud.x, cloud.y, 1)
        spreads.append(np.std(cloud.y - np.polyval(fit, cloud.x)))
        intercepts.append(abs(fit[1]))
    assert max(spreads) > 10 * min(spreads)
    assert spreads == pytest.approx(0.3 * np.array(intercepts), rel=0.15, abs=0.03)


@pytest.mark.parametrize("seed", range(5))
def test_ten_times_the_steps_lower_the_deep_rows_and_leave_regression(seed):
    values = {"depths": [1, 6, 8, 10], "noise": [0.05], "seed": seed}
    before, after = (
        view("rerun", steps=steps, **values).charts[1].marks[0].y for steps in (10_000, 100_000)
    )
    assert after[0] == pytest.approx(before[0])
    assert (after[1:] < 0.9 * before[1:]).all()


def test_a_depth_where_every_run_diverged_is_said_to_have():
    reading = view("rerun", depths=[1], lr=2, trials=5).reading
    assert reading.endswith("every run of depth 1 diverged.")


def test_the_advice_names_the_slider():
    assert "With Step size α = " in view("rerun", lr=2, trials=5).notes[0]
