"""The page never shows one thing while it says another."""

import re
from itertools import pairwise
from urllib.parse import parse_qs, quote, urlsplit

import pytest
from playwright.sync_api import expect

from lnnlib.explorers import EXPLORERS
from tests.browser.reader import (
    PHONE,
    assert_shows,
    charts,
    reach,
    settled,
    status,
    visiting,
)

CHAPTER = "3-experiment.html"
QUICK = "rerun.trials=5&rerun.noise=0.3"
HOLDS = "Up to date. The address holds these settings."
STARTED = """async () => {
  const { python } = await import("../_static/explorers/python.mjs");
  while (python.state === "starting")
    await new Promise((changed) => python.addEventListener("change", changed, { once: true }));
}"""
RECORD_FRAMES = """(slider) => {
  window.played = [];
  slider.closest("[data-explorer]").addEventListener("drawn", () => played.push(+slider.value));
}"""


@pytest.fixture(scope="module")
def chapter(each_browser, site):
    with visiting(each_browser, site, f"{CHAPTER}?{QUICK}", **PHONE) as page:
        yield page


@pytest.fixture
def page(chapter):
    """One load of the chapter serves many tests, since the page follows its address."""
    go(chapter, QUICK)
    return chapter


def go(page, query):
    move = "(q) => { history.pushState(null, '', q); dispatchEvent(new Event('popstate')); }"
    page.evaluate(move, f"?{query}")


def address(page):
    query = urlsplit(page.evaluate("location.href")).query
    return {key: value for key, (value,) in parse_qs(query, keep_blank_values=True).items()}


def assert_old(explorer):
    for part in "charts", "reading":
        expect(explorer.locator(f"> .lnn-{part}")).to_have_css("opacity", "0.25")
    expect(status(explorer)).to_contain_text("The faded result is old.")


def test_a_long_run_marks_the_old_result_tells_the_time_left_and_gives_way(page):
    explorer = reach(page, "rerun")
    go(page, "rerun.trials=1000&rerun.steps=200000&rerun.lr=0.0001")
    assert_old(explorer)
    expect(status(explorer)).to_contain_text(re.compile(r"Computing….*About \d+ (s|min) left"))
    for control in explorer.locator("input").first, explorer.locator("input").last:
        control.evaluate("input => input.scrollIntoView({block: 'end', behavior: 'instant'})")
        expect(status(explorer)).to_be_in_viewport(ratio=0.9)
    explorer.get_by_label("Trials").press("Home")
    explorer.get_by_label("Steps", exact=True).press("Home")
    assert_shows(explorer, trials=5, steps=100, lr=0.0001)
    expect(status(explorer)).to_have_text(HOLDS, use_inner_text=True)


def test_back_and_forward_bring_the_settings_that_the_address_names(page):
    first, second = reach(page, "generator"), reach(page, "rerun")
    first.get_by_label("Seed").press("ArrowRight")
    page.locator("article h2 a.headerlink").last.evaluate("link => link.click()")  # at once
    second.get_by_label("Seed").press("End")
    page.wait_for_function("location.search.includes('rerun.seed=99')")
    for move, seed in ("back", 0), ("forward", 99):
        page.evaluate(f"history.{move}()")
        expect(second.get_by_label("Seed")).to_have_value(str(seed))
        assert_shows(second, trials=5, noise=[0.3], seed=seed)
        assert_shows(first, seed=1)
        assert address(page).get("rerun.seed", "0") == str(seed)
        assert address(page)["generator.seed"] == "1"


def test_a_link_with_values_not_on_offer_is_mended_and_the_reader_told(page):
    markup = quote("<img src=x onerror=alert(1)>")
    bad = f"rerun.depths=2,99&rerun.seed={markup}&rerun.lr=&rerun.steps=-1&rerun.colour=red"
    go(page, f"rerun.trials=11&rerun.noise=0.30&{bad}&other=kept")
    explorer = reach(page, "rerun")
    assert_shows(explorer, trials=10, noise=[0.3])
    assert address(page) == {"rerun.trials": "10", "rerun.noise": "0.3", "other": "kept"}
    expect(status(explorer)).to_contain_text("The link's Trials is not on offer, so it is 10.")
    assert "Noise" not in status(explorer).inner_text()
    assert page.locator("img[src=x]").count() == 0


def test_no_ticks_is_a_setting_like_any_other(page):
    explorer = reach(page, "rerun")
    explorer.locator("[name=noise]:checked").click()
    page.wait_for_function("new URLSearchParams(location.search).get('rerun.noise') === ''")
    link = page.evaluate("location.search.slice(1)")
    go(page, QUICK)
    settled(explorer)
    go(page, link)
    expect(status(explorer)).to_contain_text("Choose at least one")
    assert explorer.locator("[name=noise]:checked").count() == 0
    expect(explorer.locator("> .lnn-charts")).to_have_css("opacity", "0.25")


