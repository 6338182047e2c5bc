"""How code cells appear on a page: named folds, figures as files, and no widget state."""

import base64
import hashlib
import mimetypes
import re
from copy import deepcopy
from typing import Any

from docutils import nodes
from myst_nb.core import render
from myst_nb.core.utils import coalesce_streams
from myst_nb.sphinx_ import NbMetadataCollector
from nbformat import NotebookNode
from sphinx.application import Sphinx

from tools.chapters import EMBEDDED_IMAGE

FOLDED = {"input": "the code", "all": "the solution's code"}


def name_folds(app: Sphinx, doctree: nodes.document) -> None:
    for cell in doctree.findall(nodes.container):
        if what := FOLDED.get(cell.get("hide_mode")):
            what = "the check" if "tag_check" in cell["classes"] else what
            cell["prompt_show"], cell["prompt_hide"] = f"Show {what}", f"Hide {what}"


def drop_widget_state(app: Sphinx, env: Any) -> None:
    for page in NbMetadataCollector.get_doc_data(env).values():
        page.pop("js_files", None)


def join_streams(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """MyST-NB ends a line wherever the kernel's timer flushed, which can be inside a `print`."""
    joined: list[NotebookNode] = []
    for output in deepcopy(outputs):
        if joined and "name" in output and output.name == joined[-1].get("name"):
            joined[-1].text += output.text
        else:
            joined.append(output)
    return coalesce_streams(joined)


def tidy_body(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: object) -> None:
    def move_to_file(image: re.Match[str]) -> str:
        data = base64.b64decode(image["data"])
        suffix = mimetypes.guess_extension(image["type"])
        name = f"_images/{hashlib.sha256(data).hexdigest()[:16]}{suffix}"
        (app.outdir / "_images").mkdir(exist_ok=True)
        (app.outdir / name).write_bytes(data)
        return context["pathto"](name, resource=True)

    if "body" in context:
        # MyST-NB's label would hide the name of a fold from a screen reader.
        body = context["body"].replace(' aria-label="Toggle hidden content"', "")
        context["body"] = EMBEDDED_IMAGE.sub(move_to_file, body)


def setup(app: Sphinx) -> None:
    render.coalesce_streams = join_streams
    app.connect("doctree-read", name_folds)
    app.connect("env-updated", drop_widget_state)
    app.connect("html-page-context", tidy_body)
