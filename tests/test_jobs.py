import io
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from lnnlib import jobs


def count(result, slices=4):
    for done in range(slices):
        yield (done + 1) / slices
    return result


@pytest.mark.parametrize("threads", [1, 3, 9])
def test_each_job_runs_once(threads):
    ended = []

    def job(number):
        ended.append((yield from count(number)))

    *_, last = jobs.together(((job(k), 1 / 7) for k in range(7)), threads)
    assert (sorted(ended), last) == (list(range(7)), pytest.approx(1))


def test_progress_rises_by_each_jobs_share():
    shares = jobs.together([(count(0, 2), 0.75), (count(1, 2), 0.25)], threads=1)
    assert list(shares) == [0.375, 0.75, 0.875, 1]


def forever():
    return (0.0 for _ in itertools.count())


def test_one_jobs_error_stops_the_others():
    with pytest.raises(ZeroDivisionError):
        jobs.finish(jobs.together([(forever(), 0.5), ((1 / k for k in [0]), 0.5)], 2))


@pytest.mark.parametrize("wanted", ["ab", "a"])  # rather than wait for a, the second makes b
def test_threads_that_need_the_same_calls_make_one_each(wanted):
    both_begun, made = threading.Barrier(2, timeout=30), []

    def make(name):
        both_begun.wait()
        made.append(name)
        return name

    shared = jobs.Shared(partial(make, name) for name in "ab")
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda _: shared[: len(wanted)], range(2))) == [list(wanted)] * 2
    assert sorted(made) == shared[:1] + shared[1:] == ["a", "b"]


def test_a_shared_call_that_fails_blocks_nobody():
    shared = jobs.Shared([lambda: 1 / 0])
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            shared[:]


def test_closing_stops_the_threads():
    before = set(threading.enumerate())
    job = jobs.together(((forever(), 0) for _ in itertools.count()), 2)
    next(job)
    workers = set(threading.enumerate()) - before
    job.close()
    for worker in workers:
        worker.join(30)
    assert workers
    assert not any(worker.is_alive() for worker in workers)


@pytest.mark.parametrize("terminal", [True, False])
def test_long_work_shows_a_bar_only_in_a_terminal(monkeypatch, terminal):
    screen, bars = io.StringIO(), []
    screen.isatty = lambda: terminal

    class Bar:
        n = 0

        def __init__(self, **_):
            bars.append(self)

        def update(self, more):
            self.n += more

        def close(self):
            self.closed = True

    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setattr("tqdm.tqdm", Bar)
    monkeypatch.setattr(jobs, "SECONDS_BEFORE_A_BAR", -1)
    jobs.finish(count(0))
    assert [(bar.n, bar.closed) for bar in bars] == [(1, True)] * terminal


@pytest.mark.parametrize("cores", [1, 2])
def test_helpers_give_results_and_errors_and_need_no_thread_on_one_core(monkeypatch, cores):
    monkeypatch.setattr(jobs, "cores", lambda: cores)
    with jobs.helpers() as begin:
        thread, failing = begin(threading.current_thread), begin(divmod, 1, 0)
        assert (thread() is threading.current_thread()) == (cores == 1)
        with pytest.raises(ZeroDivisionError):
            failing()
