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


@pytest.mark.parametrize("chapter", chapters(), ids=lambda chapter: chapter.stem)
def test_a_downloaded_chapter_runs_in_an_empty_folder(built, chapter, tmp_path):
    link = parse(built / f"book/{chapter.stem}.html").select_one(".dropdown-download-buttons a")
    notebook = nbformat.read(built / "book" / link["href"], as_version=4)
    nbformat.validate(notebook)

    assert "%pip install" in notebook.cells.pop(0).source
    assert code(notebook) == code(read(chapter))
    assert set(imports("\n".join(code(notebook)))) <= INSTALLED | sys.stdlib_module_names
    assert [cell.source for cell in notebook.cells if MYST.search(cell.source)] == []
    execute(notebook, tmp_path)
