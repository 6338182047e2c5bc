import subprocess
import sys
import time

import pytest

import lnnlib


@pytest.fixture(scope="session")
def many():
    """A sweep of 24 chunks: its settings, its command and its table."""
    lr = [step / 10_000 for step in range(1, 25)]
    settings = {"depths": [3, 8], "noise": 0.1, "lr": lr, "trials": 32, "steps": 1_000}
    command = ["sweep"]
    for name, value in settings.items():
        command += [f"--{name}", *map(str, value if isinstance(value, list) else [value])]
    return settings, command, lnnlib.sweep(**settings)


@pytest.fixture
def launch():
    """Start Python with these words. Whatever still runs at the end of the test is killed."""
    processes = []

    def start(*words, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        processes.append(subprocess.Popen([sys.executable, *words], **options))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


@pytest.fixture
def wait_for():
    def wait(condition):
        deadline = time.monotonic() + 120  # only so that a broken test ends
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.005)

    return wait
