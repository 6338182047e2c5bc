"""`run_experiment` beside JAX on moments.

Our time includes making the data and recording history. JAX is handed the moments and the
starts, already on its device, and is compiled before the clock starts.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks.cases import CASES, Case, time_ours, time_training
from benchmarks.jax_peer import MOST_STEPS, time_jax
from benchmarks.report import Row, versus
from benchmarks.timing import afresh
from lnnlib.checks import Array


def rows() -> Iterator[Row]:
    for case in CASES:
        scaled, ours, alone, theirs = case.settings.get("steps", 0) > MOST_STEPS, [], [], []
        for form in case.forms:  # the two take turns, since a machine's speed drifts
            seconds, errors = afresh(time_ours, case)
            ours.append(seconds)
            if case.alone:
                alone.append(afresh(time_training, case))
            theirs.append(best_of_jax(replace(case, forms=(form,)), None if scaled else errors))
        yield versus(case.name, min(ours), "JAX, scaled" if scaled else "JAX", min(theirs))
        if case.alone:
            yield versus("The same, handed the moments as JAX is", min(alone), "JAX", min(theirs))


def best_of_jax(case: Case, ours: Array | None = None, more_flags: str = "") -> float:
    """JAX's best time over the case's forms. Each has a new process, since processes vary."""
    times = []
    for form in case.forms:
        environment = {"XLA_FLAGS": f"{form.flags} {more_flags}".strip(), "JAX_PLATFORMS": "cpu"}
        seconds, errors = afresh(time_jax, case, form, **environment)
        if ours is not None:
            _check(case, errors, ours)
        times.append(seconds)
    return min(times)


def _check(case: Case, theirs: Array, ours: Array) -> None:
    gap = abs(theirs - ours)
    if case.settings.get("optimizer") == "adam":
        # Near the optimum Adam jitters by about its step size, and rounding decides how.
        agree = np.median(gap) < 1e-9 and gap.max() < 0.01
    else:
        agree = gap.max() < (1e-4 if case.settings.get("dtype") else 1e-9)
    if not agree:
        raise AssertionError(f"{case.name}: JAX's final errors differ from ours by {gap.max():g}")
