import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import lnnlib
from lnnlib.cli import main

distributed = pytest.importorskip("distributed", reason='needs the extra "cluster"')
LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}


@pytest.fixture(scope="module")
def client():
    with distributed.LocalCluster(n_workers=2, **LOCAL) as cluster, cluster.get_client() as client:
        yield client


def test_the_command_on_a_cluster_stores_the_same_bits(client, tmp_path):
    words = ["--depths", "1,3", "--width", "1,40", "--features", "1,150", "--init", "orthogonal"]
    words += ["--trials", "2", "--steps", "20", "--out", str(tmp_path)]
    with distributed.get_task_stream(client) as stream:
        assert main(["sweep", *words, "--scheduler", client.scheduler.address]) == 0
    assert len(stream.data) == 4
    # With this many features, the bits would show how many threads BLAS had used.
    here = lnnlib.sweep(
        depths=[1, 3], width=[1, 40], features=[1, 150], init="orthogonal", trials=2, steps=20
    )
    pd.testing.assert_frame_equal(lnnlib.read_sweep(tmp_path), here, check_exact=True)


def test_a_killed_worker_changes_nothing(client, tmp_path, many):
    settings, _, whole = many
    _, victim = client.run(os.getpid).popitem()

    class Killer(distributed.WorkerPlugin):
        """It strikes as the victim ends its first chunk, before anyone has that result."""

        def transition(self, key, start, finish, **_):
            if start == "executing" and os.getpid() == victim:
                os.kill(victim, signal.SIGKILL)

    client.register_plugin(Killer())
    table = lnnlib.sweep(**settings, client=client, out=tmp_path)
    pd.testing.assert_frame_equal(table, whole, check_exact=True)
    assert victim not in client.run(os.getpid).values()


def test_a_scheduler_that_stops_is_an_error(wait_for):
    with ThreadPoolExecutor(1) as pool:
        with distributed.LocalCluster(n_workers=0, **LOCAL) as cluster:
            running = pool.submit(lnnlib.sweep, client=cluster.scheduler_address)
            wait_for(lambda: cluster.scheduler.tasks)
        with pytest.raises(ConnectionError, match="the cluster failed"):
            running.result()


@pytest.mark.parametrize("form", ["tcp://127.0.0.1:{}", "tpc://127.0.0.1:{}"])
def test_an_unreachable_scheduler_is_one_line(tmp_path, launch, form):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # held, so that nothing else can be listening there
        address = form.format(deaf.getsockname()[1])
        process = launch(
            "-m", "lnnlib", "sweep", "--scheduler", address, "--out", tmp_path / "runs"
        )
        (line,) = process.communicate()[1].splitlines()
    assert line.startswith(f"lnnlib: error: cannot reach a Dask scheduler at {address}")
    assert process.returncode == 2
    assert not list(tmp_path.iterdir())
