"""Ways to time a call or a whole process. The best of several is the least disturbed."""

import math
import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from unittest.mock import patch

T = TypeVar("T")


def best_time(call: Callable[[], T], repeats: int = 5) -> tuple[float, T]:
    """Seconds and the result. The first repeat warms up the others."""
    best = math.inf
    for _ in range(repeats):
        began = time.perf_counter()
        result = call()
        best = min(best, time.perf_counter() - began)
    return best, result


def afresh(function: Callable[..., T], *arguments: Any, **environment: str) -> T:
    """Call a function in a new process, which has these extra environment variables."""
    spawn = multiprocessing.get_context("spawn")
    with patch.dict(os.environ, environment), ProcessPoolExecutor(1, spawn) as pool:
        return pool.submit(function, *arguments).result()


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def python(*words: str | Path, repeats: int = 3, **environment: str) -> Usage:
    """The time and peak memory of the fastest of several runs of `python WORDS`."""
    stopwatch = Path(__file__).with_name("stopwatch.py")
    command = [sys.executable, "-I", str(stopwatch), *map(str, words)]

    def once() -> Usage:
        text = subprocess.check_output(command, text=True, env=os.environ | environment)
        output, seconds, megabytes = text.rsplit("\n", 2)
        return Usage(float(seconds), float(megabytes), output)

    return min(once() for _ in range(repeats))
