"""List the book's sections for the search page, in place of Sphinx's index of whole pages."""

import json
import re
from collections.abc import Iterator
from typing import Any

from bs4 import Tag
from sphinx.application import Sphinx

from tools.built import parse
from tools.site.runtime import address

# What a result can open: a section, a name of the API, or a work of the bibliography.
PARTS = "section[id], dl.py:has(> dt[id]), .citation[id]"
PASSAGES = "p, figcaption, th, td, dt:not(.sig), .lnn-heading > strong"
CODE = "pre, dt.sig"
UNREAD = (
    ".headerlink, .label, .lnn-cell-elsewhere, .lnn-status, .lnn-reading, .lnn-table, "
    ".admonition-title, summary, div.math, .cell_output pre"
)
SENTENCE_END = re.compile(r"(?<=[.?!]) (?=[A-Z])")


def sections(article: Tag, page: str) -> Iterator[dict[str, Any]]:
    for unread in article.select(UNREAD):
        unread.extract()
    for formula in article.select(".math"):  # With no spaces, so that no sentence ends in one.
        formula.string = formula.get_text().replace(" ", "\t")
    chapter = _text(article.select("h1")[0])
    for part in reversed(article.select(PARTS)):  # The inner ones first, and each is taken out.
        title, anchor = _heading(part.extract())
        passages = [each for each in part.select(PASSAGES) if not each.select(PASSAGES)]
        yield {
            "id": f"{page}#{anchor}",
            "chapter": chapter,
            "title": title,
            "prose": [line for each in passages for line in SENTENCE_END.split(_text(each))],
            "code": [line for each in part.select(CODE) for line in each.text.splitlines() if line],
        }


def _heading(part: Tag) -> tuple[str, Any]:
    if part.name == "section":
        return _text(part.select("h1, h2, h3, h4, h5, h6")[0].extract()), part["id"]
    if part.name == "dl":
        return (name := str(part.select("dt")[0]["id"])), name
    return "", part["id"]


def _text(element: Tag) -> str:
    return re.sub("[ \n]+", " ", element.get_text()).strip()


def write_sections(app: Sphinx, error: Exception | None) -> None:
    """As a script, which a page can load even when it is opened as a file."""
    if error or app.builder.name != "html":
        return
    pages = sorted(f"{name}.html" for name in app.env.found_docs)
    articles = {page: parse(app.outdir / page).select("article.bd-article")[0] for page in pages}
    found = [section for page, article in articles.items() for section in sections(article, page)]
    (app.outdir / "sections.js").write_text(f"const SECTIONS = {json.dumps(found)};\n", "utf-8")


def equip(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: object) -> None:
    if page == "search":
        app.env.domaindata["math"]["has_equations"][page] = True  # so it gets MathJax
        for script in "language_data.js", address("minisearch", "dist/umd/index.js"):
            app.add_js_file(script)


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", equip, priority=400)
    app.connect("build-finished", write_sections)
