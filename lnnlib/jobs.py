"""Long work as generators, so that a terminal, a notebook or a page can watch and stop it.

A job yields the share of its work that is done, and returns its result.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from itertools import chain, islice, repeat
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np

from lnnlib.quota import cpu_quotas

T = TypeVar("T")
Job: TypeAlias = Generator[float, None, T]

IN_BROWSER = sys.platform == "emscripten"
SECONDS_BEFORE_A_BAR = 1.0

_earlier: list[list[int]] = []  # BLAS's threads as each caller found them
_counting = threading.RLock()  # collecting an abandoned job can enter it a second time


def cores() -> int:
    """How many cores this process can keep busy. A container may see more than it may use."""
    if IN_BROWSER:
        return 1
    if sys.platform != "linux":
        return os.cpu_count() or 1
    return min([len(os.sched_getaffinity(0)), *cpu_quotas()])


@cache
def keep_freed_memory() -> None:
    """Memory that goes back to the system is slow to get again, and each piece of work needs some.

    glibc keeps up to twice the largest block that has been freed, if that is under 32 MB: see
    M_MMAP_THRESHOLD in mallopt(3). This block is never touched, so it costs nothing.
    """
    if not IN_BROWSER:
        np.empty(30 * 2**20, np.uint8)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """NumPy's large matrix products round differently on different numbers of threads.

    The limit is the whole process's, so the last caller to leave lifts what the first one set.
    """
    if IN_BROWSER:
        yield
        return
    with _counting:
        _earlier.append(_set_blas_threads(repeat(1)))
    try:
        yield
    finally:
        with _counting:
            counts = _earlier.pop()
            if not _earlier:
                _set_blas_threads(counts)


def _set_blas_threads(counts: Iterable[int]) -> list[int]:
    """Set each BLAS library's number of threads, and return what they were."""
    libraries = _blas().lib_controllers
    before = [library.num_threads for library in libraries]
    for library, count in zip(libraries, counts, strict=False):
        # threadpoolctl's OpenBLAS ignores every thread but the first to set it, until it is reset.
        reset = getattr(library, "clear_controlling_thread", lambda force: None)
        reset(force=True)
        library.set_num_threads(count)
        reset(force=True)
    return before


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def part(job: Job[T], index: float, count: float, size: float = 1) -> Job[T]:
    """`job`, reporting its progress as the part from `index` to `index + size` of `count`."""
    with closing(job):
        while True:
            try:
                yield (index + size * next(job)) / count
            except StopIteration as end:
                return end.value


def together(jobs: Iterable[tuple[Job[None], float]], threads: int) -> Job[None]:
    """Run jobs, each given with its share of the whole. A thread that is free takes the next.

    Closing this job stops each of them at its next yield.
    """
    jobs = iter(jobs)
    first = list(islice(jobs, threads))
    waiting = chain(first, jobs)
    if len(first) <= 1:
        yield from _in_turn(waiting)
        return
    from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

    shares, taking, stopped = [0.0] * len(first), threading.Lock(), threading.Event()

    def take() -> Any:
        with taking:
            return next(waiting, None)

    def work(thread: int) -> None:
        for shares[thread] in _in_turn(iter(take, None)):
            if stopped.is_set():
                return

    pool = ThreadPoolExecutor(len(first))
    try:
        pending = {pool.submit(work, thread) for thread in range(len(first))}
        while pending:
            ended, pending = wait(pending, 0.05, FIRST_EXCEPTION)
            for future in ended:
                future.result()  # a job's error ends the others now
            yield min(sum(shares), 1)
    finally:
        stopped.set()
        pool.shutdown(wait=False)


def _in_turn(jobs: Iterable[tuple[Job[None], float]]) -> Job[None]:
    done = 0.0
    for job, share in jobs:
        yield from part(job, done, 1, share)
        done += share


class Shared(Generic[T]):
    """Calls whose results several threads need. Each is made once, by the first thread to ask."""

    def __init__(self, calls: Iterable[Callable[[], T]]) -> None:
        self._calls = [(cache(call), threading.Lock()) for call in calls]

    def __getitem__(self, which: slice) -> list[T]:
        """Sooner than wait for another thread, this one makes any call that nobody has begun."""
        wanted = self._calls[which]
        if not all(self._make(*one, patient=False) for one in wanted):
            for one in self._calls:
                self._make(*one, patient=False)
        for one in wanted:
            self._make(*one, patient=True)
        return [call() for call, _ in wanted]

    @staticmethod
    def _make(call: Callable[[], T], lock: Any, patient: bool) -> bool:
        if not lock.acquire(blocking=patient):
            return False
        try:
            call()
        finally:
            lock.release()
        return True


@contextmanager
def helpers() -> Iterator[Callable[..., Callable[[], Any]]]:
    """Gives `begin(function, *arguments)`, which returns a function that waits for the result.

    The calls run on other threads, or with one core when their result is asked for.
    """
    if cores() == 1:
        yield partial
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(cores()) as pool:
        yield lambda *call: pool.submit(*call).result


def finish(job: Job[T], progress: bool = True) -> T:
    """Run a job to its end. Long work gets a progress bar in a terminal or a notebook."""
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    watched = progress and (in_notebook or sys.stderr.isatty())
    began, bar = time.monotonic(), None
    try:
        while True:
            share = next(job)
            if bar is not None:
                bar.update(share - bar.n)
            elif watched and time.monotonic() - began > SECONDS_BEFORE_A_BAR:
                from tqdm import tqdm

                bar = tqdm(
                    total=1, initial=share, leave=False, bar_format="{l_bar}{bar}| {remaining}"
                )
    except StopIteration as end:
        return end.value
    finally:
        job.close()
        if bar is not None:
            bar.close()
