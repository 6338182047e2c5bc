"""Complete the API page with what the library only knows when it runs."""

from typing import Any

from sphinx.application import Sphinx

from lnnlib.explorers import EXPLORERS


def list_explorers(app: Sphinx, kind: str, name: str, _: Any, __: Any, lines: list[str]) -> None:
    if name == "lnnlib.explore":
        lines += ["", *(f'* ``"{one.name}"``: {one.title}' for one in EXPLORERS.values())]


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("autodoc-process-docstring", list_explorers)
