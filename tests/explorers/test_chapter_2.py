"""Chapter 2's explorers bear out the answers to its Predicts."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lnnlib.explorers import EXPLORERS
from lnnlib.jobs import finish

STOPS = {name: control.values for name, control in EXPLORERS["landscape"].controls.items()}


def view(name, **values):
    return finish(EXPLORERS[name].run(values))


@pytest.mark.parametrize("seed", range(10))
def test_a_new_layer_keeps_the_others_and_flattens_the_line(seed):
    views = [view("collapse", depth=depth, seed=seed) for depth in range(1, 11)]
    lines = [one.charts[0].marks[-1] for one in views]
    assert (np.diff([np.ptp(one.y) for one in lines]) < 0).all()
    for alone, among in zip(lines, views[-1].charts[0].marks, strict=True):
        assert np.array_equal(alone.y, among.y)


def test_the_first_layers_gradient_is_typically_some_thousand_times_smaller():
    bars = [view("gradients", seed=seed).charts[0].marks for seed in range(100)]
    ratios = np.array([one[-1].top[0] / one[0].top[0] for one in bars])
    assert 300 < np.median(ratios) < 10_000
    assert (ratios > 1).mean() > 0.9


@given(w1=st.sampled_from(STOPS["w1"]), w2=st.sampled_from(STOPS["w2"]))
def test_only_the_diagonal_ends_in_the_saddle(w1, w2):
    ending = "in the saddle" if w1 == -w2 else "on a green curve"
    assert ending in view("landscape", w1=w1, w2=w2).reading
    assert "in the saddle" in view("landscape", w1=w1, w2=-w1).reading


@given(**{name: st.sampled_from(STOPS[name]) for name in ("w1", "w2", "lr")})
def test_the_ending_is_that_of_a_plain_loop(w1, w2, lr):
    reading, (u, v), slopes = view("landscape", w1=w1, w2=w2, lr=lr).reading, (w1, w2), []
    for _ in range(4_000):
        u, v = u - 2 * lr * (u * v - 1) * v, v - 2 * lr * (u * v - 1) * u
        slopes.append(u * v)
    if "diverges" in reading:
        assert not abs(slopes[399]) < 10
    elif "bouncing" in reading:
        assert lr >= 0.2
    else:
        assert slopes[-1] == pytest.approx(0 if "saddle" in reading else 1, abs=0.01)


@pytest.mark.parametrize(
    ("values", "ending"),
    [
        ({"w1": 1.2, "w2": 1.2, "lr": 0.5}, "bouncing"),
        ({"w1": 1, "w2": -1, "lr": 0.5}, "bouncing"),
        ({"w1": 0, "w2": 0}, "in the saddle"),
        ({"w1": 0, "w2": 0.05, "lr": 0.005}, "still on its way"),
        ({"w1": 2, "w2": 2, "lr": 0.5}, "diverges"),
    ],
)
def test_each_ending_is_named(values, ending):
    assert ending in view("landscape", **values).reading


def test_the_plane_picks_the_start():
    assert view("landscape").charts[0].picks == ("w1", "w2")


@given(
    w1=st.sampled_from(STOPS["w1"]),
    w2=st.sampled_from(STOPS["w2"]),
    lr=st.sampled_from([0.005, 0.5]),
)
def test_the_advice_is_a_stop_of_the_slider_that_works(w1, w2, lr):
    notes = " ".join(view("landscape", w1=w1, w2=w2, lr=lr).notes)
    for better in re.findall(r"With Step size α = (\S+) it converges", notes):
        assert float(better) in STOPS["lr"]
        assert "green curve" in view("landscape", w1=w1, w2=w2, lr=float(better)).reading


def test_a_run_that_bounces_gets_advice():
    assert "With Step size α = " in view("landscape", w1=1.2, w2=1.2, lr=0.5).notes[0]
