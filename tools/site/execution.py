"""Run every chapter from its text at every build, and put computed values in its prose."""

import ast
import os
from functools import partial
from pathlib import Path

import nbformat
from docutils import nodes
from myst_nb.core.execute import inline
from myst_nb.core.variables import RetrievalError
from myst_nb.ext.eval import eval_warning, retrieve_eval_data
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxRole

from tools.chapters import KERNEL_ENVIRONMENT, read
from tools.kernels import AsyncManager


def notebooks(env: BuildEnvironment) -> list[str]:
    return sorted(name for name in env.found_docs if str(env.doc2path(name)).endswith(".ipynb"))


def read_the_text(app: Sphinx, docname: str, source: list[str]) -> None:
    """The contents must name a pair's notebook, but an edit to its text should show at once."""
    if docname in notebooks(app.env):
        source[0] = nbformat.writes(read(Path(app.env.doc2path(docname)).with_suffix(".md")))


def unquoted(representation: str) -> str:
    """A value as prose shows it: a string loses its quotes and escapes."""
    is_string = representation.startswith(("'", '"'))
    return ast.literal_eval(representation) if is_string else representation


class Eval(SphinxRole):
    """As MyST-NB's role, which would show a string's escapes, such as \\xa0."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        document = self.inliner.document
        try:
            output = retrieve_eval_data(document, self.text)[-1]
        except RetrievalError as error:
            return [], [eval_warning(f"{self.text}: {error}", document, self.lineno)]
        return [nodes.Text(unquoted(output.data["text/plain"]))], []


def setup(app: Sphinx) -> None:
    os.environ.update(KERNEL_ENVIRONMENT)
    client = partial(inline.ModifiedNotebookClient, kernel_manager_class=AsyncManager)
    inline.ModifiedNotebookClient = client
    app.add_role("eval", Eval(), override=True)
    app.connect("source-read", read_the_text)
    # The library may have changed even where a chapter has not.
    app.connect("env-get-outdated", lambda app, env, *changes: notebooks(env))
