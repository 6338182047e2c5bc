from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lnnlib
from lnnlib.data.dataset import Dataset
from lnnlib.experiments.design import design
from lnnlib.training import pieces
from lnnlib.training.problem import Problem


def divided(threads, *settings, **options):
    return list(pieces.divide(design(*settings, **options).task, threads)[0])


@given(
    st.lists(st.integers(1, 30), min_size=1, max_size=6, unique=True),
    st.integers(1, 5),
    st.integers(1, 900),
    st.sampled_from([1, 2, 3, 16]),
    st.sampled_from([{}, {"width": 40}, {"steps": 0}, {"train_rows": 10**5}, {"first_trial": 7}]),
)
def test_the_pieces_hold_each_run_once(depths, levels, trials, threads, options):
    all_ = divided(threads, depths, range(levels), trials, **options)
    held = sorted((piece.place, run) for piece in all_ for run in piece.runs)
    assert held == list(np.ndindex(len(depths), levels * trials))
    assert sum(piece.share for piece in all_) == pytest.approx(1)


@settings(max_examples=25)
@given(st.integers(1, 3), st.integers(1, 40), st.integers(2, 7), st.sampled_from([None, 3]))
def test_data_made_in_parts_give_the_same_bits(levels, trials, threads, batch_size):
    def run(threads):
        options = {"train_rows": 9, "test_rows": 3, "batch_size": batch_size, "threads": threads}
        result = lnnlib.run_experiment([2, 5, 1], range(levels), trials, 9, **options)
        return np.array([result.train_mse, result.test_mse, result.deviation])

    expected = run(threads=1)
    with patch.multiple(pieces, SMALLEST_PART=1, LARGEST_PART=200, WORTH_CUTTING=1):
        assert np.array_equal(run(threads), expected)


def test_parts_join_when_only_one_has_many_best_lines():
    def problem(*columns):
        x = np.array(columns, float).T[None]
        return Problem.of(Dataset(x, x[..., :1], x[:, :0], x[:, :0, :1]), True, keep_rows=False)

    joined = Problem.joined([problem([1, 2, 4], [0, 1, 0]), problem([1, 2, 4], [1, 2, 4])])
    np.testing.assert_allclose(joined.goal.seen, [np.eye(2), np.full((2, 2), 0.5)])


@pytest.mark.parametrize("threads", [2, 16, 64])
def test_more_threads_do_not_multiply_the_pieces_of_brief_work(threads):
    assert max(Counter(piece.place for piece in divided(threads)).values()) <= 4


def test_long_work_at_one_depth_is_shared_among_all_threads():
    assert len(divided(16, 10, steps=10**7)) == 16


def test_each_thread_begins_with_its_own_trial_when_trials_are_large():
    first = divided(4, train_rows=10**6, trials=8)[:4]
    assert [(piece.place, piece.runs) for piece in first] == [
        (9, range(4 * trial, 4 * trial + 4)) for trial in range(4)
    ]


def test_no_piece_gathers_the_rows_of_many_large_trials():
    all_ = divided(16, train_rows=10**6, trials=16, batch_size=10, steps=10)
    assert {len(piece.runs) for piece in all_} == {4}
