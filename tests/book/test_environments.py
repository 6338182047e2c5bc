"""The lists of requirements agree with one another, and Binder can read its own."""

import subprocess
import sys
import tomllib
from importlib.metadata import metadata

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from tools import ROOT
from tools.install import OLDEST

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def pins(file):
    lines = (ROOT / file).read_text().splitlines()
    return dict(line.split()[0].split("==") for line in lines if line[:1].isalpha())


@pytest.mark.parametrize("file", ["requirements.txt", "binder/requirements.txt"])
def test_what_a_notebook_needs_is_pinned(file):
    needed = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["notebook"]
    for requirement in map(Requirement, [*needed, "jupyterlab-myst"]):
        assert pins(file)[requirement.name] in requirement.specifier


def test_binder_has_the_versions_that_the_book_is_built_with():
    assert pins("binder/requirements.txt").items() <= pins("requirements.txt").items()


def test_every_pin_admits_the_oldest_python_and_debian_12s():
    for name in pins("requirements.txt"):
        for python in ("{}.{}.0".format(*OLDEST), "3.11.2"):
            assert python in SpecifierSet(metadata(name).get("Requires-Python", "")), name


def test_the_oldest_calamine_allowed_reads_every_error_cell():
    """Up to 0.10, one #SPILL! or #CALC! makes it refuse the whole workbook."""
    (calamine,) = (line for line in PROJECT["dependencies"] if "calamine" in line)
    assert "0.10.0" not in Requirement(calamine).specifier


def test_repo2docker_reads_the_binder_folder():
    command = [sys.executable, "-m", "repo2docker", "--no-build", "--user-id=1000", ROOT]
    recipe = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    python = "py-2d3-2e11"  # As it escapes "py-3.11".
    for step in (python, '-r "binder/requirements.txt"', "binder/postBuild"):
        assert step in recipe


def test_the_citation_names_this_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == PROJECT["version"]
