import numpy as np
import pytest
from scipy import integrate

import lnnlib
from lnnlib.analysis import theory
from lnnlib.analysis.escape import by_ratio, escape_times
from lnnlib.training.engines import flow

TOLERANCE = 1e-3  # on a whole path, as the docs state it


@pytest.mark.parametrize(
    "options",
    [
        {"depths": range(2, 16)},
        {"depths": [4, 12], "width": 3},
        {"depths": 6, "width": 2, "features": 3, "outputs": 2},
    ],
)
def test_it_arrives_when_plain_descent_does(options):
    record = by_ratio(10**6, per_decade=50)
    ours, plain = (
        escape_times(
            lnnlib.run_experiment(
                noise=0.05, trials=64, steps=10**6, engine=engine, record=record, **options
            ).history
        )
        for engine in ("flow", "fast")
    )
    arrived = plain < 0.98e6
    assert arrived.mean() > 0.5
    assert (abs(ours[arrived] / plain[arrived] - 1) < 0.02).mean() >= 0.99
    assert (ours[~arrived] > 0.96e6).all()


@pytest.mark.parametrize(
    ("features", "outputs", "options"),
    [
        (1, 1, {"depth": 8}),
        (2, 1, {"depth": 5, "width": 3}),
        (3, 2, {"depth": 3, "width": 2, "init_scale": 0.05}),
        (3, 3, {"depth": 3, "width": 2}),
        (5, 1, {"depth": 3, "diagonal": True, "bias": False, "init_scale": 0.2}),
    ],
)
def test_it_follows_scipys_stiff_solver(tools, features, outputs, options):
    x, y = tools.rows(0, features, outputs)
    run = lnnlib.train(x, y, steps=10**7, engine="flow", record_layers=True, **options)
    first = [(w[0], b[0]) for w, b in run.history.layers]
    ends = np.cumsum([part.size for layer in first for part in layer])

    def pull(_, p):
        """Backpropagation on the rows, written out."""
        parts, inputs, slopes = np.split(p, ends), [x], []
        layers = [
            (parts[2 * k].reshape(w.shape), parts[2 * k + 1]) for k, (w, _) in enumerate(first)
        ]
        for w, b in layers:
            inputs.append(inputs[-1] @ w.T + b)
        back = 2 * (inputs.pop() - y) / y.size
        for w, _ in reversed(layers):
            dw = back.T @ inputs.pop()
            dw = dw * np.eye(len(w)) if options.get("diagonal") and slopes else dw
            slopes.insert(0, (dw, back.sum(axis=0) * options.get("bias", True)))
            back = back @ w
        return -tools.flat(slopes)

    times = 1e-3 * run.history.steps
    exact = integrate.solve_ivp(
        pull, times[[0, -1]], tools.flat(first), "LSODA", times, rtol=1e-10, atol=1e-13
    )
    ours = [tools.flat([(w[k], b[k]) for w, b in run.history.layers]) for k in range(len(times))]
    np.testing.assert_allclose(ours, exact.y.T, rtol=TOLERANCE, atol=TOLERANCE)


def test_it_follows_saxes_solution():
    run = lnnlib.train([-1, 1], [-2, 2], init=[([[1e-6]], [0])] * 2, engine="flow", record=100)
    expected = theory.saxe_slope(run.history.steps, 1e-12, 2, 1e-3)
    np.testing.assert_allclose(run.history.slope[:, 0], expected, rtol=TOLERANCE)


def test_it_waits_as_long_as_the_closed_form_says():
    wait = theory.plateau_steps(0.3**50, 1, 50, 1e-3)
    before, after = (
        lnnlib.train([-1, 1], [-1, 1], steps=steps, init=[([[0.3]], [0])] * 50, engine="flow")
        for steps in (round(wait * (1 - TOLERANCE)), round(wait * (1 + TOLERANCE)))
    )
    assert wait > 1e25
    assert (before.status, after.status) == ("unfinished", "converged")


def test_every_depth_50_network_arrives_and_records_change_nothing():
    some, none = (
        lnnlib.run_experiment(50, 0.05, 40, 1e40, engine="flow", record=record)
        for record in (by_ratio(1e40, 3), [])
    )
    assert some.converged.all()
    assert 1e19 < np.median(escape_times(some.history)) < 1e24
    assert np.array_equal(some.test_mse, none.test_mse)


def test_a_mode_can_wait_beside_a_learned_one_until_rounding_hides_it(monkeypatch):
    options = {"engine": "flow", "features": 2, "outputs": 2, "width": 2, "record": []}
    monkeypatch.setattr(flow, "MOST_TRIES", 5_000)
    assert lnnlib.run_experiment(20, 0.05, 6, 1e30, **options).converged.all()
    with pytest.raises(ValueError, match="cannot follow a run past step"):
        lnnlib.run_experiment(40, 0.05, 1, 1e30, **options)


@pytest.mark.parametrize(("slope", "unstable"), [(15, True), (2, False)])
def test_it_says_where_plain_descent_would_not_be_stable(slope, unstable):
    run = lnnlib.train([-1, 1], [-slope, slope], 10, steps=1e12, engine="flow")
    assert (run.status, "would not be stable" in run.message) == ("converged", unstable)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"depth": 3, "init": "zeros", "width": 3}, "stuck"),
        ({"depth": 3, "width": 2}, "stuck"),
        ({"depth": 3, "width": 3}, "converged"),
        ({"depth": 1, "lr": 0}, "stuck"),
        ({"depth": 400, "width": 8, "init": "normal"}, "diverged"),
    ],
)
def test_it_ends_whatever_the_network_can_do(tools, options, status):
    assert lnnlib.train(*tools.rows(0, 3, 3), steps=1e40, engine="flow", **options).status == status
