import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lnnlib

NIST = {"Norris": 11, "Longley": 11, "Pontius": 7, "Filip": 7}
NIST |= {f"Wampler{k}": 7 for k in range(1, 6)}


@pytest.mark.parametrize(("name", "digits"), NIST.items())
def test_nists_certified_coefficients(public_files, name, digits):
    lines = (public_files / "data/nist" / f"{name}.dat").read_text().splitlines()
    certified = [float(row.split()[1]) for row in lines[30:60] if re.match(r"\s*B\d+ ", row)]
    y, x = np.hsplit(np.loadtxt(lines[60:]), [1])
    fit = lnnlib.least_squares(x if name == "Longley" else x ** np.arange(1, len(certified)), y)
    np.testing.assert_allclose([fit.intercept, *fit.slope], certified, rtol=10.0**-digits)


@given(st.integers(0, 999), st.integers(1, 12), st.integers(1, 6), st.integers(1, 6))
def test_it_is_the_pseudoinverses_answer_at_any_rank(seed, rows, features, rank):
    rng = np.random.default_rng(seed)
    x = rng.integers(-9, 9, (rows, rank)) @ rng.integers(-3, 3, (rank, features))
    y = rng.normal(size=rows)
    slope = np.linalg.pinv(x - x.mean(axis=0), rtol=1e-11) @ (y - y.mean())
    fit = lnnlib.least_squares(x, y)
    np.testing.assert_allclose(fit.slope, slope, atol=1e-9)
    assert fit.predict(x).mean() == pytest.approx(y.mean())


@given(st.integers(0, 999), st.floats(0, 5))
def test_nearly_equal_columns_lose_few_digits_against_exact_fractions(seed, closeness):
    a, b, y = np.random.default_rng(seed).normal(size=(3, 12))
    columns = a, a + b * 10**-closeness, y
    exact = np.array([[Fraction(value) for value in column] for column in columns])
    exact = exact - exact.sum(axis=1, keepdims=True) / 12
    (p, q, s), (_, r, t), _ = exact @ exact.T
    slope = np.array([r * s - q * t, p * t - q * s]) / (p * r - q * q)
    fit = lnnlib.least_squares(np.column_stack(columns[:2]), y)
    np.testing.assert_allclose(fit.slope, slope.astype(float), rtol=0, atol=1e-11 * max(abs(slope)))


@pytest.mark.parametrize("unit", [1e-130, 1e-160, 1e-200])
def test_a_column_whose_square_underflows_keeps_its_slope(unit):
    x, y = np.random.default_rng(0).normal(size=(2, 50))
    assert lnnlib.least_squares(x * unit, y).slope * unit == pytest.approx(np.polyfit(x, y, 1)[0])


@given(st.integers(-12, 12), st.sampled_from([0, 2000, 1e9]))
def test_a_columns_units_change_only_its_own_slope(power, shift):
    data = lnnlib.synthetic(features=3)
    x = data.x_train.copy()
    x[:, 1] = (x[:, 1] + shift) * 10.0**power
    before, after = (lnnlib.least_squares(one, data.y_train).slope for one in (data.x_train, x))
    np.testing.assert_allclose(after * [1, 10.0**power, 1], before, rtol=1e-6)


@pytest.mark.parametrize("rows", [3, 1000, 100_003])
def test_a_constant_column_gets_slope_zero(rows):
    x, y = np.random.default_rng(0).normal(size=(2, rows))
    fit = lnnlib.least_squares(np.column_stack([np.full(rows, 0.1), x]), y)
    assert (fit.slope[0], fit.constant, fit.collinear) == (0, (0,), ())
    np.testing.assert_allclose([fit.slope[1], fit.intercept], np.polyfit(x, y, 1))


def test_only_the_collinear_columns_are_named():
    celsius, other, y = np.random.default_rng(0).normal(size=(3, 50))
    fit = lnnlib.least_squares(np.column_stack([celsius, other, 1.8 * celsius + 32]), y)
    assert fit.collinear == (0, 2)
    assert fit.slope[2] == pytest.approx(1.8 * fit.slope[0])


@pytest.mark.parametrize("low", [-20, 15, 35.5])
def test_collinearity_is_judged_at_the_inputs_precision(low):
    rng = np.random.default_rng(0)
    celsius = rng.uniform(low, 40, 500).astype(np.float32)
    x, y = np.column_stack([celsius, 1.8 * celsius + 32]), 2 * celsius + rng.normal(size=500)
    assert x.dtype == np.float32
    (slope, _), data = np.polyfit(celsius.astype(float), y, 1), lnnlib.split(x, y, 0)
    for fit in lnnlib.least_squares(x, y), lnnlib.least_squares(data.x_train, data.y_train):
        assert fit.collinear == (0, 1)
        assert fit.slope == pytest.approx(slope * np.array([1, 1.8]) / (1 + 1.8**2), rel=1e-4)
    assert lnnlib.compare(x, y, 1).converged.all()


def test_exact_numbers_that_fit_in_float32_keep_their_precision():
    year = 2000 + np.arange(6) / 2
    fit = lnnlib.least_squares(np.column_stack([year, year**2]), (year - 2001) ** 2)
    assert fit.slope == pytest.approx([-4002, 1])


@given(st.integers(0, 99), st.booleans())
def test_several_outputs_and_no_bias_match_lapacks_own_solver(seed, bias):
    x, y = np.split(np.random.default_rng(seed).normal(1, 1, (9, 5)), [3], axis=1)
    expected = np.linalg.lstsq(np.column_stack([x, np.full(9, bias)]), y)[0]
    fit = lnnlib.least_squares(x, y, bias=bias)
    np.testing.assert_allclose(np.column_stack([fit.slope, fit.intercept]), expected.T, atol=1e-12)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("features", [2, 9])
def test_a_long_table_is_summed_in_blocks_to_lapacks_answer(features, order):
    rng = np.random.default_rng(0)
    x = np.asarray(rng.normal(size=(70_001, features)).cumsum(axis=0), order=order)
    y = x.sum(axis=1) + rng.normal(size=len(x))
    expected, (squares,), *_ = np.linalg.lstsq(np.c_[x, np.ones(len(x))], y)
    fit = lnnlib.least_squares(x, y)
    np.testing.assert_allclose([*fit.slope, fit.intercept], expected, rtol=1e-8)
    run = lnnlib.train(x, y, steps=0, init=[(fit.slope[None], [fit.intercept])])
    assert run.history.train_mse == pytest.approx([squares / len(x)], rel=1e-9)
