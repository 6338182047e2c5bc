"""The Sphinx extension that turns Jupyter Book's pages into this site. One module a job."""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

PARTS = ("execution", "cells", "repository", "runtime", "weight")


def add_templates(app: Sphinx, config: Config) -> None:
    config.templates_path = [str(Path(__file__).with_name("templates")), *config.templates_path]
    config.html_additional_pages = {"index": "root.html"}


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("config-inited", add_templates)
    for part in PARTS:
        app.setup_extension(f"{__name__}.{part}")
    return {}
