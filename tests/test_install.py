"""Installed outside the checkout, with no torch, the library runs the paper's experiment."""

import os
import shutil
import subprocess
import sys

import pytest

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


@pytest.mark.parametrize(
    ("python", "source"),
    [
        pytest.param(lambda: sys.executable, build_library, id="wheel"),
        pytest.param(lambda: sys.executable, git_url, id="git"),
        pytest.param(newest_python, build_library, id="wheel on the newest Python"),
        pytest.param(newest_python, git_url, id="git on the newest Python"),
    ],
)
def test_the_installed_command_runs_the_experiment(python, source, tmp_path):
    run(python(), "-m", "venv", "env", folder=tmp_path)
    run("env/bin/pip", "install", "--no-compile", source(tmp_path), folder=tmp_path)
    installed = run("env/bin/pip", "list", "--format=freeze", folder=tmp_path)
    assert "torch==" not in installed

    table = run("env/bin/lnnlib", "experiment", "--out", "results", folder=tmp_path)
    assert table == run(
        sys.executable, "-m", "lnnlib", "experiment", "--out", "results", folder=tmp_path / "env"
    )
    cars = "import lnnlib; print(lnnlib.__file__, len(lnnlib.auto_mpg().mpg))"
    location, rows = run("env/bin/python", "-c", cars, folder=tmp_path).split()
    assert "site-packages" in location
    assert int(rows) > 390
    shutil.rmtree(tmp_path / "env")  # pytest would keep half a gigabyte for each case.
