"""Run a sweep, or read a stored one."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from lnnlib import checks
from lnnlib.experiments.design import ExperimentOptions
from lnnlib.jobs import Job, cores, finish, part
from lnnlib.options import takes
from lnnlib.results.experiment import Experiment
from lnnlib.sweeps.chunks import Chunk, divide
from lnnlib.sweeps.folder import Folder
from lnnlib.sweeps.grid import LISTS, Grid
from lnnlib.sweeps.local import Keep, on_threads
from lnnlib.sweeps.table import Tally, results_of

Runner = Callable[[Sequence[Chunk], Keep], Job[None]]


@takes(ExperimentOptions)
def sweep(
    *,
    out: str | PathLike[str] | None = None,
    client: Any = None,
    threads: int | None = None,
    progress: bool = True,
    **options: Unpack[ExperimentOptions],
) -> pd.DataFrame:
    """Train `trials` networks for each combination of the options that are given as lists.

    Those can be {lists}.

    The table has one row a run: its settings and `trial`, then the `train_mse`, `test_mse`,
    `deviation` and `status` that `run_experiment` gives it. A diverged run has infinite errors.

    Args:
        out: A folder that keeps finished chunks. The same call resumes from it.
        client: A Dask client, or a scheduler's address, to run the chunks on a cluster.
        threads: How many to use without a cluster; all cores by default.
        progress: Show a bar on long work, in a terminal or a notebook.
    """
    grid = Grid.of(**options)
    threads = cores() if threads is None else checks.whole("threads", threads)
    runner: Runner = partial(on_threads, threads=threads)
    folder = None if out is None else Folder(Path(out).expanduser(), grid)
    with ExitStack() as stack:
        if client is not None:
            from lnnlib.sweeps.cluster import connected, on_cluster

            runner = partial(on_cluster, client=stack.enter_context(connected(client)))
        if folder:
            stack.enter_context(folder.claimed())
        return finish(_fill(grid, folder, runner), progress)


sweep.__doc__ = str(sweep.__doc__).replace("{lists}", ", ".join(f"`{name}`" for name in LISTS))


def _fill(grid: Grid, folder: Folder | None, runner: Runner) -> Job[pd.DataFrame]:
    """Take what the folder has, and run the rest."""
    table, chunks = Tally(grid), divide(grid)
    stored = _restore(table, chunks, folder.load(mend=True)) if folder else set()

    def keep(chunk: Chunk, experiment: Experiment) -> None:
        results = results_of(experiment)
        table.put(chunk, results)
        if folder:
            folder.save(chunk, results)

    rest = [chunk for chunk in chunks if chunk.number not in stored]
    yield from part(runner(rest, keep), len(stored), len(chunks), len(rest))
    return table.frame()


def read_sweep(folder: str | PathLike[str], *, partial: bool = False) -> pd.DataFrame:
    """The table that `sweep` stored in a folder. With `partial`, the runs that have ended."""
    opened = Folder.open(path := Path(folder).expanduser())
    table, chunks = Tally(opened.grid), divide(opened.grid)
    stored = _restore(table, chunks, opened.load())
    if len(stored) < len(chunks) and not partial:
        raise ValueError(
            f"{path} lacks {len(chunks) - len(stored):,} of its {len(chunks):,} chunks; "
            "run the same sweep to finish it, or pass partial=True"
        )
    return table.frame()


def _restore(table: Tally, chunks: Sequence[Chunk], stored: Iterable[Any]) -> set[int]:
    numbers = set()
    for number, results in stored:
        table.put(chunks[number], results)
        numbers.add(number)
    return numbers
