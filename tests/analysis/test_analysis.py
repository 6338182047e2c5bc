import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

import lnnlib
from lnnlib.analysis import derivatives, escape, statistics, theory
from lnnlib.models.architecture import Architecture
from lnnlib.text import wording


def flatten(layers):
    return Architecture.of(layers).flatten(layers)


@given(st.integers(0, 50), st.integers(1, 50))
def test_a_shares_interval_is_wilsons(wins, losses):
    ours = statistics.share([True] * wins + [False] * losses)
    theirs = stats.binomtest(wins, wins + losses).proportion_ci(method="wilson")
    assert [ours.low, ours.high] == pytest.approx(theirs, abs=1e-12)


def test_a_band_of_normal_means_has_the_textbook_width():
    _, low, high = statistics.band(np.random.default_rng(0).normal(size=50_000), trials=100)
    assert [low, high] == pytest.approx([-0.196, 0.196], abs=0.015)


def test_a_censored_median_is_kaplan_meiers():
    times = np.random.default_rng(0).exponential(size=101)
    data = stats.CensoredData.right_censored(np.minimum(times, 1), times > 1)
    curve = stats.ecdf(data).cdf
    censored = np.where(times > 1, np.inf, times)
    assert statistics.quantile(censored).value == curve.quantiles[curve.probabilities >= 0.5][0]
    assert wording.waiting(statistics.quantile(censored, 0.9), 1) == "over 1"


@pytest.mark.parametrize("trials", [3, 48, 400])
def test_a_medians_interval_covers_the_truth(trials):
    _, low, high = statistics.quantile(np.random.default_rng(0).exponential(size=(4000, trials)))
    assert np.mean((low <= np.log(2)) & (np.log(2) <= high)) > 0.94


def test_escape_times_between_records_are_close_to_the_exact_ones():
    exact, thinned = (
        lnnlib.run_experiment([1, 6], 0.05, 32, record=record).history
        for record in (1, escape.by_ratio(10_000))
    )
    arrived = exact.deviation < 0.01
    expected = np.where(arrived.any(axis=-1), arrived.argmax(axis=-1), np.inf)
    assert np.isinf(expected).any()
    assert np.array_equal(escape.escape_times(exact), expected)
    np.testing.assert_allclose(escape.escape_times(thinned)[0], expected[0], atol=1)
    np.testing.assert_allclose(escape.escape_times(thinned), expected, rtol=0.12)


@given(st.integers(1, 4), st.integers(1, 3), st.integers(1, 3), st.integers(0, 99))
def test_derivatives_match_autograd(depth, width, features, seed):
    data = lnnlib.synthetic(seed=seed, features=features, train_rows=20)
    layers = lnnlib.start("normal", depth, width, features=features, seed=seed)

    def loss(flat):
        z = torch.tensor(data.x_train)
        for _, weights, biases in Architecture.of(layers).views(flat):
            z = z @ weights.T + biases
        return (z[:, 0] - torch.tensor(data.y_train)).square().mean()

    arguments, flat = (layers, data.x_train, data.y_train), torch.tensor(flatten(layers))
    gradient, hessian = flatten(derivatives.gradient(*arguments)), derivatives.hessian(*arguments)
    np.testing.assert_allclose(gradient, torch.func.grad(loss)(flat), atol=1e-9)
    np.testing.assert_allclose(hessian, torch.autograd.functional.hessian(loss, flat), atol=1e-9)


def test_the_start_law_is_the_gamma_distribution_and_fits_the_starts():
    u = np.linspace(0.1, 20)
    np.testing.assert_allclose(theory.start_density(u, 6), stats.gamma(6).pdf(u))
    slopes = [lnnlib.collapse(lnnlib.start(depth=6, trial=k)).slope[0] for k in range(500)]
    assert stats.kstest(-np.log(np.abs(slopes)), stats.gamma(6).cdf).pvalue > 0.01


def flow(depth, start, target, until, **options):
    def pull(_, w):
        return 2 * (target - w**depth) * w ** (depth - 1)

    return integrate.solve_ivp(
        pull, (0, until), [start ** (1 / depth)], rtol=1e-10, atol=1e-14, **options
    )


def test_saxes_formula_solves_the_flow():
    path = flow(2, 0.01, 1.7, until=3)
    np.testing.assert_allclose(theory.saxe_slope(path.t / 0.002, 0.01, 1.7, 0.002), path.y[0] ** 2)


def test_the_plateau_lasts_as_long_as_the_flow_says():
    path = flow(5, 1e-7, 0.8, until=1e4, events=lambda _, w: w[0] ** 5 - 0.4, method="LSODA")
    assert theory.plateau_steps(1e-7, 0.8, 5, 0.1) == pytest.approx(
        path.t_events[0] / 0.1, rel=1e-3
    )


@pytest.mark.parametrize(
    "arguments",
    [(0.1, 1, 1, 0.1), (0.1, 1, 2, 0.1), (0.1, -1, 5, 0.1), (0, 1, 5, 0.1), (1, 1, 5, 0)],
)
def test_there_is_no_plateau_time_where_the_formula_fails(arguments):
    with pytest.raises(ValueError, match="depth must be at least 3|the same sign"):
        theory.plateau_steps(*arguments)


def test_a_negative_target_waits_as_long_as_a_positive_one():
    assert theory.plateau_steps(-1e-7, -0.8, 5, 0.1) == theory.plateau_steps(1e-7, 0.8, 5, 0.1)


@pytest.mark.parametrize("width", [1, 3])
def test_the_imbalance_is_conserved_while_the_weights_move(width):
    data = lnnlib.synthetic()
    run = lnnlib.train(data.x_train, data.y_train, 3, width, 10**6, 1e-5, record_layers=True)
    assert np.ptp(theory.imbalance(run.history.layers), axis=0).max() < 1e-4
    assert np.ptp(flatten(run.history.layers), axis=0).max() > 0.1
