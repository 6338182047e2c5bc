"""The Sphinx extension that turns Jupyter Book's pages into this site. One module a job."""

from importlib import import_module
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from lnnlib.display.theme import DARK_THEME

PARTS = (
    "execution",
    "parallel",
    "cells",
    "runnable",
    "launch",
    "runtime",
    "downloads",
    "api",
    "search",
    "weight",
)


def extend_theme(app: Sphinx, config: Config) -> None:
    here = Path(__file__).parent
    config.templates_path = [str(here / "templates"), *config.templates_path]
    config.html_static_path = [str(here / "static"), *config.html_static_path]
    config.html_additional_pages = {"index": "root.html"}


def drop_notebook_styles(
    app: Sphinx, page: str, _: str, context: dict[str, Any], tree: Any
) -> None:
    if "body" in context:
        context["body"] = context["body"].replace(DARK_THEME, "")


def repair_roles(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """docutils gives a bibliography's entries a deprecated role, which its list may not hold."""
    if "body" in context:
        context["body"] = context["body"].replace('role="doc-biblioentry"', 'role="listitem"')


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("config-inited", extend_theme)
    app.connect("html-page-context", repair_roles)
    app.connect("html-page-context", drop_notebook_styles)
    app.add_css_file("site.css")
    app.add_js_file("theme.js")
    for part in PARTS:
        import_module(f"{__name__}.{part}").setup(app)
    return {"parallel_read_safe": True}
