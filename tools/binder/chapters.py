"""Rewrite the notebooks in place, for Binder, where MyST sees one notebook at a time.

It reads no bibliography and no other file, so citations, links to other chapters and included
source are written out here. It does the rest, and keeps the values in the prose live.
"""

import ast
import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import latexcodec  # noqa: F401  (registers "ulatex")
import nbformat
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from pybtex.database import Entry, parse_file

from tools import ROOT
from tools.folds import fold
from tools.repository import repository_url, site_url

SECTION = re.compile(r"^\((?P<label>[\w-]+)\)=\n#+ (?P<title>.+)", re.MULTILINE)
EQUATION = re.compile(r"\$\$[^$]+\$\$(?: \((?P<label>[\w-]+)\))?")
CITATION = re.compile(r"\{cite:(?P<style>[tp])\}`(?P<keys>[^`]+)`")
EQUATION_ROLE = re.compile(r"\{eq\}`(?P<label>[^`]+)`")
LINK = re.compile(r"\[(?P<text>[^\[\]]*)\]\((?P<page>[\w-]+\.md)?(?P<rest>[?#][^\s()]+)?\)")
INCLUDE = re.compile(r"```\{literalinclude\} (?P<file>\S+)\n:pyobject: (?P<name>\w+)\n```")


@dataclass(frozen=True)
class Place:
    page: Path
    title: str


class Book:
    """`site` is the built book's address, or "" if that is unknown."""

    def __init__(self, folder: Path, site: str) -> None:
        self.site, self.works = site, parse_file(folder / "references.bib").entries
        self.places: dict[str, Place] = {}
        for page in folder.glob("*.md"):
            text = page.read_text("utf-8")
            self.places |= {s["label"]: Place(page, s["title"]) for s in SECTION.finditer(text)}
            for number, label in enumerate(EQUATION.findall(text), 1):  # Jupyter numbers them all.
                self.places[label] = Place(page, f"({number})")

    def readable(self, prose: str, page: Path) -> str:
        prose = LINK.sub(lambda link: self._link(link, page), prose)
        prose = EQUATION_ROLE.sub(lambda role: self._equation(role, page), prose)
        prose = CITATION.sub(self._citation, prose)
        return INCLUDE.sub(
            lambda wanted: _source(page.parent / wanted["file"], wanted["name"]), prose
        )

    def _link(self, link: re.Match[str], page: Path) -> str:
        rest = link["rest"] or ""
        if link["page"]:
            return self._to(page.with_name(link["page"]), link["text"], rest, page)
        place = self.places.get(rest.removeprefix("#"))
        if not rest or not place:
            return link[0]
        return self._to(place.page, link["text"] or place.title, rest, page)

    def _equation(self, role: re.Match[str], page: Path) -> str:
        place = self.places[role["label"]]
        return role[0] if place.page == page else self._to(place.page, place.title, "", page)

    def _to(self, page: Path, text: str, rest: str, here: Path) -> str:
        """A chapter, or a section of this one, opens in Jupyter. The rest opens on the site.

        Jupyter scrolls a notebook that it opens before the cells are drawn, and so misses the
        section. Such a link is better than none only where there is no site.
        """
        section = rest.startswith("#") and (page == here or not self.site)
        if page.with_suffix(".ipynb").exists() and (section or not rest):
            return f"[{text}]({page.stem}.ipynb{rest.replace('#', '#cell-id=')})"
        return f"[{text}]({self.site}book/{page.stem}.html{rest})" if self.site else text

    def _citation(self, role: re.Match[str]) -> str:
        form = "{} ({})" if role["style"] == "t" else "{}, {}"
        works = (self.works[key.strip()] for key in role["keys"].split(","))
        named = "; ".join(_linked(w, form.format(_authors(w), w.fields["year"])) for w in works)
        return named if role["style"] == "t" else f"({named})"


def _authors(work: Entry) -> str:
    names = [" ".join(one.prelast_names + one.last_names) for one in work.persons["author"]]
    written = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
    return re.sub("[{}]", "", codecs.decode(written, "ulatex"))  # type: ignore[call-overload]


def _linked(work: Entry, text: str) -> str:
    doi = work.fields.get("doi")
    address = work.fields.get("url") or (doi and f"https://doi.org/{doi}")
    return f"[{text}](<{address}>)" if address else text


def _source(file: Path, name: str) -> str:
    text = file.read_text("utf-8")
    (found,) = (node for node in ast.parse(text).body if getattr(node, "name", "") == name)
    return f"```python\n{ast.get_source_segment(text, found)}\n```"


def _by_section(cell: NotebookNode) -> Iterator[NotebookNode]:
    """A link can reach a cell but no MyST label, so a labelled heading gets a cell of its name."""
    if cell.cell_type != "markdown":
        yield cell
        return
    texts = re.split(r"(?m)^(\([\w-]+\)=\n#.+)", cell.source)
    for place, text in enumerate(map(str.strip, texts)):
        if heading := SECTION.match(text):
            yield new_markdown_cell(text, id=heading["label"])
        elif text:
            yield new_markdown_cell(text, id=f"{cell.id}-{place}", metadata=cell.metadata)


def rewrite(root: Path) -> None:
    settings = yaml.safe_load((root / "_config.yml").read_text("utf-8"))
    repository = repository_url(settings["repository"]["url"], root)
    book = Book(root / "book", site_url(settings["html"]["baseurl"], repository))
    for file in (root / "book").glob("*.ipynb"):
        notebook = nbformat.read(file, as_version=4)
        for cell in notebook.cells:
            fold(cell)
            if cell.cell_type == "markdown":
                cell.source = book.readable(cell.source, file.with_suffix(".md"))
        notebook.cells = [part for cell in notebook.cells for part in _by_section(cell)]
        nbformat.write(notebook, file)


if __name__ == "__main__":
    rewrite(ROOT)
