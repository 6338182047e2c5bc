import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

import lnnlib
from lnnlib.models.inputs import Inputs


def test_two_thousand_trials_match_an_independent_population(public_files):
    reference = np.genfromtxt(public_files / "reference/population.csv", delimiter=",", names=True)
    result = lnnlib.run_experiment(trials=2000, record=[])
    for name in "test_mse", "deviation":
        ours = getattr(result, name).mean(axis=-1).ravel()
        error = reference[f"{name}_sd"] / np.sqrt(2000)
        assert (abs(ours - reference[f"{name}_mean"]) < 4 * error).all()
    shares = result.converged.mean(axis=-1).ravel()
    assert (abs(shares - reference["share_converged"]) < 4 * 0.5 / np.sqrt(2000)).all()


@given(
    st.sampled_from([{}, {"init": "orthogonal", "width": 2}, {"features": 9, "correlation": 0.5}]),
    st.integers(0, 36),
    st.integers(1, 3),
)
def test_a_run_depends_on_nothing_around_it(options, trial, threads):
    together = lnnlib.run_experiment([5, 3], [0.1, 0.5, 0.2], 37, 60, threads=threads, **options)
    alone = lnnlib.run_experiment(3, 0.5, 1, 60, first_trial=trial, record=[], **options)
    for name in "train_mse", "test_mse", "deviation":
        assert getattr(alone, name).item() == getattr(together, name)[1, 1, trial]


def test_many_features_give_the_same_bits_on_any_number_of_blas_threads():
    def run(threads):
        with threadpool_limits(threads):
            return lnnlib.run_experiment(2, 0.3, 2, 5, features=150).deviation

    assert np.array_equal(run(1), run(2))


def test_each_run_is_train_on_synthetic():
    result = lnnlib.run_experiment([1, 4], [0.05, 0.3], trials=3, seed=7)
    data = lnnlib.synthetic(0.3, seed=7, trial=2)
    run = lnnlib.train(data.x_train, data.y_train, depth=4, seed=7, trial=2)
    assert result.test_mse.shape == (2, 2, 3)
    assert result.test_mse[1, 1, 2] == pytest.approx(run.mse(data.x_test, data.y_test))


@pytest.mark.parametrize("rows", [1_000, 9_000])
def test_a_run_has_trains_bits_and_leaves_numpys_settings_alone(rows):
    before, options = np.getbufsize(), {"features": 2, "train_rows": rows}
    result = lnnlib.run_experiment(3, 0.3, 1, **options)
    data = lnnlib.synthetic(0.3, **options)
    run = lnnlib.train(data.x_train, data.y_train, 3)
    assert result.deviation.item() == run.history.deviation[-1]
    assert np.getbufsize() == before


def test_a_run_does_not_depend_on_how_its_neighbours_are_solved():
    options = {"features": 2, "correlation": 0.9978, "train_rows": 20}
    x = [lnnlib.synthetic(trial=n, **options).x_train for n in range(8)]
    assert set(Inputs(np.array(x), centre=True).blurred) == {True, False}
    together = lnnlib.run_experiment(2, 0.3, 8, 5, threads=1, **options)
    alone = [lnnlib.run_experiment(2, 0.3, 1, 5, first_trial=n, **options) for n in range(8)]
    for name in "train_mse", "deviation":
        assert [getattr(one, name).item() for one in alone] == list(getattr(together, name).flat)


def test_the_torch_engine_runs_the_same_experiment():
    fast, slow = (
        lnnlib.run_experiment([1, 3], [0.1, 0.4], 3, 40, 0.01, width=2, engine=engine).history
        for engine in ("fast", "torch")
    )
    np.testing.assert_allclose(fast.test_mse, slow.test_mse, atol=1e-10)


def test_the_table_counts_diverged_runs():
    result = lnnlib.run_experiment([1, 6], 0.05, lr=0.3)
    lost, kept = result.diverged[1, 0], result.test_mse[1, 0][~result.diverged[1, 0]]
    assert 0 < lost.sum() < 100
    assert np.isinf(result.test_mse[1].mean())
    assert result.table()[2][1] == (
        f"{kept.mean():.3g} ± {kept.std(ddof=1):.3g} ({lost.sum()} diverged, left out)"
    )
    assert lnnlib.run_experiment(1, 0.05, 4, lr=5).table()[1][1] == "all 4 diverged"
