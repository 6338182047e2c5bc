"""Run chunks on this machine's cores."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TypeAlias

from lnnlib.experiments.experiment import conduct
from lnnlib.jobs import Job, in_turn, together
from lnnlib.results.experiment import Experiment
from lnnlib.sweeps.chunks import Chunk

Keep: TypeAlias = Callable[[Chunk, Experiment], None]

CHUNKS_PER_THREAD = 64  # queued at once, because watching a longer queue takes time


def on_threads(chunks: Sequence[Chunk], keep: Keep, threads: int) -> Job[None]:
    """Hand each chunk and its result to `keep`, as soon as it ends."""
    count = math.ceil(len(chunks) / (CHUNKS_PER_THREAD * threads))
    yield from in_turn([_batch(chunks[i::count], keep, threads) for i in range(count)])


def _batch(chunks: Sequence[Chunk], keep: Keep, threads: int) -> Job[None]:
    finished: deque[tuple[Chunk, Experiment]] = deque()
    each = max(1, threads // len(chunks))  # a lone chunk still uses every core

    def work(chunk: Chunk) -> Job[None]:
        finished.append((chunk, (yield from conduct(chunk.plan, record=[], threads=each))))

    # Only the calling thread keeps results, so a full disk stops all the work at once.
    def keep_finished() -> None:
        while finished:
            keep(*finished.popleft())

    with closing(together([work(chunk) for chunk in chunks], threads)) as shares:
        for share in shares:
            keep_finished()
            yield share
    keep_finished()
