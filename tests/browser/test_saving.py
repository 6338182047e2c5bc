"""Charts and tables save as files that open, and hold their numbers."""

import csv
import io
import json
from urllib.parse import urljoin
from xml.etree import ElementTree

import matplotlib.image
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from playwright.sync_api import expect

from lnnlib.charts import Axis, Chart, area, dots, line
from lnnlib.charts.matrices import heat_map
from lnnlib.display import markup, pictures
from lnnlib.explorers import EXPLORERS
from lnnlib.jobs import finish
from tests.browser.reader import assert_draws, assert_shows, reach, saved, status, visit, visiting
from tools.built import pages

FORMULAS = ['=HYPERLINK("x","y")', "+1+1", "-2+3", " @SUM(A1)", "\t=1"]
MARKUP = '<img src=x onerror=alert(1)> "Größe", €\x07'
COMPLETE = """async ([html, module]) => {
  const place = document.querySelector("article").appendChild(document.createElement("div"));
  place.innerHTML = `<figure class="lnn-figure">${html}</figure>`;
  await (await import(module)).completeFigures(place);
}"""


@pytest.fixture(scope="module")
def show(each_browser, site):
    """Put charts or a table in a page, as a cell does."""
    with visiting(each_browser, site, "notation.html") as page:

        def showing(*charts, rows=None):
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(pictures, "IN_BROWSER", True)
                html = markup.html_table(rows) if rows else pictures.pictures(charts)
            page.evaluate(COMPLETE, [html, f"{site}_static/explorers/figures.mjs"])
            return page.locator("article > div").last

        yield showing


def rows_of(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def texts_of(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def assert_holds(content, chart):
    _, *rows = rows_of(content)
    for number, mark in enumerate(chart.marks, 1):
        cells = np.array([[*filter(None, row[3:])] for row in rows if row[0] == str(number)], float)
        wanted = np.array([mark.x, mark.y, mark.top])[: 2 + (mark.kind not in ("line", "dots"))]
        np.testing.assert_allclose(cells.T, wanted, rtol=1e-9, atol=1e-12)


def assert_saves(figure, title, chart):
    assert_holds(saved(figure, f"{title} as CSV")[1], chart)
    texts = texts_of(saved(figure, f"{title} as SVG")[1])
    labels = {mark.label for mark in chart.marks if mark.label}
    assert [texts.count(label) for label in labels] == [1] * len(labels)
    name, png = saved(figure, f"{title} as PNG")
    pixels = matplotlib.image.imread(io.BytesIO(png))
    assert name.endswith(".png")
    assert pixels.shape[1] > 1400
    assert (pixels[0, 0] == 1).all()  # opaque white
    legend = pixels[-120:, :, :3]
    last = [mark for mark in chart.marks if mark.label and mark.opacity == 1][-1]
    assert (abs(legend - to_rgb(last.colour)).max(axis=2) < 0.02).any()


def test_a_chart_saves_its_true_numbers_even_those_off_its_axes(show):
    marks = [
        area([1, 2, 3], 0.2, [0.4, 0.5, 0.6]),
        line([1, 2, 3, 4, 5], [0.1, 1 / 3, np.nan, 0.5, 1e30], "a curve", "#0072b2"),
        dots([1, 2], [-np.inf, 0.7], "points", "#d55e00"),
    ]
    chart = Chart(Axis("price", (0, 5)), Axis("share", (0, 1)), marks, "", "A note.")
    figure = show(chart, tiles := heat_map([[1, -2], [0, 0.5]], ""))
    for svg, one in zip(figure.locator("svg").all(), (chart, tiles), strict=True):
        assert_draws(svg, one)
    assert figure.locator("svg").first.locator(".lnn-stray path").count() == 1
    assert_saves(figure, "Chart 1", chart)
    assert_holds(saved(figure, "Chart 2 as CSV")[1], tiles)
    assert saved(figure, "Chart 1 as CSV")[0] == "share-by-price.csv"


def test_names_stay_text_in_every_file(show):
    marks = [line([0, 1], k, name) for k, name in enumerate([*FORMULAS, MARKUP])]
    figure = show(Chart(Axis(FORMULAS[0]), Axis(MARKUP), marks, ""))
    header, *rows = rows_of(saved(figure, "Chart as CSV")[1])
    assert header[3:] == [f"'{FORMULAS[0]}", MARKUP]
    assert [row[2] for row in rows[::2]] == [*(f"'{name}" for name in FORMULAS), MARKUP]
    svg = saved(figure, "Chart as SVG")[1]
    assert texts_of(svg).count(MARKUP.replace("\x07", "\ufffd")) == 2
    assert saved(figure, "Chart as PNG")[1].startswith(b"\x89PNG")

    table = show(rows=[[MARKUP, "slope"], *([name, "-1.5"] for name in FORMULAS), ["a", "1–2"]])
    assert rows_of(saved(table, "Table as CSV")[1]) == [
        [MARKUP, "slope"],
        *([f"'{name.strip()}", "-1.5"] for name in FORMULAS),
        ["a", "1–2"],
    ]


def test_an_explorer_saves_its_picture_without_python_and_then_its_live_result(browser, site):
    with browser.new_context(color_scheme="dark") as context:
        context.route("**/pyodide.asm.wasm", lambda route: route.abort())
        page = context.new_page()
        visit(page, f"{site}book/3-experiment.html#explorer-generator")
        explorer = page.locator("[data-explorer=generator]")
        expect(status(explorer)).to_contain_text("pyodide.asm.wasm did not load")
        assert_saves(explorer, "Chart", *finish(EXPLORERS["generator"].run({})).charts)
        explorer.get_by_label("Seed").press("End")
        expect(explorer.get_by_role("button", name="Save Chart as CSV")).to_be_disabled()
        expect(explorer).to_have_attribute("data-state", "failed")

        context.unroute("**/pyodide.asm.wasm")
        explorer.get_by_role("button", name="Try again").click()
        assert_saves(explorer, "Chart", *assert_shows(explorer, seed=99).charts)
        explorer.get_by_label("Seed").press("ArrowLeft")  # the menu is open, and must follow
        assert_holds(saved(explorer, "Chart as CSV")[1], *assert_shows(explorer, seed=98).charts)
        table = finish(EXPLORERS["rerun"].run({})).tables[0]
        assert rows_of(saved(reach(page, "rerun"), "Table as CSV")[1]) == table


def test_every_chart_and_table_of_the_book_can_be_saved(browser, site, built):
    with browser.new_context() as context:
        context.route("**/runtime.json", lambda route: route.abort())
        page, total = context.new_page(), 0
        for path, parsed in pages(built).items():
            pictured = parsed.select("article .lnn-charts > [data-chart]")
            for picture in pictured:
                assert json.loads((built / urljoin(path, picture["data-chart"])).read_bytes())[
                    "marks"
                ]
            visit(page, site + path)
            if parsed.select("article :is(table, [data-chart]):not([data-explorer] *)"):
                page.locator(".lnn-save:not([data-explorer] *)").first.wait_for(state="attached")
            page.evaluate("document.querySelectorAll('.lnn-save summary').forEach(s => s.click())")
            offered = page.locator(".lnn-save button[aria-label$='as CSV']").count()
            assert offered == len(pictured) + len(parsed.select("article table")), path
            total += len(pictured)
        assert total > 40
