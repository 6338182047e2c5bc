"""The experiment with both sides compiled for AVX2 alone, as on most laptops."""

import platform
from collections.abc import Iterator
from unittest.mock import patch

import numpy as np

from benchmarks.cases import PAPER, time_ours
from benchmarks.experiment import best_of_jax
from benchmarks.report import Row, versus
from benchmarks.timing import afresh
from lnnlib.checks import Array
from lnnlib.training.engines import native

HASWELL = "haswell", "+avx,+avx2,+fma"
WORK = "`run_experiment()` on AVX2 alone"


def rows() -> Iterator[Row]:
    if platform.machine() != "x86_64":
        yield Row(WORK, "needs an x86 processor")
        return
    seconds, errors = afresh(_on_haswell)
    np.testing.assert_array_equal(errors, afresh(time_ours, PAPER)[1])
    theirs = best_of_jax(PAPER, errors, "--xla_cpu_max_isa=AVX2")
    yield versus(f"{WORK}, with the same bits", seconds, "JAX", theirs)


def _on_haswell() -> tuple[float, Array]:
    native.processor()  # which sets LLVM up
    with patch.object(native, "processor", lambda: HASWELL):
        return time_ours(PAPER)
