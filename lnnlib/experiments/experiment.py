"""The paper's experiment: many depths, noise levels and trials."""

from typing import Any, Unpack

from lnnlib.experiments.design import POSITIONAL, ExperimentOptions, design
from lnnlib.jobs import Job, finish
from lnnlib.options import takes
from lnnlib.results.experiment import Experiment
from lnnlib.training.design import Design
from lnnlib.training.fit import fit


@takes(ExperimentOptions, POSITIONAL)
def run_experiment(
    *_: Any,
    record: Any = None,
    threads: int | None = None,
    progress: bool = True,
    **options: Unpack[ExperimentOptions],
) -> Experiment:
    """Train a network for each depth, noise level and trial. The defaults are the paper's.

    A run depends on the seed, its own settings and its trial number, and on nothing else.
    Within a trial, every depth sees the same rows, and every noise level the same draws.

    Args:
        record: As for `train`. The default history is thinned further when runs are many.
        threads: How many to use; all cores by default.
        progress: Show a bar on long work, in a terminal or a notebook.
    """
    return finish(conduct(design(**options), record, threads), progress)


def conduct(plan: Design, record: Any = None, threads: int | None = None) -> Job[Experiment]:
    """`run_experiment` as a job that can be watched and stopped."""
    fitted = yield from fit(plan.task, record, threads=threads)
    return Experiment(**vars(fitted.runs), design=plan)
