"""Run chunks on a Dask cluster. Workers send their results back, so they need no shared disk."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import islice
from typing import Any

from lnnlib.experiments.experiment import conduct
from lnnlib.jobs import Job, finish
from lnnlib.results.experiment import Experiment
from lnnlib.sweeps.chunks import Chunk
from lnnlib.sweeps.local import Keep
from lnnlib.training.design import Design

try:
    from distributed import Client, KilledWorker
    from distributed.comm import resolve_address
except ModuleNotFoundError:
    raise ModuleNotFoundError(
        'a cluster needs Dask, which is the extra "cluster"; run: pip install distributed'
    ) from None

SECONDS_TO_CONNECT = 5
SHORTEST_QUEUE = 256  # so that a cluster that is still starting has work to hand out


@contextmanager
def connected(client: Any) -> Iterator[Client]:
    """A client as it is, or a new one for a scheduler's address, which is closed afterwards."""
    if isinstance(client, Client):
        yield client
        return
    if not isinstance(client, str) or not client:
        raise ValueError(f"client must be a Dask client or a scheduler's address, not {client!r}")
    try:
        resolve_address(client)  # given a malformed address, Client fails to clean up after itself
        own = Client(client, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, OverflowError) as error:
        raise ConnectionError(f"cannot reach a Dask scheduler at {client}: {error}") from None
    with own:
        yield own


def on_cluster(chunks: Sequence[Chunk], keep: Keep, client: Client) -> Job[None]:
    """Hand each chunk and its result to `keep`. Dask reruns the chunks of a worker that dies."""
    waiting, done = iter(chunks), 0
    running: dict[Any, Chunk] = {}
    queue = max(SHORTEST_QUEUE, 4 * sum(client.nthreads().values()))
    try:
        while done < len(chunks):
            for chunk in islice(waiting, queue - len(running)):
                running[client.submit(train_chunk, chunk.plan, pure=False)] = chunk
            for future in [future for future in running if future.done()]:
                keep(running.pop(future), _result(future))
                done += 1
            yield done / len(chunks)
            time.sleep(0.05)
    finally:
        for future in running:
            future.release()  # the scheduler drops work that nobody wants


def train_chunk(plan: Design) -> Experiment:
    """What a worker does. It takes one thread, since Dask gives each core its own chunk."""
    return finish(conduct(plan, record=[], threads=1), progress=False)


def _result(future: Any) -> Experiment:
    try:
        return future.result()
    except (CancelledError, KilledWorker, RuntimeError, ImportError) as error:
        raise ConnectionError(
            "the cluster failed; check that it is running, and that its scheduler and workers "
            f"have lnnlib and enough memory. Dask says: {error}"
        ) from error
