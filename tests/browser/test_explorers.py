"""Every explorer, in the built pages, in a real browser."""

import json
import math
from contextlib import contextmanager
from urllib.parse import quote

import openpyxl
import pytest
from playwright.sync_api import expect

from lnnlib.display.page import answer
from lnnlib.explorers import EXPLORERS
from lnnlib.jobs import finish
from tools.built import pages

PATIENCE = 120_000
PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
PAGES = {
    "index": ["race"],
    "1-neuron": ["neuron", "fit-by-hand", "descent"],
    "2-gradients": ["collapse", "gradients", "landscape"],
    "3-experiment": ["generator", "rerun"],
    "4-stuck-or-slow": ["share", "inside", "theory"],
    "5-cures": ["cures", "features"],
    "6-verdict": ["wobble"],
    "7-your-data": ["your-data"],
}


@pytest.fixture
def visit(browser, site):
    """Open a page. It must log no error, and only fetch, and only from the site."""

    @contextmanager
    def visiting(name, query="", **options):
        with browser.new_context(**options) as context:
            page, errors, requests = context.new_page(), [], []
            context.set_default_timeout(PATIENCE)
            context.on("request", lambda request: requests.append(request))
            context.on("console", lambda line: line.type == "error" and errors.append(line.text))
            page.on("pageerror", lambda error: errors.append(str(error)))
            page.goto(f"{site}book/{name}.html{query}")
            page.requests = requests
            yield page
            assert errors == []
            assert [
                r.url for r in requests if not r.url.startswith(site) or r.method != "GET"
            ] == []

    return visiting


def settled(explorer):
    expect(explorer).to_have_attribute("data-state", "live", timeout=PATIENCE)
    return explorer.evaluate("element => element.view")


def reach(page, name):
    explorer = page.locator(f"[data-explorer={name}]")
    explorer.scroll_into_view_if_needed()
    settled(explorer)
    return explorer


def leaves(value):
    if isinstance(value, dict):
        value = list(value.values())
    return [leaf for one in value for leaf in leaves(one)] if isinstance(value, list) else [value]


def assert_shows(explorer, name, **values):
    expected = json.loads(finish(answer(name, values)))["charts"]
    for shown, computed in zip(leaves(settled(explorer)["charts"]), leaves(expected), strict=True):
        assert shown == computed or math.isclose(shown, computed, rel_tol=1e-9, abs_tol=1e-9)


def test_the_book_shows_every_explorer(built):
    shown = {
        path.removeprefix("book/").removesuffix(".html"): [e["data-explorer"] for e in found]
        for path, page in pages(built).items()
        if (found := page.select("[data-explorer]"))
    }
    assert shown == PAGES
    assert sorted(leaves(PAGES)) == sorted(EXPLORERS)


@pytest.mark.parametrize("chapter", PAGES)
def test_explorers_answer_the_mouse_and_keyboard_on_a_dark_phone(visit, chapter):
    with visit(chapter, **PHONE) as page:
        for name in PAGES[chapter]:
            explorer = reach(page, name)
            first = settled(explorer)
            assert_shows(explorer, name)
            slider = explorer.locator("[type=range]").last
            key = slider.get_attribute("name")
            values = EXPLORERS[name].controls[key].values

            slider.click(position={"x": 0.4 * slider.bounding_box()["width"], "y": 12})
            clicked = settled(explorer)
            assert clicked["charts"] != first["charts"]
            slider.press("ArrowRight")
            assert settled(explorer)["charts"] != clicked["charts"]
            assert_shows(explorer, name, **{key: values[int(slider.input_value())]})

            for part in explorer.locator("svg, input, select, button").all():
                box = part.bounding_box()
                assert 0 <= box["x"] <= box["x"] + box["width"] <= 360
            assert explorer.locator("svg").first.bounding_box()["width"] > 300  # 10 px text or more
            explorer.get_by_role("button", name="Reset").click()
            assert settled(explorer) == first
            expect(explorer.get_by_role("status")).to_have_text(first["reading"])


