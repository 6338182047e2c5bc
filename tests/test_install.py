"""Installed outside the checkout, with no torch, the library runs the paper's experiment."""

import os
import shutil
import subprocess
import sys

import pytest

import lnnlib
from tools import ROOT
from tools.site.wheels import build_library

NEWER_PYTHONS = ("python3.15", "python3.14", "python3.13", "python3.12")


def run(*command, folder):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def newest_python():
    if setting := os.environ.get("LNNLIB_NEWEST_PYTHON"):
        return setting
    for python in filter(None, map(shutil.which, NEWER_PYTHONS)):
        # A name on PATH may be a version manager's stub that starts nothing.
        if subprocess.run([python, "-c", "import ensurepip"], capture_output=True).returncode == 0:
            return python
    pytest.skip("no newer Python is on PATH, and LNNLIB_NEWEST_PYTHON is not set")


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"  # Installs the last commit, not the working tree.


@pytest.fixture(scope="module", params=["this Python", "the newest Python"])
def environment(request, tmp_path_factory):
    """One for each Python, since unpacking the dependencies is most of the time."""
    python = sys.executable if request.param == "this Python" else newest_python()
    folder = tmp_path_factory.mktemp("environment")
    run(python, "-m", "venv", folder, folder=folder)
    yield folder / "bin"
    shutil.rmtree(folder)  # pytest would keep half a gigabyte.


@pytest.mark.parametrize("source", [build_library, git_url], ids=["wheel", "git"])
def test_the_installed_command_runs_the_experiment(environment, source, tmp_path):
    run(environment / "pip", "uninstall", "--yes", "lnnlib", folder=tmp_path)
    run(environment / "pip", "install", "--no-compile", source(tmp_path), folder=tmp_path)
    assert not list(environment.parent.glob("lib/*/site-packages/torch"))

    table = run(environment / "lnnlib", "experiment", "--out", "results", folder=tmp_path)
    assert table == f"{lnnlib.run_experiment()}\n"
    cars = "import lnnlib; print(lnnlib.__file__, len(lnnlib.auto_mpg().mpg))"
    location, rows = run(environment / "python", "-c", cars, folder=tmp_path).split()
    assert "site-packages" in location
    assert int(rows) > 390
