"""nbval, as this project sets it up, sees every change but one to a figure's drawing."""

import subprocess
import sys

import pytest

from tools import ROOT


def nbval(notebook):
    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", notebook]
    return subprocess.run([*command, "-p", "no:cacheprovider"], capture_output=True, text=True)


@pytest.mark.parametrize(
    "stored", ['"2.5\\n"', "A slope of 2.5", "Reads 2.5"], ids=["printed", "alt text", "explorer"]
)
def test_a_changed_number_fails(toy, edit, stored):
    edit(toy.with_suffix(".ipynb"), stored, stored.replace("2.5", "2.6"))
    result = nbval(toy.with_suffix(".ipynb"))
    assert result.returncode == 1
    assert "Cell outputs differ" in result.stdout
    assert "1 failed, 3 passed" in result.stdout


def test_a_changed_drawing_passes(toy, edit):
    edit(toy.with_suffix(".ipynb"), "base64,PHN2", "base64,AAAA")
    assert "= 4 passed" in nbval(toy.with_suffix(".ipynb")).stdout
