"""Chapter 1's explorers bear out the answers to its Predicts. None of them has a seed."""

import numpy as np
import pytest

import lnnlib
from lnnlib.explorers import EXPLORERS
from lnnlib.jobs import finish

CARS = lnnlib.auto_mpg()


def view(name, **values):
    return finish(EXPLORERS[name].run(values))


def mark(chart, label):
    return next(one for one in chart.marks if one.label == label)


def output(**values):
    return mark(view("neuron", **values).charts[0], "the output, φ(wx + b)")


@pytest.mark.parametrize(("activation", "middle"), [("tanh", 0), ("sigmoid", 0.5), ("identity", 0)])
def test_the_weight_steepens_and_the_bias_slides(activation, middle):
    rises = [np.diff(output(activation=activation, weight=w).y).max() for w in (0.5, 1, 2)]
    assert rises[0] < rises[1] < rises[2]
    curve = output(activation=activation, weight=2, bias=1)
    assert np.interp(middle, curve.y, curve.x) == pytest.approx(-1 / 2)
    assert np.allclose(np.diff(curve.y, 2), 0) == (activation == "identity")


@pytest.mark.parametrize("slope", [-12, -6.5, 4])
def test_the_best_bias_is_the_mean_whatever_the_weight(slope):
    def error(bias):
        return view("fit-by-hand", slope=slope, intercept=bias).charts[1].marks[-1].y[0]

    assert min([23.3, 23.4, 23.5], key=error) == round(CARS.mpg.mean(), 1)


def weights(eta):
    lines = [mark(view("descent", eta=eta, epoch=k).charts[0], "the node") for k in range(11)]
    return np.array([np.polyfit(one.x, one.y, 1)[0] for one in lines])


def test_descent_creeps_in_then_swings_then_diverges():
    gentle, swinging, wild = (weights(eta) + 6.48738174 for eta in (0.001, 0.0024, 0.0027))
    assert abs(gentle[6]) < 0.01
    for misses in swinging, wild:
        assert (misses[1:] * misses[:-1] < 0).all()
    assert (np.diff(abs(swinging)) < 0).all()
    assert (np.diff(abs(wild)) > 0).all()
    assert "overshoots" not in view("descent").reading
    assert "by less than the last" in view("descent", eta=0.0024).reading
    assert "never settles" in view("descent", eta=0.0027).reading


def test_a_large_error_is_given_as_a_number_and_stays_on_the_chart():
    least = lnnlib.least_squares(CARS.weight, CARS.mpg).mse(CARS.weight, CARS.mpg)
    error = least + (np.mean(CARS.mpg**2) - least) * (1 - 2 * 392 * 0.0026) ** 200
    shown = view("descent", eta=0.0026, epoch=100)
    assert f"error is {round(error, -3):,.0f}." in shown.reading
    assert error < shown.charts[1].y.limits[1]