def test_pointing_at_a_chart_shows_a_value_and_changes_nothing(page):
    explorer = reach(page, "generator")
    chart, before = charts(explorer).first, page.evaluate("location.href")
    drawn = chart.element_handle()
    for act in chart.hover, chart.click:
        act()
        expect(chart).to_contain_text("y: ")
    settled(explorer)  # a rerun would have begun as the tip showed
    expect(chart).to_contain_text("y: ")
    assert drawn.evaluate("svg => svg.isConnected")
    assert page.evaluate("location.href") == before


def test_a_shared_link_is_marked_old_until_it_is_drawn_even_far_from_the_screen(browser, site):
    with browser.new_context() as context:
        held = []
        context.route("**/*.whl", lambda route: held.append(route))
        page = context.new_page()
        with context.expect_event("request", lambda request: request.url.endswith(".whl")):
            page.goto(f"{site}book/5-cures.html?cures.optimizer=adam&cures.lr=1")
        explorer = page.locator("[data-explorer=cures]")
        page.emulate_media(media="print")
        assert_old(explorer)
        expect(status(explorer)).to_be_visible()
        expect(explorer).to_have_attribute("data-state", "loading")
        context.route("**/*.whl", lambda route: route.continue_())  # any that are yet to be asked
        for route in held:
            route.continue_()
        assert_shows(explorer, optimizer="adam", lr=1.0)  # a chaotic run, so the bits must agree
        expect(explorer).not_to_be_in_viewport()
        expect(status(explorer)).to_be_hidden()

        page.emulate_media(media="screen")
        menu = explorer.get_by_label("Optimiser")
        menu.evaluate("menu => menu.add(new Option('unheard of'))")
        menu.select_option("unheard of")
        expect(status(explorer)).to_contain_text("This explorer failed: ValueError")
        assert_old(explorer)


def test_tab_reaches_far_explorers_and_python_starts_once_and_only_then(browser, site):
    def starts():
        return sum(request.url.endswith("pyodide.mjs") for request in page.requests)

    with visiting(browser, site, "2-gradients.html") as page:
        page.wait_for_load_state("networkidle")
        assert starts() == 0
        explorer = page.locator("[data-explorer=landscape]")
        start = "e => { e.tabIndex = -1; e.focus({preventScroll: true}); }"
        explorer.evaluate(start)
        page.keyboard.press("Tab")
        expect(explorer.get_by_role("button", name="Reset")).to_be_focused()
        settled(explorer), reach(page, "collapse")
        assert starts() == 1


def test_each_failed_download_is_named_and_can_be_tried_again(browser, site, built):
    cut = ["explorer.mjs", "runtime.json", "plot.umd.min.js"]
    with browser.new_context() as context:
        context.route(f"**/{cut[0]}", lambda route: route.abort())
        page = context.new_page()
        page.goto(f"{site}book/index.html")
        explorer = page.locator("[data-explorer]")
        for name, following in pairwise([*cut, "nothing"]):
            told = "scripts" if name == "explorer.mjs" else name
            expect(status(explorer)).to_contain_text(f"{told} did not load")
            page.evaluate(STARTED)  # which tries again unasked, and could take the button away
            expect(explorer).to_have_attribute("data-state", "failed")
            expect(explorer.locator("img").first).to_be_visible()
            context.unroute(f"**/{name}")
            context.route(f"**/{following}", lambda route: route.abort())
            explorer.get_by_role("button", name="Try again").click()
        assert_shows(explorer)
        page.goto((built / "book/index.html").as_uri())
        expect(status(explorer)).to_contain_text("make serve")


def test_the_landing_page_opens_on_an_explorer_that_holds_still_and_plays(browser, site):
    with visiting(browser, site, "index.html", viewport={"width": 1280, "height": 720}) as page:
        explorer = page.locator("[data-explorer=race]")
        expect(status(explorer)).not_to_contain_text("Not live yet")
        expect(explorer.locator(".lnn-charts")).to_be_in_viewport(ratio=1)
        before = explorer.bounding_box()
        assert settled(explorer).bounding_box() == pytest.approx(before, abs=1)
        slider = explorer.locator(".lnn-play + input")
        slider.evaluate(RECORD_FRAMES)
        explorer.get_by_role("button", name="Play").click()
        page.wait_for_function("played.length > 3")
        assert page.evaluate("played")[:4] == [0, 1, 2, 3]
        slider.press("End")  # a reader's own move stops it
        for _ in range(3):
            slider.press("ArrowLeft")
        explorer.get_by_role("button", name="Play").click()
        expect(slider).to_have_value(slider.get_attribute("max"))
        expect(explorer.get_by_role("button", name="Play")).to_be_visible()
        assert_shows(explorer, step=EXPLORERS["race"].controls["step"].values[-1])
