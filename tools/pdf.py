"""Print the built site as one PDF, with a contents list and page numbers."""

import argparse
import copy
import io
import sys
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup, Tag
from jinja2 import Template
from playwright.sync_api import Browser
from pypdf import PdfReader

from tools.built import pages
from tools.chromium import MISSING, find_chromium, launched
from tools.serve import serving

TEMPLATE = Path(__file__).with_name("pdf.html")
UNPRINTED = (
    ".headerlink, .tag_hide-input details.hide, .tag_exercise .cell_output, "
    "details:has(.lnn-controls)"
)


def anchor(address: str) -> str:
    """One name for a place in the book, since pages may share an id."""
    parts = urlsplit(address)
    return f"{Path(parts.path).stem}--{parts.fragment}"


def printable(name: str, page: BeautifulSoup) -> Tag:
    """The page's article, with solutions unfolded and links that stay inside the PDF."""
    article = copy.copy(page.select("article.bd-article")[0])
    for unwanted in article.select(UNPRINTED):
        unwanted.decompose()
    for fold in article.select("details"):
        fold["open"] = ""
    for target in article.select("[id]"):
        target["id"] = anchor(f"{name}#{target['id']}")
    for link in article.select("a[href]"):
        if not urlsplit(str(link["href"])).scheme:
            link["href"] = "#" + anchor(urljoin(name, str(link["href"])))
    article["id"] = anchor(name)
    return article


def print_book(site: Path, browser: Browser) -> bytes:
    book = pages(site)
    articles = [printable(name, page) for name, page in book.items()]
    # Any page with equations has every style sheet, and MathJax.
    name = max(book, key=lambda name: bool(book[name].select(".math")))
    parts = {
        "head": book[name].select("link[rel=stylesheet], script[src*=mathjax]"),
        "mathjax": book[name].select("script:-soup-contains('window.MathJax')"),
        "about": {tag["property"]: tag["content"] for tag in book[name].select("meta[property]")},
        "logo": book[name].select("img.logo__image")[0]["src"],
        "articles": articles,
        "headings": [h for each in articles for h in each.select("section > :is(h1, h2)")],
    }
    template = Template(TEMPLATE.read_text("utf-8"))
    with serving(site) as address, browser.new_page() as page:
        page.emulate_media(media="print")

        def printed(numbers: dict[str, int]) -> bytes:
            html = template.render(parts, numbers=numbers)
            page.route(
                address + name,
                lambda route: route.fulfill(body=html, content_type="text/html"),
                times=1,
            )
            page.goto(address + name)
            page.evaluate("window.MathJax?.startup.promise.then(() => document.fonts.ready)")
            # Raises if a figure did not load, which would otherwise print as a gap.
            page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
            return page.pdf(
                prefer_css_page_size=True, print_background=True, outline=True, tagged=True
            )

        # Chromium cannot put a target's page number in the text, so a first print finds them.
        return printed(page_numbers(PdfReader(io.BytesIO(printed({})))))


def page_numbers(pdf: PdfReader) -> dict[str, int]:
    return {
        name.removeprefix("/"): (pdf.get_destination_page_number(place) or 0) + 1
        for name, place in pdf.named_destinations.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("pdf", type=Path)
    options = parser.parse_args()
    with launched(find_chromium() or sys.exit(MISSING)) as browser:
        options.pdf.write_bytes(print_book(options.site, browser))
    print(f"Wrote {options.pdf}, {len(PdfReader(options.pdf).pages)} pages")


if __name__ == "__main__":
    main()
