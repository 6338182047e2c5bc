"""What every page of the built site owes its reader, whatever it is about."""

from importlib.resources import files

import pytest

from tests.browser.reader import visit
from tools.built import pages

MOST_BYTES = 2_000_000
WHOLE_SHEETS = {
    "pydata-sphinx-theme.": files("pydata_sphinx_theme")
    / "theme/pydata_sphinx_theme/static/styles/pydata-sphinx-theme.css",
    "sphinx-design.": files("sphinx_design") / "static/sphinx-design.min.css",
    "mystnb.": files("myst_nb") / "static/mystnb.css",
}
ADD_WHOLE_SHEET = """(name) => new Promise((loaded) => {
  const trimmed = document.querySelector(`link[rel=stylesheet][href*="/${name}"]`);
  const whole = Object.assign(trimmed.cloneNode(), { href: `${trimmed.href}&whole=${name}` });
  whole.onload = () => loaded((window.sheets ??= []).push([trimmed.sheet, whole.sheet]));
  trimmed.after(whole);
})"""
# One element of each kind, under the trimmed sheets and then the whole ones. Both are read in
# one go, so that no script can change the page in between.
STYLES = """() => {
  const kind = (element) => `${element.tagName}.${element.getAttribute("class")}`;
  const elements = document.querySelectorAll("body *:not(mjx-container *)");
  const kinds = new Map([...elements].map((e) => [`${kind(e.parentNode)} > ${kind(e)}`, e]));
  const keys = `background border box-shadow color content display filter flex font gap margin
    max-width opacity overflow padding place-content position text-align text-decoration
    visibility white-space`.split(/\\s+/);
  const describe = (style) => keys.map((key) => `${key}: ${style.getPropertyValue(key)}`);
  const styles = (element) => [null, "::before", "::after"]
    .flatMap((part) => describe(getComputedStyle(element, part))).join("\\n");
  return [0, 1].map((used) => {
    for (const pair of sheets) pair.forEach((sheet, index) => (sheet.disabled = index !== used));
    return Object.fromEntries([...kinds].map(([name, element]) => [name, styles(element)]));
  });
}"""


@pytest.fixture(scope="module")
def book(built):
    return pages(built)


@pytest.fixture
def context(browser):
    """A browser in which no explorer starts, since the list of its files never arrives."""
    with browser.new_context(reduced_motion="reduce") as context:
        context.add_init_script("""const real = fetch;
            fetch = (url, ...rest) =>
              `${url}`.endsWith("runtime.json") ? new Promise(() => {}) : real(url, ...rest);""")
        yield context


def load(context, address):
    """The responses that a page needs, and what it complains of."""
    page, responses, errors = context.new_page(), [], []
    page.on("response", lambda response: responses.append(response))
    page.on("requestfailed", lambda request: errors.append(request.url))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    visit(page, address)
    page.wait_for_load_state("networkidle")
    return page, responses, errors


def test_each_page_is_light_self_contained_and_free_of_errors(site, book, context, subtests):
    for name in [*book, "search.html", "genindex.html"]:
        with subtests.test(name):
            page, responses, errors = load(context, site + name)
            assert errors == []
            assert [r.url for r in responses if not (r.ok and r.url.startswith(site))] == []
            assert sum(len(response.body()) for response in responses) < MOST_BYTES
            # Each equation is typeset, can be read aloud, and names no unknown command.
            assert page.locator(".math:not(:has(mjx-assistive-mml))").all_inner_texts() == []
            assert page.locator("merror, mtext[mathcolor=red]").all_text_contents() == []
            page.close()


def test_trimming_the_style_sheets_changes_no_style(site, book, context):
    page = context.new_page()
    page.route(
        "**/*whole=*",
        lambda route: route.fulfill(path=WHOLE_SHEETS[route.request.url.split("=")[-1]]),
    )
    for name in book:
        visit(page, site + name)
        for sheet in WHOLE_SHEETS:
            page.evaluate(ADD_WHOLE_SHEET, sheet)
        for width, theme in (1440, "light"), (360, "dark"):
            page.set_viewport_size({"width": width, "height": 900})
            page.emulate_media(color_scheme=theme)
            page.wait_for_selector(f"html[data-theme={theme}]")
            trimmed, whole = page.evaluate(STYLES)
            for kind, style in whole.items():
                assert trimmed[kind] == style, f"{name}, {theme}: {kind}"


def test_the_root_opens_the_landing_page_and_keeps_the_settings(site, context):
    page = context.new_page()
    page.goto(site + "?depth=3#top")
    page.wait_for_url(site + "book/index.html?depth=3#top")


def test_a_link_has_a_preview_and_a_page_has_a_logo_and_an_icon(built, book):
    assert (built / "_static/preview.png").read_bytes().startswith(b"\x89PNG")
    for page in book.values():
        preview = {tag["property"]: tag["content"] for tag in page.select("meta[property]")}
        assert preview["og:title"] in page.title.text
        assert preview["og:description"]
        assert preview["og:image"].endswith("_static/preview.png")
        assert page.select("link[rel=icon][href$='favicon.svg']")
        assert page.select("img[src$='logo.svg']")
