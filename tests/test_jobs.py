import io
import itertools
import threading

import pytest

from lnnlib import jobs


def count(result, slices=4):
    for done in range(slices):
        yield (done + 1) / slices
    return result


@pytest.mark.parametrize("threads", [1, 3])
def test_results_keep_their_order(threads):
    assert jobs.finish(jobs.together([count(k) for k in range(7)], threads)) == list(range(7))


def test_progress_rises_to_one():
    assert list(jobs.in_turn([count(0, 2), count(1, 2)])) == [0.25, 0.5, 0.75, 1]


def test_one_jobs_error_stops_the_others():
    with pytest.raises(ZeroDivisionError):
        jobs.finish(jobs.together([(0.0 for _ in itertools.count()), (1 / k for k in [0])], 2))


def test_closing_stops_the_threads():
    before = set(threading.enumerate())
    job = jobs.together([(0.0 for _ in itertools.count()) for _ in range(2)], 2)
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
