"""Fold in Jupyter and Colab what the book's pages fold or leave out."""

from nbformat import NotebookNode

HIDDEN_CODE = {"hide-cell", "hide-input", "remove-cell", "remove-input"}


def fold(cell: NotebookNode) -> None:
    tags = set(cell.metadata.get("tags", ()))
    if tags & HIDDEN_CODE:
        cell.metadata.update(jupyter={"source_hidden": True}, cellView="form")
    if "hide-cell" in tags:  # A solution's output would give the answer away.
        cell.metadata["collapsed"] = cell.metadata["jupyter"]["outputs_hidden"] = True
