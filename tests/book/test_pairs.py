"""Each stored notebook matches its text, and holds outputs that nbval will really compare."""

import nbformat
import pytest
from sphinx_external_toc.parsing import parse_toc_yaml

from tools import ROOT
from tools.chapters import WIDGET_VIEW, chapters, expressions, read
from tools.refresh import refresh
from tools.seeds import holds


def check_pair(chapter):
    text, stored = read(chapter), nbformat.read(chapter.with_suffix(".ipynb"), as_version=4)
    code = [cell for cell in stored.cells if cell.cell_type == "code"]

    def inputs(notebook):
        return [(cell.cell_type, cell.source, cell.metadata.get("tags")) for cell in notebook.cells]

    assert inputs(stored) == inputs(text), "out of step: run `make refresh`"
    # nbval passes a cell that has no execution count without comparing anything.
    counts = [cell.execution_count for cell in code]
    assert counts == list(range(1, len(code) + 1)), "lost outputs: run `make refresh`"
    assert any(cell.outputs for cell in code), "lost outputs: run `make refresh`"
    for cell in stored.cells:
        values = [each["expression"] for each in cell.metadata.get("user_expressions", [])]
        assert values == expressions(cell), "lost outputs of {eval}: run `make refresh`"
    assert "nbval" not in str(inputs(text)).lower(), "a cell opts out of nbval"
    assert "widgets" not in stored.metadata, "dead widgets: run `make refresh`"
    assert WIDGET_VIEW not in str(code), "dead widgets: run `make refresh`"


@pytest.mark.parametrize("chapter", chapters(), ids=lambda chapter: chapter.stem)
def test_a_chapter_and_its_notebook_agree(chapter):
    check_pair(chapter)


def test_every_chapter_is_paired_and_in_the_contents():
    listed = {ROOT / name for name in parse_toc_yaml(ROOT / "_toc.yml") if name.endswith(".ipynb")}
    assert listed == {chapter.with_suffix(".ipynb") for chapter in chapters()}
    assert listed == set(ROOT.glob("book/*.ipynb"))


@pytest.mark.parametrize("suffix", [".md", ".ipynb"])
@pytest.mark.parametrize("old", ["slope = 2.5", "The last words", "hide-input"])
def test_an_edit_to_one_file_of_a_pair_is_caught(toy, edit, suffix, old):
    check_pair(toy)
    edit(toy.with_suffix(suffix), old, old + "1")
    with pytest.raises(AssertionError, match="out of step"):
        check_pair(toy)


@pytest.mark.parametrize("lost", [{"outputs": []}, {"outputs": [], "execution_count": None}])
def test_lost_outputs_are_caught(toy, lost):
    notebook = nbformat.read(toy.with_suffix(".ipynb"), as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(lost)
    nbformat.write(notebook, toy.with_suffix(".ipynb"))
    with pytest.raises(AssertionError, match="lost outputs"):
        check_pair(toy)


def test_refreshing_changes_a_notebook_only_when_its_text_changed(toy, edit):
    before = toy.with_suffix(".ipynb").read_bytes()
    assert not refresh(toy)
    assert toy.with_suffix(".ipynb").read_bytes() == before
    edit(toy, "slope = 2.5", "slope = 7.25")
    assert refresh(toy)
    check_pair(toy)
    assert "Reads 7.25" in toy.with_suffix(".ipynb").read_text("utf-8")


def test_another_seed_reaches_the_chapters_asserts(toy, capsys):
    assert holds(toy, 1)
    assert not holds(toy, 2)
    assert "too large a seed" in capsys.readouterr().out
