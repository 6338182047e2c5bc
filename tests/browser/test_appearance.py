"""Every page at every width, in both themes."""

import io
from collections import defaultdict
from itertools import product

import matplotlib.image
import pytest

from tests.browser.reader import faults_of_access, visit
from tools.built import pages

THEMES, WIDTHS = ["light", "dark"], [360, 768, 1440]
FOR_AXE = [(1440, "light"), (360, "dark")]
# Whatever sticks out of the article, or has to be scrolled sideways.
TOO_WIDE = """() => {
  const edge = document.querySelector(".bd-article").getBoundingClientRect().right + 1;
  const parts = document.querySelectorAll(".bd-article :is(table, img, svg, figure, mjx-math)");
  const boxes = document.querySelectorAll(".bd-article :is(mjx-container[display], pre)");
  const wide = [...parts].filter((part) => part.getBoundingClientRect().right > edge)
    .filter((part) => !part.matches(".lnn-details details table")) // a reader's table may scroll
    .concat([...boxes].filter((box) => box.scrollWidth > box.clientWidth + 2));
  const names = wide.map((part) => part.parentNode.textContent.slice(0, 80) || part.outerHTML);
  return document.documentElement.scrollWidth > innerWidth ? ["the page", ...names] : names;
}"""


def is_dark(figure):
    pixels = matplotlib.image.imread(io.BytesIO(figure.screenshot()))[..., :3]
    return pixels.mean() < 0.3 < 0.6 < pixels.max()


@pytest.fixture(scope="module")
def faults(browser, site, built):
    """What each check finds on one visit to each page, unfolded, before Python has loaded."""
    found = defaultdict(dict)
    with browser.new_context(reduced_motion="reduce") as context:
        context.route("**/runtime.json", lambda route: route.abort())
        page = context.new_page()
        for path in pages(built):
            visit(page, site + path)
            page.evaluate(
                "document.querySelectorAll('article details').forEach(d => d.open = true)"
            )
            for theme, width in product(THEMES, WIDTHS):
                page.set_viewport_size({"width": width, "height": 900})
                page.emulate_media(color_scheme=theme)
                page.wait_for_selector(f"html[data-theme={theme}]")
                found["too wide", width, theme][path] = page.evaluate(TOO_WIDE)
                if (width, theme) in FOR_AXE:
                    found["axe", width, theme][path] = faults_of_access(page)
                if (width, theme) == (768, "dark"):
                    figures = enumerate(page.locator(".lnn-charts:visible").all())
                    found["white"][path] = [n for n, figure in figures if not is_dark(figure)]
    return {check: {k: v for k, v in paths.items() if v} for check, paths in found.items()}


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("width", WIDTHS)
def test_nothing_is_clipped_or_scrolls_sideways(faults, width, theme):
    assert faults["too wide", width, theme] == {}


@pytest.mark.parametrize(("width", "theme"), FOR_AXE)
def test_axe_finds_nothing_serious(faults, width, theme):
    assert faults["axe", width, theme] == {}


def test_axe_finds_nothing_serious_in_a_live_explorer(browser, site):
    with browser.new_context() as context:
        page = context.new_page()
        visit(page, f"{site}book/7-your-data.html#explorer-your-data")
        page.locator("[data-state=current]").wait_for()
        assert faults_of_access(page) == []


def test_both_checks_can_fail(browser, site):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{site}book/notation.html")
        fault = "<img style='min-width: 3000px; height: 9px'>"
        page.locator("article").evaluate(
            "(e, html) => e.insertAdjacentHTML('beforeend', html)", fault
        )
        assert page.evaluate(TOO_WIDE)
        assert faults_of_access(page)[0].startswith("image-alt")


def test_no_figure_is_a_white_slab_on_a_dark_page(faults):
    assert faults["white"] == {}


def test_every_figure_says_what_is_drawn(built):
    images = [image for page in pages(built).values() for image in page.select("article img")]
    assert len(images) > 40
    assert [image["alt"] for image in images if len(image["alt"].split()) < 6] == []
