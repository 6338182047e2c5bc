"""Run chunks on this machine's cores."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TypeAlias

from lnnlib.experiments.experiment import conduct
from lnnlib.jobs import Job, together
from lnnlib.results.experiment import Experiment
from lnnlib.sweeps.chunks import Chunk

Keep: TypeAlias = Callable[[Chunk, Experiment], None]


def on_threads(chunks: Sequence[Chunk], keep: Keep, threads: int) -> Job[None]:
    """Hand each chunk and its result to `keep`, as soon as it ends."""
    finished: deque[tuple[Chunk, Experiment]] = deque()

    def work(chunk: Chunk) -> Job[None]:
        each = max(1, threads // len(chunks))  # a lone chunk still uses every core
        finished.append((chunk, (yield from conduct(chunk.plan, record=[], threads=each))))

    # Only the calling thread keeps results, so a full disk stops all the work at once.
    def keep_finished() -> None:
        while finished:
            keep(*finished.popleft())

    jobs = ((work(chunk), 1 / len(chunks)) for chunk in chunks)
    with closing(together(jobs, threads)) as shares:
        for share in shares:
            keep_finished()
            yield share
    keep_finished()
