import inspect
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from threadpoolctl import threadpool_info, threadpool_limits

import lnnlib
from lnnlib import jobs
from lnnlib.cli import main
from lnnlib.experiments.comparison import CompareOptions
from lnnlib.experiments.design import ExperimentOptions
from lnnlib.jobs import one_blas_thread
from lnnlib.options import declared
from lnnlib.training.recipe import TrainingOptions

DATA = lnnlib.synthetic(0.05, features=2, outputs=2, train_rows=50, test_rows=9)
SIZES = {"features": 2, "outputs": 2, "train_rows": 50, "test_rows": 9}
CHANGES = {
    "width": 3,
    "init": "xavier",
    "init_scale": 0.5,
    "bias": False,
    "diagonal": True,
    "dtype": "float32",
    "steps": 70,
    "lr": 0.002,
    "optimizer": "adam",
    "weight_decay": 0.1,
    "batch_size": 16,
    "engine": "flow",
    "seed": 1,
}


@pytest.mark.parametrize("declaration", [ExperimentOptions, CompareOptions])
def test_a_default_needs_no_check(declaration):
    for name, option in declared(declaration).items():
        assert repr(option.check(name, option.default)) == repr(option.default)


def test_every_option_is_tried_here():
    assert CHANGES.keys() == declared(TrainingOptions).keys()


@pytest.mark.parametrize(("name", "value"), CHANGES.items())
def test_an_option_means_the_same_everywhere(name, value, tmp_path):
    options = {"steps": 50, name: value}
    data = lnnlib.synthetic(seed=options.get("seed", 0), **SIZES)
    run = lnnlib.train(data.x_train, data.y_train, 3, test=(data.x_test, data.y_test), **options)
    flags = {"depths": 3, "noise": 0.05, "trials": 1} | SIZES | options
    words = [
        {True: f"--{key}", False: f"--no-{key}"}[given]
        if given is True or given is False
        else f"--{key}={given}"
        for key, given in ((key.replace("_", "-"), given) for key, given in flags.items())
    ]
    main(["sweep", *words, "--out", str(tmp_path)])
    results = lnnlib.run_experiment(**flags), lnnlib.read_sweep(tmp_path)
    assert [np.ravel(one.test_mse)[0] for one in results] == [run.history.test_mse[-1]] * 2
    plain = lnnlib.train(DATA.x_train, DATA.y_train, 3, steps=50)
    assert run.history.train_mse[-1] != plain.history.train_mse[-1]

    options = {"lr": 0.01} | options
    compared = lnnlib.compare(data.x_train, data.y_train, 3, test_share=0, starts=1, **options)
    scaled = lnnlib.train(data.x_train, data.y_train, 3, standardize=True, **options)
    assert compared.train_mse.item() == pytest.approx(scaled.mse(data.x_train, data.y_train), 1e-5)
    assert compared.ends[0][0, 0] == pytest.approx(scaled.slope)


@pytest.mark.parametrize("name", ["width", "init", "init_scale", "bias", "diagonal", "dtype"])
def test_a_module_starts_where_train_does(name):
    options = {name: CHANGES[name], "seed": 3}
    net = lnnlib.LinearNetwork(3, features=2, outputs=2, **options)
    run = lnnlib.train(DATA.x_train, DATA.y_train, 3, steps=0, **options)
    assert net(torch.tensor(DATA.x_test)).numpy(force=True) == pytest.approx(
        run.predict(DATA.x_test), abs=1e-6
    )
    counts = {"width": 29, "bias": 5, "diagonal": 14}
    assert sum(map(torch.numel, net.parameters())) == counts.get(name, 9)


@pytest.mark.parametrize("name", ["train", "run_experiment", "compare", "sweep"])
def test_help_shows_real_keywords_and_a_wrong_one_is_named(name):
    function = getattr(lnnlib, name)
    assert inspect.signature(function).parameters["weight_decay"].default == 0
    assert "weight_decay: PyTorch's" in function.__doc__
    with pytest.raises(
        TypeError, match=rf"^{name}\(\) has no option 'stpes'; did you mean 'steps'"
    ):
        function(stpes=1)


def test_the_released_positions_still_hold():
    first = list(inspect.signature(lnnlib.train).parameters)[:10]
    assert " ".join(first) == "x y depth width steps lr init optimizer seed engine"
    first = list(inspect.signature(lnnlib.run_experiment).parameters)[:6]
    assert " ".join(first) == "depths noise trials steps lr seed"


def test_a_start_that_is_a_function_has_its_own_stream_in_each_trial():
    def start(rng, sizes):
        return [(rng.normal(size=(1, 1)), [0])] * (len(sizes) - 1)

    many = lnnlib.run_experiment([2, 3], 0.05, 5, 0, init=start).at(depth=3, noise=0.05)
    data = lnnlib.synthetic(trial=4)
    one = lnnlib.train(data.x_train, data.y_train, 3, steps=0, init=start, trial=4)
    assert many.train_mse[4] == one.history.train_mse[0]
    with pytest.raises(ValueError, match="in a sweep, init must be the name"):
        lnnlib.sweep(init=start)


def test_several_outputs_have_these_shapes():
    run = lnnlib.train(DATA.x_train, np.hstack([DATA.y_train] * 2)[:, :3], 2, steps=10)
    shapes = run.slope, run.intercept, run.history.slope, run.history.intercept
    assert [np.shape(part) for part in shapes] == [(3, 2), (3,), (11, 3, 2), (11, 3)]
    assert run.predict(DATA.x_test).shape == (9, 3)


def test_results_are_read_by_name():
    result = lnnlib.run_experiment([3, 10], [0.3, 0.05], 4, 10, first_trial=7)
    assert np.array_equal(result.at(depth=10, noise=0.3).test_mse, result.test_mse[1, 0])
    assert result.at(trial=8).at(noise=0.05, depth=3).deviation == result.deviation[0, 1, 1]
    with pytest.raises(ValueError, match=r"no run has depth=4; there are \(3, 10\)"):
        result.at(depth=4)
    with pytest.raises(ValueError, match="no axis 'width', only depth, noise, trial"):
        result.at(width=1)


def test_an_unfinished_job_does_not_excuse_a_later_one_from_its_limit():
    with one_blas_thread(), threadpool_limits(2), one_blas_thread():
        assert {one["num_threads"] for one in jobs._blas().info()} == {1}


def test_the_limit_holds_on_any_thread_and_any_thread_can_lift_it():
    def threads():
        return {one["num_threads"] for one in jobs._blas().info()}

    with threadpool_limits(2), ThreadPoolExecutor(1) as pool:
        limit = one_blas_thread()
        pool.submit(limit.__enter__).result()
        held = threads()
        limit.__exit__(None, None, None)
        assert (held, threads()) == ({1}, {2})


def test_experiments_at_once_leave_blas_as_it_was():
    with threadpool_limits(2), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        list(pool.map(lambda steps: lnnlib.run_experiment(5, steps=steps), range(0, 16_000, 999)))
        assert threadpool_info() == before
