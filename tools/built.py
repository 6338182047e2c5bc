"""Read the built site."""

import posixpath
from pathlib import Path

from bs4 import BeautifulSoup


def parse(file: Path) -> BeautifulSoup:
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


def pages(site: Path) -> dict[str, BeautifulSoup]:
    """The book's pages in reading order, by their paths in the site."""
    found: dict[str, BeautifulSoup] = {}
    name, link = "", parse(site / "index.html").select_one("a")
    while link:
        name = posixpath.normpath(posixpath.join(posixpath.dirname(name), str(link["href"])))
        found[name] = parse(site / name)
        link = found[name].select_one("link[rel=next]")
    return found
