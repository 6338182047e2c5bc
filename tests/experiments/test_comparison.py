import numpy as np
import pandas as pd
import pytest

import lnnlib
from lnnlib.charts.comparisons import lines_on_data

CARS = lnnlib.auto_mpg()


def test_integers_and_a_column_target():
    result = lnnlib.compare(np.array([1, 2, 3]), np.array([[2], [4], [6]]))
    assert [result.slope[0], result.intercept] == pytest.approx([2, 0], abs=1e-12)
    assert result.test_mse is None
    assert "Too few rows" in str(result)


def test_large_inputs_do_not_diverge():
    result = lnnlib.compare([1000, 2000, 3000], [7, 9, 11])
    assert [result.slope[0], result.intercept] == pytest.approx([0.002, 5])
    assert "diverged" not in result.status
    assert result.converged[0].all()


def test_five_thousand_rows_behave_like_five_hundred():
    sets = (lnnlib.synthetic(train_rows=rows) for rows in (500, 5000))
    few, many = (lnnlib.compare(data.x_train, data.y_train) for data in sets)
    assert "diverged" not in [*few.status.flat, *many.status.flat]
    assert (few.status == many.status).mean() > 0.95


def test_a_constant_column_is_named_and_changes_nothing():
    result = lnnlib.compare(pd.DataFrame({"weight": CARS.weight, "tax": 0.1}), CARS.mpg, 1)
    assert result.slope.tolist() == [pytest.approx(-0.00764734254), 0]
    assert result.converged.all()
    assert "Constant, so given slope 0: tax." in str(result)


def test_a_doubled_column_gets_the_minimum_norm():
    x = np.column_stack([CARS.weight, 2 * CARS.weight])
    result = lnnlib.compare(x, CARS.mpg, 1)
    assert result.slope == pytest.approx(-0.00764734254 * np.array([0.2, 0.4]))
    assert result.line.mse(x, CARS.mpg) == pytest.approx(18.6766, abs=1e-4)
    assert result.converged.all()
    assert "minimum-norm slopes: x1, x2." in str(result)


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 1e9), (100, 2000)])
def test_units_change_no_conclusion(scale, shift):
    x = np.column_stack([CARS.weight, CARS.acceleration])
    plain = lnnlib.compare(x, CARS.mpg)
    other = lnnlib.compare(x * [scale, 1] + [shift, 0], CARS.mpg * scale + shift)
    assert np.array_equal(plain.status, other.status)
    np.testing.assert_allclose(other.test_mse, plain.test_mse * scale**2, rtol=1e-4)


def test_errors_are_those_of_the_held_out_rows():
    result, data = lnnlib.compare(CARS.weight, CARS.mpg, 9), lnnlib.split(CARS.weight, CARS.mpg)
    line = np.polyfit(data.x_train[:, 0], data.y_train, 1)
    expected = np.mean((np.polyval(line, data.x_test[:, 0]) - data.y_test) ** 2)
    assert result.best_test_mse == pytest.approx(expected)
    slopes, intercepts = (part[0] for part in result.ends)
    errors = ((data.x_test @ slopes.T + intercepts - data.y_test[:, None]) ** 2).mean(axis=0)
    np.testing.assert_allclose(result.test_mse[0], errors)


def test_the_default_step_shrinks_until_nothing_diverges():
    options = {"depths": 8, "init": "normal", "width": 3, "steps": 500}
    result = lnnlib.compare(CARS.weight, CARS.mpg, **options)
    assert "diverged" not in result.status
    assert (
        "diverged"
        in lnnlib.compare(CARS.weight, CARS.mpg, lr=2 * result.recipe.lr, **options).status
    )


def test_an_unfinished_network_is_never_drawn_as_the_fit():
    chart = lines_on_data(lnnlib.compare(CARS.weight, CARS.mpg, 5, init="zeros"))
    lines = [mark for mark in chart.marks if mark.kind == "line"]
    flat = {(mark.label, mark.dashed) for mark in lines if np.ptp(mark.y) == 0}
    assert flat == {("network, not converged", True)}


@pytest.mark.parametrize("depth", [400, 60])
def test_halving_the_step_ends_and_the_start_is_blamed(depth):
    x = np.arange(20.0)
    result = lnnlib.compare(x, 2 * x, [depth], init="normal", width=8, steps=1, starts=1)
    assert 'diverged: the start (init="normal") is too large' in str(result)


def test_the_notes_give_the_real_cause():
    few = lnnlib.compare(CARS.weight, CARS.mpg, 1, steps=50, test_share=0).notes()
    assert few[0] == "The test share is 0, so there is no test error."
    assert few[1].endswith("50 steps of size 0.02 are too few.")
    alike = np.column_stack([CARS.weight, CARS.weight + CARS.acceleration])
    assert "correlated" in lnnlib.compare(alike, CARS.acceleration, 1).notes()[0]


def test_work_too_large_for_memory_is_refused_at_once():
    with pytest.raises(ValueError, match="above the limit"):
        lnnlib.compare(CARS.weight, CARS.mpg, range(1, 10_001), starts=10_000)
