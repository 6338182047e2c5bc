"""Explorers in JupyterLab. One notebook, run once, serves every test."""

import io
import re

import matplotlib.image
import pytest
from playwright.sync_api import expect

from tools.jupyterlab import lab, notebook, run_all

ECHO = """
from lnnlib.charts import Axis, Chart, line
from lnnlib.explorers.controls import Box, Checks, Subset
from lnnlib.explorers.explorer import View, explorer

chart = Chart(Axis("x"), Axis("y"), [line([0, 1], [0, 1], "rising")], "A line.")

@explorer("echo", "Echo", a=Checks("Noise", (1, 2), (1,)), b=Subset("Columns"), c=Box("Skip"))
def echo(a, b, c):
    menus = {"b": (["$ per $", "<b>"], b or ["<b>"])}
    return View([chart], f"{a} {b} {c}", menus=menus, files={"a.csv": lambda: f"{c},é"})

lnnlib.explore("echo")"""
CELLS = {
    "descent": "import lnnlib; lnnlib.explore('descent')",
    "your-data": "lnnlib.explore('your-data')",
    "echo": ECHO,
    "figure": "lnnlib.show(chart)",
}


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with lab(browser, folder) as opened:
        page = run_all(opened(notebook(folder / "try.ipynb", *CELLS.values())))
        page.set_viewport_size({"width": 1400, "height": 4000})  # Jupyter draws only what is seen.
        output(page, "figure").wait_for()
        yield page


def output(page, name):
    return (
        page.locator(".jp-CodeCell").nth(list(CELLS).index(name)).locator(".jp-OutputArea-output")
    )


def test_a_slider_redraws_and_reset_stops_play(page):
    explorer = output(page, "descent")
    chart = explorer.get_by_role("img").first
    before = chart.inner_html()
    explorer.locator(".noUi-handle").last.press("End")
    expect(explorer).to_contain_text("After epoch 100, w = −6.487")
    assert chart.inner_html() != before

    explorer.get_by_role("button", name="Play").click()
    expect(explorer).to_contain_text(re.compile(r"After epoch ([4-9]|\d\d),"))
    explorer.get_by_role("button", name="Reset").click()
    expect(explorer).to_contain_text("After epoch 2,")
    expect(explorer.get_by_role("button", name="Play")).to_be_visible()
    expect(explorer.locator("[data-state=current]")).to_be_attached()
    assert chart.inner_html() == before


def test_a_file_past_jupyters_limit_on_a_message_gives_its_line(page, tmp_path):
    explorer, file = output(page, "your-data"), tmp_path / "big.csv"
    for slope, rows in (3, 130_000), (5, 20):  # then a corrected file of the same name
        lines = (f"{slope * (k * k % 97) + 4},{k * k % 97},{'note' * 24}" for k in range(rows))
        file.write_text("\n".join(["price,area,notes", *lines]))
        assert (file.stat().st_size > 13e6) == (slope == 3)
        explorer.locator("[type=file]").set_input_files(file)
        row = explorer.get_by_role("row", name=f"area {slope}", exact=True)
        expect(row).to_be_visible()
        expect(explorer).to_contain_text("In use: big.csv")


def test_ticks_and_typed_text_reach_python_and_a_file_comes_back(page):
    explorer = output(page, "echo")
    explorer.get_by_label("2", exact=True).check()
    expect(explorer).to_contain_text("[1, 2] None")  # each answer sets the ticks of "Columns"
    explorer.get_by_label("$ per $").check()
    explorer.get_by_label("Skip").fill("7")
    page.keyboard.press("Enter")
    expect(explorer).to_contain_text("[1, 2] ['$ per $', '<b>'] 7")
    with page.expect_download() as saved:
        explorer.get_by_role("button", name="Save a.csv").click()
    assert (saved.value.suggested_filename, saved.value.path().read_text("utf-8")) == (
        "a.csv",
        "7,é",
    )


def test_charts_follow_the_dark_theme(page):
    def lightness():
        charts = (
            output(page, "descent").get_by_role("img").first,
            output(page, "figure").locator("img"),
        )
        pictures = (matplotlib.image.imread(io.BytesIO(chart.screenshot())) for chart in charts)
        return [picture[..., :3].mean() for picture in pictures]

    assert min(lightness()) > 0.8
    page.get_by_role("menuitem", name="Settings").click()
    page.get_by_text("Theme", exact=True).click()
    page.get_by_text("JupyterLab Dark", exact=True).click()
    page.locator("body[data-jp-theme-light=false]").wait_for(state="attached")
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    assert max(lightness()) < 0.2


def test_a_tab_opened_before_the_widgets_were_installed_says_to_reload_and_that_works(page):
    page.get_by_role("menuitem", name="File", exact=True).click()
    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        page.get_by_text("Save Notebook", exact=True).click()
    page.route("**/jupyterlab-manager/**", lambda route: route.abort())
    page.reload()
    expect(output(page, "descent")).to_contain_text("reload the browser tab")
    page.unroute_all()
    page.reload()
    output(page, "descent").locator(".noUi-handle").last.press("End")
    expect(output(page, "descent")).to_contain_text("After epoch 100,")
