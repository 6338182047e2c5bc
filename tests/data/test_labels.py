import numpy as np
import pandas as pd
import pytest

import lnnlib
from lnnlib.analysis import derivatives

X = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 2)), list(range(100, 130)), ["a", "b"])
Y = (2 * X.a - X.b + 1).rename("y")
SWAPPED = X[["b", "a"]]
CALLS = {
    "least_squares": lambda x, y: lnnlib.least_squares(x, y).slope,
    "train": lambda x, y: lnnlib.train(x, y, steps=9).slope,
    "test rows": lambda x, y: lnnlib.train(X, Y, steps=9, test=(x, y)).history.test_mse,
    "compare": lambda x, y: lnnlib.compare(x, y, 1, steps=9).test_mse,
    "split": lambda x, y: lnnlib.split(x, y).y_test,
    "mse": lambda x, y: lnnlib.least_squares(X, Y + X.a**2).mse(x, y),
    "gradient": lambda x, y: derivatives.gradient(lnnlib.start(features=2), x, y)[0][0],
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_rows_are_matched_by_label_or_refused(call):
    assert np.array_equal(call(X, Y.sort_values()), call(X.to_numpy(), Y.to_numpy()))
    with pytest.raises(ValueError, match="the rows of .* do not match: only one has 100"):
        call(X, Y.reset_index(drop=True))
    with pytest.raises(ValueError, match="labels repeat"):
        call(X.set_axis([0, 1] * 15), Y.set_axis([1, 0] * 15))


@pytest.mark.parametrize(
    "fit", [lnnlib.least_squares, lnnlib.train, lambda *xy: lnnlib.compare(*xy).line]
)
def test_columns_are_matched_by_label_or_refused(fit):
    line = fit(X, Y)
    assert np.array_equal(line.predict(SWAPPED.assign(c="text")), line.predict(X.to_numpy()))
    assert line.mse(SWAPPED, Y) == line.mse(X, Y)
    with pytest.raises(ValueError, match="only one has 'b'"):
        line.predict(X.rename(columns={"b": "c"}))


def test_test_rows_targets_and_weights_are_matched_too():
    both = pd.DataFrame({"u": Y, "v": X.a})
    run = lnnlib.train(X, both, test=(SWAPPED, both[["v", "u"]]))
    assert run.history.test_mse == pytest.approx(run.history.train_mse)
    assert run.mse(X, both[["v", "u"]]) == run.mse(X, both)
    assert lnnlib.node(X, pd.Series({"b": -1, "a": 2}), 1) == pytest.approx(Y.to_numpy())


@pytest.mark.parametrize("kind", ["float64", "Float64"])
def test_a_missing_value_is_named_by_row_and_column(kind):
    x = X.astype(kind)
    x.loc[107, "b"] = None
    with pytest.raises(ValueError, match="x holds NaN at row 107, column 'b'"):
        lnnlib.least_squares(x, Y)
    with pytest.raises(ValueError, match="y holds NaN at row 107, column 'b'"):
        lnnlib.least_squares(X, x.b)
