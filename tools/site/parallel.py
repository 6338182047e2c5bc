"""Run several chapters at once. Jupyter Book has no option for it, but Sphinx can."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from lnnlib.jobs import cores

MOST_KERNELS = 4  # Each takes about half a gigabyte.


def share_out(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    """Sphinx gives each process a run of the list, and the chapters sort together, so deal them."""
    # It does not say so, but it only numbers the sections, once all are read.
    app.extensions["sphinx_multitoc_numbering"].parallel_read_safe = True
    app.parallel = min(cores(), MOST_KERNELS)
    pages[:] = [page for hand in range(app.parallel) for page in pages[hand :: app.parallel]]


def write_in_turn(app: Sphinx, env: Any) -> None:
    app.parallel = 1


def setup(app: Sphinx) -> None:
    app.connect("env-before-read-docs", share_out)
    app.connect("env-updated", write_in_turn)