def test_a_link_restores_its_state_even_for_a_chaotic_run(visit):
    with visit("5-cures") as page:
        explorer = reach(page, "cures")
        explorer.get_by_label("Optimiser").select_option("adam")
        explorer.get_by_label("Step size").press("End")
        page.wait_for_url("**/*cures.lr=1*")
        query = page.evaluate("location.search + location.hash")
    with visit("5-cures", query) as page:
        explorer = page.locator("[data-explorer=cures]")
        assert_shows(explorer, "cures", optimizer="adam", lr=1.0)
        expect(explorer).to_be_in_viewport()


def test_bad_values_in_a_link_fall_back_to_the_defaults(visit):
    markup = quote("<img src=x onerror=alert(1)>")
    query = f"?rerun.trials=5&rerun.depths=2,99&rerun.noise=0.3&rerun.seed={markup}"
    query += "&rerun.lr=&rerun.steps=-1"
    with visit("3-experiment", query) as page:
        assert_shows(reach(page, "rerun"), "rerun", trials=5, noise=[0.3])
        assert page.locator("img[src=x]").count() == 0


def test_a_long_run_shows_progress_and_gives_way(visit):
    with visit("4-stuck-or-slow", "?share.steps=10000000&share.trials=500#explorer-share") as page:
        explorer = page.locator("[data-explorer=share]")
        expect(explorer.locator("progress")).to_be_visible(timeout=PATIENCE)
        explorer.get_by_label("Steps", exact=True).press("Home")
        assert "After 1,000 steps" in settled(explorer)["reading"]


def test_the_landing_page_opens_on_an_explorer_that_plays_and_shows_values(visit):
    with visit("index", viewport={"width": 1280, "height": 720}) as page:
        explorer = page.locator("[data-explorer=race]")
        expect(explorer.locator(".lnn-charts")).to_be_in_viewport(ratio=1)
        before = explorer.bounding_box()
        settled(explorer)
        assert explorer.bounding_box() == pytest.approx(before, abs=1)
        explorer.locator("svg").first.hover()
        expect(explorer.locator("svg").first).to_contain_text("y: ")
        explorer.get_by_role("button", name="Play").click()
        expect(explorer.get_by_role("status")).to_contain_text(
            "At step 1,000,000", timeout=PATIENCE
        )
        expect(explorer.get_by_role("button", name="Play")).to_be_visible()


def test_python_loads_once_and_only_when_an_explorer_is_near(visit):
    def loads():
        return sum(request.url.endswith("pyodide.mjs") for request in page.requests)

    with visit("2-gradients") as page:
        page.wait_for_load_state("networkidle")
        assert loads() == 0
        reach(page, "collapse"), reach(page, "landscape")
        assert loads() == 1


def test_without_python_the_figure_stays_and_says_why(browser, site, built):
    with browser.new_context() as context:
        context.route("**/*.whl", lambda route: route.fulfill(status=404))
        page = context.new_page()
        page.goto(f"{site}book/index.html")
        expect(page.locator(".lnn-status")).to_contain_text("did not load (404)", timeout=PATIENCE)
        expect(page.locator(".lnn-explorer img").first).to_be_visible()
        page.goto((built / "book/index.html").as_uri())
        expect(page.locator(".lnn-status")).to_contain_text("make serve")


def test_a_readers_files_are_fitted_in_the_page(visit, tmp_path):
    rows = [["<b>Größe</b>", "Preis €"], *([k + 0.5, 3 * k + 4] for k in range(30))]
    text = "\r\n".join(";".join(map(str, row)).replace(".", ",") for row in rows)
    (tmp_path / "a.csv").write_text(f"Häuser\r\n{text}\r\n7;n/a", "cp1252")
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    with visit("7-your-data") as page:
        explorer = reach(page, "your-data")
        for name, dropped in ("a.csv", 1), ("a.xlsx", 0):
            explorer.locator("[type=file]").set_input_files(tmp_path / name)
            settled(explorer)
            explorer.get_by_label("Predict").select_option("Preis €")
            assert_shows(explorer, "your-data", file=(tmp_path / name).read_bytes(), y="Preis €")
            expect(explorer.locator("tbody tr").first).to_have_text("<b>Größe</b>3")
            expect(explorer).to_contain_text(f"30 used, {dropped} dropped")
        assert "Preis" not in page.url
