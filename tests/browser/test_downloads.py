"""Each chapter's download is the chapter's code after one install line, and runs anywhere."""

import ast
import re
import sys

import nbformat
import pytest

from tools.built import parse
from tools.chapters import chapters, read
from tools.execute import execute

# What `pip install lnnlib[notebook]` brings, by the names that are imported.
INSTALLED = {"IPython", "ipywidgets", "lnnlib", "matplotlib", "numpy", "pandas", "torch"}
MYST = re.compile(r"\{[\w:-]+\}`|^(:::|```)+\{", re.MULTILINE)


def code(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def imports(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [node.module] if hasattr(node, "module") else [each.name for each in node.names]
            yield from (name.partition(".")[0] for name in names)


def download(built, name):
    """The notebook that the page's menu offers, less its install line."""
    link = parse(built / f"book/{name}.html").select_one(".dropdown-download-buttons a")
    notebook = nbformat.read(built / "book" / link["href"], as_version=4)
    nbformat.validate(notebook)
    assert "%pip install" in notebook.cells.pop(0).source
    return notebook


@pytest.mark.parametrize("chapter", chapters(), ids=lambda chapter: chapter.stem)
def test_a_download_has_the_chapters_code_and_needs_nothing_more(built, chapter):
    notebook = download(built, chapter.stem)
    assert code(notebook) == code(read(chapter))
    assert set(imports("\n".join(code(notebook)))) <= INSTALLED | sys.stdlib_module_names
    assert [cell.source for cell in notebook.cells if MYST.search(cell.source)] == []


def test_a_download_runs_in_an_empty_folder(built, tmp_path):
    """One is enough, since the build runs the same code of each in an empty folder."""
    execute(download(built, "1-neuron"), tmp_path)
