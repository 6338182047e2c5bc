"""The flow engine, beside JAX on plain descent and beside SciPy's stiff solver."""

from collections.abc import Iterator

import numpy as np
from scipy.integrate import solve_ivp

import lnnlib
from benchmarks.cases import NARROW, Case
from benchmarks.experiment import best_of_jax
from benchmarks.report import Row, duration, versus
from benchmarks.timing import best_time
from lnnlib.analysis.escape import by_ratio
from lnnlib.training.engines.flow import TOLERANCE

RUNS, DEPTH, STEPS, LR, SOLVED = 400, 15, 10**7, 1e-3, 40


def rows() -> Iterator[Row]:
    settings = {"depths": DEPTH, "noise": 0.05, "trials": RUNS, "steps": STEPS}
    seconds, ours = best_time(lambda: lnnlib.run_experiment(**settings, engine="flow"))
    work = f"Flow: {RUNS} runs of depth {DEPTH}, to {STEPS:,} steps"
    yield versus(
        work, seconds, "JAX on plain descent, scaled", best_of_jax(Case("", settings, NARROW))
    )
    theirs, errors = best_time(lambda: [_lsoda(trial) for trial in range(SOLVED)], 1)
    assert np.median(abs(ours.train_mse[0, 0, :SOLVED] / errors - 1)) < 1e-3
    yield versus("The same", seconds, f"LSODA, scaled from {SOLVED} runs", theirs * RUNS / SOLVED)
    deep = settings | {"depths": 50, "steps": 1e40, "record": by_ratio(1e40, 5), "engine": "flow"}
    seconds, ours = best_time(lambda: lnnlib.run_experiment(**deep), 3)
    assert ours.converged.all()
    yield Row(f"Flow: {RUNS} runs of depth 50, until all have arrived", duration(seconds))


def _lsoda(trial: int) -> float:
    """One run's last train MSE, from the same moments and at the same tolerance."""
    data = lnnlib.synthetic(trial=trial)
    x, y = data.x_train[:, 0], data.y_train
    x_mean, y_mean, variance, covariance = x.mean(), y.mean(), x.var(), np.cov(x, y, ddof=0)[0, 1]

    def line(p: np.ndarray) -> tuple[np.ndarray, float, float]:
        delta = np.r_[p[DEPTH - 1 : 0 : -1].cumprod()[::-1], 1]
        return delta, delta[0] * p[0], delta @ p[DEPTH:]

    def pull(_: float, p: np.ndarray) -> np.ndarray:
        delta, m, c = line(p)
        g_c = 2 * (m * x_mean + c - y_mean)
        h = [2 * (variance * m - covariance) + x_mean * g_c]
        for w, b in zip(p[: DEPTH - 1].tolist(), p[DEPTH:].tolist(), strict=False):
            h.append(w * h[-1] + b * g_c)
        return -np.concatenate([delta * h, delta * g_c])

    start = [[w.item(), b.item()] for w, b in lnnlib.start(depth=DEPTH, trial=trial)]
    path = solve_ivp(
        pull, (0, LR * STEPS), np.ravel(start, "F"), "LSODA", rtol=TOLERANCE, atol=1e-9
    )
    _, m, c = line(path.y[:, -1])
    return float(np.mean((m * x + c - y) ** 2))
