"""The experiment with both sides compiled for AVX2 alone, as on most laptops."""

import platform
from collections.abc import Iterator
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.cases import PAPER, time_ours
from benchmarks.experiment import best_of_jax
from benchmarks.report import Row, versus
from benchmarks.timing import afresh

HASWELL = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma"}
WORK = "`run_experiment()` on AVX2 alone"


def rows() -> Iterator[Row]:
    if platform.machine() != "x86_64":
        yield Row(WORK, "needs an x86 processor")
        return
    with TemporaryDirectory() as cache:
        seconds, errors = afresh(time_ours, PAPER, NUMBA_CACHE_DIR=cache, **HASWELL)
    np.testing.assert_array_equal(errors, afresh(time_ours, PAPER)[1])
    theirs = best_of_jax(PAPER, errors, "--xla_cpu_max_isa=AVX2")
    yield versus(f"{WORK}, with the same bits", seconds, "JAX", theirs, 1)
