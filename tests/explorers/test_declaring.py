import gc
import tracemalloc
from unittest.mock import patch

import numpy as np
import pytest

import lnnlib
from lnnlib.charts import depth_colour
from lnnlib.data.generator import Source
from lnnlib.experiments.design import design
from lnnlib.explorers import memory
from lnnlib.explorers.controls import Menu, Slider, one_two_five, powers_of_ten
from lnnlib.explorers.explorer import Explorer
from lnnlib.explorers.memory import extended, remembered
from lnnlib.explorers.store import Store
from lnnlib.jobs import finish
from lnnlib.training.engines import descent


def test_a_remembered_job_runs_once_unless_it_is_interrupted():
    starts = []

    @remembered
    def double(value):
        starts.append(value)
        yield 0.5
        return 2 * value

    interrupted = double(1)
    next(interrupted), interrupted.close()
    assert [finish(double(value)) for value in (1, 1, 2, 1)] == [2, 2, 4, 2]
    assert starts == [1, 1, 2]


def test_a_store_drops_what_was_used_longest_ago():
    store, megabyte = Store(3 * 2**20), np.zeros(2**17)
    for key in "abc":
        store.keep(key, megabyte)
    assert store.get("a") is megabyte
    store.keep("d", ((megabyte,), "no array"))
    assert (list(store), store.get("b")) == (["c", "a", "d"], None)
    store.keep("vast", np.zeros(2**20))
    assert list(store) == ["vast"]


def test_explorers_hold_no_more_than_their_limit(monkeypatch):
    monkeypatch.setattr(memory, "_store", Store(limit := 2**22))
    finish(extended(design(steps=50, trials=20), 1))  # which compiles the step
    tracemalloc.start()
    try:
        for seed in range(1, 4):
            for lr in 0.001, 0.002, 0.005:  # each takes a megabyte, and another to go on from
                finish(extended(design(steps=50, trials=20, lr=lr, seed=seed), 1))
        gc.collect()
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert limit / 4 < held < 1.1 * limit


def test_lines_of_python_hold_the_settings():
    controls = {"depth": Slider("", range(5), 3), "init": Menu("", ["zeros"])}
    lines = "\n    train(depth=$depth, init=$init)\n    print(f'{run}')\n"
    shown = Explorer("", "", controls, print, lines).as_python({"depth": 4})
    assert shown == "train(depth=4, init='zeros')\nprint(f'{run}')"


def test_sliders_reach_huge_counts_exactly_and_write_them_briefly():
    assert powers_of_ten(1e38, 1e40) == [10**38, 10**39, 10**40]
    assert one_two_five(0.05, 1) == [0.05, 0.1, 0.2, 0.5, 1]
    values = [-2e-5, 0.001, 10**8, 2 * 10**21, 10**40]
    assert Slider("", values, 0.001).texts == ["−2×10⁻⁵", "0.001", "100,000,000", "2×10²¹", "10⁴⁰"]


def test_each_depth_has_its_own_colour():
    assert len({depth_colour(depth) for depth in range(1, 51)}) == 50
    assert (depth_colour(1), depth_colour(10)) == ("#0d0887", "#fca636")


def assert_same(ours, whole):
    np.testing.assert_equal(vars(ours.history), vars(whole.history))
    np.testing.assert_equal(ours.columns(), whole.columns())
    assert str(ours) == str(whole)


def test_an_extended_experiment_trains_only_new_runs_and_has_the_same_bits():
    settings = {"steps": 300, "lr": 0.3, "seed": 7}
    abandoned = extended(design([1, 4], [0.1, 0.3], 50, **settings))
    next(abandoned), abandoned.close()
    for wanted, new in [
        (([1, 4], [0.1, 0.3], 5), [((1, 4), (0.1, 0.3), range(5))]),
        (([1, 4], [0.1, 0.3], 20), [((1, 4), (0.1, 0.3), range(5, 20))]),
        (([4], [0.3], 10), []),
        (([4, 3, 1], [0.3, 0.1], 20), [((3,), (0.3, 0.1), range(20))]),
        (([1, 3], [0, 0.1, 1], 10), [((1, 3), (0, 1), range(10))]),
        (([1, 2], [0, 0.1], 11), [((1, 2), (0, 0.1), range(11))]),
        (([4], [0.1], 21), [((4,), (0.1,), range(20, 21))]),  # not only the last is kept
    ]:
        with patch.object(memory, "fit", wraps=memory.fit) as fit:
            ours = finish(extended(design(*wanted, **settings)))
        assert_same(ours, lnnlib.run_experiment(*wanted, **settings))
        tasks = [call.args[0] for call in fit.call_args_list]
        assert [(task.depths, task.noise, task.trials) for task in tasks] == new


@pytest.mark.parametrize("lr", [0.001, 0.3, 1.0])  # runs then creep, come to rest, and diverge
@pytest.mark.parametrize("options", [{}, {"optimizer": "momentum"}, {"batch_size": 10}])
def test_more_steps_of_plain_descent_go_on_from_the_last_and_have_the_same_bits(lr, options):
    trained = []
    for steps in 100, 200, 50, 400, 1_000:  # the last needs records that the others lack
        settings = {"depths": 5, "trials": 10, "steps": steps, "lr": lr, "seed": 496, **options}
        with patch.object(descent, "train", wraps=descent.train) as train:
            ours = finish(extended(design(**settings), steps // 10))
        trained += {call.args[3].steps for call in train.call_args_list}
        assert_same(ours, lnnlib.run_experiment(**settings, record=steps // 10))
    assert trained == ([100, 200, 50, 400, 1_000] if options else [100, 100, 50, 200, 1_000])


def test_other_steps_and_step_sizes_use_the_same_data():
    with patch.object(Source, "draw", autospec=True, side_effect=Source.draw) as draw:
        for steps, lr in (10, 0.1), (20, 0.1), (20, 0.2):
            ours = finish(extended(design(2, 0.3, 3, steps, lr, seed=8_128)))
    assert draw.call_count == 1
    whole = lnnlib.run_experiment(2, 0.3, 3, 20, 0.2, seed=8_128)
    np.testing.assert_equal(ours.columns(), whole.columns())
