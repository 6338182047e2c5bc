"""Search, the bibliography, the header's buttons, the phone's drawers, and printing."""

import io
import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from lnnlib.explorers import EXPLORERS
from tests.browser.reader import visit
from tools.built import parse


@pytest.fixture
def page(browser):
    with browser.new_context(reduced_motion="reduce") as context:
        context.route("**/runtime.json", lambda route: route.abort())  # no Python
        yield context.new_page()


def search(page, site, query):
    page.goto(f"{site}search.html?q={quote(query)}")
    page.locator(".search-summary").wait_for()
    return page.locator("ul.search li")


def test_search_opens_the_section_that_matches(page, site):
    visit(page, site + "book/index.html")
    page.locator(".search-button-field").click()
    page.keyboard.type("nerve cells\n")
    page.locator("ul.search a").first.click()
    expect(page.locator("section:target")).to_contain_text("A nerve cell")
    expect(page.locator("section:target > h2")).to_be_in_viewport()

    first = search(page, site, "lnnlib.auto_mpg").first.locator("a")
    expect(first).to_have_attribute("href", "book/api.html#lnnlib.auto_mpg")
    assert search(page, site, "<img src=x> xylophone").count() == 0
    expect(page.locator(".search-summary")).to_contain_text("did not match")


@pytest.mark.parametrize("word", ["axis", "seed", "chart"])
def test_search_ranks_prose_above_code(page, site, word):
    from_code = search(page, site, word).evaluate_all(
        "results => results.map(result => !!result.querySelector('.context code'))"
    )
    assert set(from_code) == {False, True}
    assert from_code.index(True) > 0
    assert from_code[from_code.index(True) :].count(False) == 0


def test_search_shows_formulas_typeset_and_does_not_find_their_commands(page, site):
    results = search(page, site, "weight")
    expect(results.locator("mjx-container").first).to_be_visible()
    assert not re.search(r"\\[a-z(\[]", " ".join(results.all_inner_texts()))
    assert search(page, site, "mathbf").count() == 0


def test_a_cited_work_stands_out_in_a_spaced_bibliography(page, site):
    visit(page, site + "book/1-neuron.html")
    page.locator("article a[href^='bibliography.html#']").first.click()
    cited, other = page.locator(".citation:target"), page.locator(".citation:not(:target)").first
    expect(cited).to_be_in_viewport()
    background = "work => getComputedStyle(work).backgroundColor"
    assert cited.evaluate(background) != other.evaluate(background)
    above, below = (page.locator(".citation p").nth(n).bounding_box() for n in (0, 1))
    assert below["y"] - above["y"] - above["height"] >= 12


@pytest.mark.parametrize("width", [360, 1440])
def test_each_header_button_shows_its_focus_and_keeps_it(page, site, width):
    page.set_viewport_size({"width": width, "height": 800})
    visit(page, site + "book/1-neuron.html")
    page.keyboard.press("Tab")
    buttons = page.locator(".bd-header-article button:visible").all()
    assert len(buttons) >= 3
    for button in buttons:
        button.focus()
        expect(button).to_have_css("outline-style", "solid")
        page.keyboard.press("Enter")
        page.keyboard.press("Escape")
        expect(button).to_be_focused()


def test_the_phones_contents_close_on_a_tap_and_show_the_section(page, site):
    page.set_viewport_size({"width": 360, "height": 740})
    visit(page, site + "book/1-neuron.html")
    page.locator(".secondary-toggle").click()
    page.locator("dialog[open]").get_by_role("link", name="Summary").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#summary > h2")).to_be_in_viewport()


def test_the_dark_theme_prints_as_the_light_one(page, site):
    def inks(mode):
        page.evaluate("mode => localStorage.setItem('mode', mode)", mode)
        page.reload()
        (sheet,) = PdfReader(io.BytesIO(page.pdf(page_ranges="1"))).pages
        expect(page.locator("html")).to_have_attribute("data-theme", mode)
        return set(re.findall(rb"[\d. ]+ rg", sheet.get_contents().get_data()))

    visit(page, site + "book/notation.html")
    assert inks("dark") == inks("light") != set()


def test_the_api_page_names_every_explorer(built):
    entry = parse(built / "book/api.html").select_one("dt[id='lnnlib.explore'] + dd")
    assert [name.text.strip('"') for name in entry.select("li code")] == list(EXPLORERS)
