"""A chapter is a MyST file with code cells, paired with a notebook that stores its outputs."""

import re
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

from tools import ROOT

# A progress bar shows only on a slow machine, and would make the outputs differ there.
KERNEL_ENVIRONMENT = {"TQDM_DISABLE": "1"}
KERNELSPEC = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
LANGUAGE = {"name": "python", "pygments_lexer": "ipython3"}  # jupytext writes it on each fence.
EVAL = re.compile(r"\{eval\}`([^`]+)`")
EMBEDDED_IMAGE = re.compile(  # A picture, or the numbers that it was drawn from.
    r"data:(?P<type>image/[\w+]+|application/json);base64,(?P<data>[A-Za-z0-9+/=]+)"
)
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def chapters() -> list[Path]:
    pages = sorted((ROOT / "book").glob("*.md"))
    return [page for page in pages if "```{code-cell}" in page.read_text("utf-8")]


def read(chapter: Path) -> NotebookNode:
    """The chapter's text as a notebook with no outputs, the same at every reading."""
    notebook = jupytext.read(chapter, fmt="md:myst")
    notebook.metadata.kernelspec = nbformat.from_dict(KERNELSPEC)
    notebook.metadata.language_info = nbformat.from_dict(LANGUAGE)
    notebook.metadata.jupytext = nbformat.from_dict({"formats": "ipynb,md:myst"})
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
    return notebook


def expressions(cell: NotebookNode) -> list[str]:
    """What the {eval} roles of a cell compute. A line break inside one is a space."""
    found = EVAL.findall(cell.source) if cell.cell_type == "markdown" else []
    return [expression.replace("\n", " ") for expression in found]


def keep_static(outputs: list[NotebookNode]) -> None:
    """Reduce each widget to its HTML, since its view is dead without the kernel that made it."""
    for output in outputs:
        if {WIDGET_VIEW, "text/html"} <= set(output.get("data", ())):
            output["data"] = {"text/html": output["data"]["text/html"]}
