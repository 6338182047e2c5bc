"""Long work as generators, so that a terminal, a notebook or a page can watch and stop it.

A job yields the share of its work that is done, and returns its result.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache, partial
from itertools import repeat
from typing import Any, TypeAlias, TypeVar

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


def in_turn(jobs: Sequence[Job[T]]) -> Job[list[T]]:
    results = []
    for index, job in enumerate(jobs):
        results.append((yield from part(job, index, len(jobs))))
    return results


def together(jobs: Sequence[Job[T]], threads: int) -> Job[list[T]]:
    """Run jobs on threads. Closing this job stops each of them at its next yield."""
    if threads == 1 or len(jobs) == 1:
        return (yield from in_turn(jobs))
    from concurrent.futures import ThreadPoolExecutor, wait

    shares, stopped = [0.0] * len(jobs), threading.Event()

    def work(index: int) -> T:
        while not stopped.is_set():
            try:
                shares[index] = next(jobs[index])
            except StopIteration as end:
                shares[index] = 1.0
                return end.value
        raise InterruptedError

    pool = ThreadPoolExecutor(threads)
    try:
        futures = [pool.submit(work, index) for index in range(len(jobs))]
        pending = set(futures)
        while pending:
            done, pending = wait(pending, timeout=0.05)
            for future in done:
                future.result()  # a job's error ends the others now
            yield sum(shares) / len(jobs)
        return [future.result() for future in futures]
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)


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
