"""The fast engine beside the plain PyTorch loop, whose time is scaled up from fewer steps."""

from collections.abc import Iterator

import numpy as np
import torch

import lnnlib
from benchmarks.cases import PAPER, time_ours
from benchmarks.report import Row, versus
from benchmarks.timing import afresh, best_time
from lnnlib.data.published import PAPER_DEPTHS
from lnnlib.jobs import cores
from lnnlib.models.network import LinearNetwork

STEPS, DEPTH = 10_000, 3


def rows() -> Iterator[Row]:
    seconds, errors = afresh(time_ours, PAPER)
    each_depth = sum(_loop(lnnlib.synthetic(), depth, 200) for depth in PAPER_DEPTHS)
    peer = "PyTorch loop, scaled from 200 steps of one run at each depth"
    yield versus(PAPER.name, seconds, peer, each_depth * errors[0, 0].size)
    yield _train(100, 1_000)
    yield _train(1_000_000, 5)


def _train(count: int, steps: int) -> Row:
    data = lnnlib.synthetic(train_rows=count)
    seconds, _ = best_time(lambda: lnnlib.train(data.x_train, data.y_train, DEPTH, steps=STEPS), 10)
    peer = f"PyTorch loop, scaled from {steps:,} steps"
    work = f"`train`, depth {DEPTH}, {count:,} rows"
    return versus(work, seconds, peer, _loop(data, DEPTH, steps))


def _loop(data: lnnlib.Dataset, depth: int, steps: int) -> float:
    """The seconds that STEPS steps would take, once these have ended where ours do."""
    x, y = torch.tensor(data.x_train), torch.tensor(data.y_train)[:, None]
    network = LinearNetwork(depth, seed=0)
    optimizer = torch.optim.SGD(network.parameters(), lr=1e-3)

    def descend() -> None:
        for _ in range(steps):
            optimizer.zero_grad()
            torch.nn.functional.mse_loss(network.stack(x), y).backward()
            optimizer.step()

    times = []
    for threads in cores(), 1, cores(), 1:  # small tensors are quicker on one thread
        torch.set_num_threads(threads)
        times.append(best_time(descend, repeats=1)[0])
    ours = lnnlib.train(x, y, depth, steps=len(times) * steps)
    flat = map(network.architecture.flatten, (network.layers, ours.layers))
    np.testing.assert_allclose(*flat, rtol=0, atol=1e-9)
    return min(times) * STEPS / steps
