import io
import re
import unicodedata

import pytest
from pypdf import PdfReader

from tools.built import pages
from tools.pdf import print_book


def letters(text):
    """A PDF keeps neither spaces nor the letters of a ligature apart."""
    return re.sub(r"[^A-Za-z0-9]", "", unicodedata.normalize("NFKD", text))


@pytest.fixture(scope="module")
def pdf(built, browser):
    return PdfReader(io.BytesIO(print_book(built, browser)))


@pytest.fixture(scope="module")
def sheets(pdf):
    return [sheet.extract_text() for sheet in pdf.pages]


@pytest.fixture(scope="module")
def articles(built):
    return [page.select_one("article.bd-article") for page in pages(built).values()]


def test_every_sheet_but_the_cover_has_its_number(sheets):
    for number, text in enumerate(sheets[1:], start=2):
        assert text.startswith(f"{number}\n")


def test_the_contents_give_the_sheet_on_which_each_chapter_starts(sheets, articles):
    contents = letters("".join(sheets[1:4]))
    for article in articles:
        title = letters(article.h1.text)
        starts = [n for n, text in enumerate(sheets, 1) if letters(text).startswith(f"{n}{title}")]
        assert any(f"{title}{number}" in contents for number in starts), article.h1.text


def test_solutions_are_unfolded(sheets, articles):
    text = letters("".join(sheets))
    folded = ".tag_hide-cell .cell_input pre, .admonition.dropdown > p, .sd-dropdown p"
    solutions = [each for article in articles for each in article.select(folded)]
    assert solutions
    for solution in solutions:
        for math in solution.select(".math"):
            math.string = "\n"
        assert letters(max(solution.text.splitlines(), key=len, default=""))[:20] in text


def test_a_starter_is_printed_without_its_verdict_and_a_folded_table_with_its_caption(
    sheets, articles
):
    text = letters("".join(sheets))
    verdicts = [each for article in articles for each in article.select(".tag_exercise .output")]
    captions = [each for article in articles for each in article.select(".lnn-details summary")]
    assert {letters(verdict.text) in text for verdict in verdicts} == {False}
    assert {letters(caption.text) in text for caption in captions} == {True}


def test_equations_are_typeset(pdf, sheets):
    fonts = {
        font["/FontDescriptor"]["/FontName"]
        for sheet in pdf.pages
        for font in (each.get_object() for each in sheet["/Resources"]["/Font"].values())
        if "/FontDescriptor" in font
    }
    assert any("MathJax" in font for font in fonts)
    assert [text for text in sheets if re.search(r"\\[(\[]|\\frac", text)] == []
