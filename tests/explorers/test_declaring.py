from unittest.mock import patch

import numpy as np

import lnnlib
from lnnlib.charts import depth_colour
from lnnlib.data.generator import Source
from lnnlib.experiments.design import design
from lnnlib.explorers import memory
from lnnlib.explorers.controls import Menu, Slider, one_two_five, powers_of_ten
from lnnlib.explorers.explorer import Explorer
from lnnlib.explorers.memory import extended, remembered
from lnnlib.jobs import finish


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


def test_an_extended_experiment_trains_only_new_trials_and_has_the_same_bits(monkeypatch):
    settings, trained, fit = (
        {"noise": [0.1, 0.3], "steps": 300, "lr": 0.3, "seed": 7},
        [],
        memory.fit,
    )
    monkeypatch.setattr(
        memory, "fit", lambda task, *more: trained.append(task.trials) or fit(task, *more)
    )
    abandoned = extended(design([1, 4], trials=50, **settings))
    next(abandoned), abandoned.close(), trained.clear()
    for depths, trials in ([1, 4], 5), ([1, 4], 20), ([1, 4], 10), ([3], 20), ([1, 4], 21):
        ours = finish(extended(design(depths, trials=trials, **settings)))
        whole = lnnlib.run_experiment(depths, trials=trials, **settings)
        np.testing.assert_equal(vars(ours.history), vars(whole.history))
        np.testing.assert_equal(ours.columns(), whole.columns())
        assert str(ours) == str(whole)
    assert trained == [range(5), range(5, 20), range(20), range(20, 21)]


def test_other_steps_and_step_sizes_use_the_same_data():
    with patch.object(Source, "draw", autospec=True, side_effect=Source.draw) as draw:
        for steps, lr in (10, 0.1), (20, 0.1), (20, 0.2):
            ours = finish(extended(design(2, 0.3, 3, steps, lr, seed=8_128)))
    assert draw.call_count == 1
    whole = lnnlib.run_experiment(2, 0.3, 3, 20, 0.2, seed=8_128)
    np.testing.assert_equal(ours.columns(), whole.columns())
