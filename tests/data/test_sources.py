import numpy as np
import pytest
from scipy import stats

import lnnlib


def test_the_clean_data_lie_on_one_line():
    data = lnnlib.synthetic(noise=0, seed=3, features=4)
    line = lnnlib.least_squares(data.x_train, data.y_train)
    assert (data.x_train.shape, data.y_test.shape) == ((1000, 4), (200,))
    assert line.mse(data.x_test, data.y_test) < 1e-25


@pytest.mark.parametrize("split", ["y_train", "y_test"])
def test_noise_is_standard_normal_times_beta_times_the_mean_of_its_split(split):
    clean, noisy = (getattr(lnnlib.synthetic(noise, test_rows=999), split) for noise in (0, 0.3))
    assert stats.kstest((noisy - clean) / (0.3 * clean.mean()), "norm").pvalue > 0.01


def test_features_have_the_asked_correlation_and_unit_variance():
    x = lnnlib.synthetic(features=3, correlation=0.6, train_rows=50_000).x_train
    np.testing.assert_allclose(np.cov(x.T), 0.6 + 0.4 * np.eye(3), atol=0.02)


def test_a_split_keeps_every_row_once():
    data = lnnlib.split(range(23), range(23))
    assert len(data.y_test) == 4
    assert sorted([*data.y_train, *data.y_test]) == list(range(23))
    assert np.array_equal(data.x_test[:, 0], data.y_test)


def test_auto_mpg_gives_the_blogs_weights():
    cars = lnnlib.auto_mpg()
    x = (cars.weight - cars.weight.mean()) / cars.weight.std()
    run = lnnlib.train(x, cars.mpg, steps=100, lr=0.001 * 392, init="zeros")
    assert (round(run.intercept, 8), round(run.slope[0], 8)) == (23.44591837, -6.48738174)


def test_the_papers_table_is_in_order():
    mean, sd = lnnlib.paper_table()
    assert (mean[0, 0], mean[1, 2], mean[9, 0], sd[9, 3]) == (0.0028, 0.086451, 0.98, 1.296)
