"""Offer each chapter as a notebook that runs by itself, and reads well, in plain Jupyter."""

import re
from pathlib import Path
from typing import Any

import nbformat
from bs4 import BeautifulSoup
from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx.application import Sphinx

from tools.chapters import KERNELSPEC, keep_static
from tools.folds import fold
from tools.repository import commit
from tools.site.execution import notebooks
from tools.site.prose import Prose

AFTER_INSTALLING = (
    "> **After the first install, save this notebook and reload the browser tab.** Jupyter loads "
    "the sliders only when a tab opens. In Colab, restart the session if it asks you to."
)


def wheel(app: Sphinx) -> Path:
    return next((app.outdir / "_static/wheels").glob("lnnlib-*.whl"))


def install_cell(app: Sphinx) -> NotebookNode:
    if repository := app.config.html_theme_options["repository_url"]:
        version = commit(app.srcdir) or app.config.html_theme_options["repository_branch"]
        return new_code_cell(f'%pip install -q "lnnlib[notebook] @ git+{repository}@{version}"')
    hint = "# Put the .whl file from the page's download menu beside this notebook."
    return new_code_cell(f'{hint}\n%pip install -q "./{wheel(app).name}[notebook]"')


def number_cells(app: Sphinx, doctree: nodes.document) -> None:
    for cell in doctree.findall(nodes.container):
        if cell.get("nb_element") == "cell_code":
            cell["classes"].append(f"cell-{cell['cell_index']}")


def prose_before_cells(body: str, address: str) -> dict[int | None, str]:
    """The prose that comes before each code cell on the page. The key None has what is left."""
    page = BeautifulSoup(body, "html.parser")
    for cell in page.select("div.cell"):
        cell.string = "\0" + re.findall(r"cell-(\d+)", str(cell["class"]))[0] + "\0"
    parts = Prose(address).convert_soup(page).split("\0")
    return dict(zip([*map(int, parts[1::2]), None], parts[::2], strict=True))


def standalone(executed: NotebookNode, prose: dict[int | None, str]) -> list[NotebookNode]:
    cells = []
    for index, cell in enumerate(executed.cells):
        if cell.cell_type == "code":
            keep_static(cell.outputs)
            fold(cell)
            cells += [new_markdown_cell(prose.get(index, "").strip()), cell]
    cells.append(new_markdown_cell(prose[None].strip()))
    return [cell for cell in cells if cell.source]


def offer(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: object) -> None:
    if page not in notebooks(app.env):
        return
    executed = nbformat.read(app.outdir.parent / f"jupyter_execute/{page}.ipynb", as_version=4)
    prose = prose_before_cells(context["body"], context["pageurl"] or "")
    cells = [install_cell(app), new_markdown_cell(AFTER_INSTALLING), *standalone(executed, prose)]
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})
    name = f"_downloads/{page}.ipynb"
    (app.outdir / name).parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, app.outdir / name)

    menu = next(each for each in context["header_buttons"] if each["label"] == "download-buttons")
    source = menu["buttons"][0]
    source |= {"url": context["pathto"](name, resource=True), "tooltip": "Download the notebook"}
    if not app.config.html_theme_options["repository_url"]:
        url = context["pathto"](f"_static/wheels/{wheel(app).name}", resource=True)
        library = {"url": url, "text": ".whl", "tooltip": "Download lnnlib, for the notebook"}
        menu["buttons"].insert(1, source | library | {"label": "download-library-button"})


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", number_cells)
    app.connect("html-page-context", offer, priority=600)  # After the theme makes its menu.
