import shutil
from pathlib import Path

import pytest

from tools import ROOT
from tools.refresh import refresh


@pytest.fixture(scope="session")
def copy_of_toy(tmp_path_factory):
    """Makes a fresh copy of a one-chapter book that has the real book's settings."""
    original = tmp_path_factory.mktemp("toy")
    shutil.copytree(Path(__file__).with_name("toy"), original, dirs_exist_ok=True)
    shutil.copytree(ROOT / "book/_static", original / "book/_static")
    for name in ("_config.yml", "jupytext.toml", "Makefile"):
        shutil.copy(ROOT / name, original)
    refresh(original / "book/toy.md")
    return lambda: shutil.copytree(original, tmp_path_factory.mktemp("toy"), dirs_exist_ok=True)


@pytest.fixture
def toy(copy_of_toy):
    """The toy chapter's text, in a copy that the test may change."""
    return copy_of_toy() / "book/toy.md"


@pytest.fixture(scope="session")
def edit():
    def replace(file, old, new):
        text = file.read_text("utf-8")
        assert old in text
        file.write_text(text.replace(old, new), "utf-8")

    return replace
