"""Ways to drive an explorer besides its sliders: a file, a chart, and its lines of Python."""

import openpyxl
import pytest
from playwright.sync_api import expect

from lnnlib.explorers import EXPLORERS
from lnnlib.explorers.controls import File
from lnnlib.jobs import finish
from tests.browser.reader import (
    PHONE,
    assert_shows,
    charts,
    faults_of_access,
    pixels,
    reach,
    run_as_python,
    saved,
    settled,
    status,
    unfold,
    visiting,
)

ROWS = [
    ["Preis €", "<b>Größe</b>", "=Alter"],
    *([3 * k + 4, k + 0.5, k * k % 7] for k in range(30)),
]


@pytest.fixture(scope="module")
def chapter(each_browser, site):
    with visiting(each_browser, site, "7-your-data.html", **PHONE) as page:
        yield reach(page, "your-data")


@pytest.fixture
def explorer(chapter):
    chapter.locator(".lnn-reset").click()
    return settled(chapter)


def upload(explorer, path, text=None):
    if text is not None:
        path.write_text(text, "utf-8")
    explorer.evaluate(
        "e => { e.done = new Promise((r) => e.addEventListener('drawn', () => r())) }"
    )
    explorer.locator("[type=file]").set_input_files(path)
    explorer.evaluate("e => e.done")
    expect(explorer.locator(".lnn-file")).to_have_text(path.name)
    return File.named(path.name, path.read_bytes())


def sloped(slope, separator=",", mark="."):
    rows = (f"{slope * k + k % 2:.3f}{separator}{k}".replace(".", mark) for k in range(1, 30))
    return "\n".join([f"y{separator}x", *rows])


def test_a_workbook_is_fitted_on_the_ticked_columns_and_its_results_are_saved(explorer, tmp_path):
    workbook = openpyxl.Workbook()
    for row in ROWS:
        workbook.active.append(row)
    workbook.save(tmp_path / "houses.xlsx")
    file = upload(explorer, tmp_path / "houses.xlsx")
    explorer.get_by_label("Predict", exact=True).select_option("Preis €")
    settled(explorer).get_by_role("button", name="None").click()
    expect(explorer).to_have_attribute("data-state", "failed")
    explorer.get_by_role("checkbox", name="<b>Größe</b>").press("Space")
    view = assert_shows(explorer, file=file, y="Preis €", x=["<b>Größe</b>"])
    expect(explorer.get_by_role("checkbox", name="<b>Größe</b>")).to_be_focused()
    expect(explorer.locator("tbody tr").first).to_have_text("<b>Größe</b>3")
    expect(status(explorer)).to_contain_text("only Steps and Seed, and nothing about your file")
    explorer.page.wait_for_function("location.search === ''")
    assert saved(explorer, "line.csv") == ("line.csv", view.files["line.csv"]().encode())
    assert saved(explorer, "fit.png")[1].startswith(b"\x89PNG")
    assert "<b>Größe</b>" in run_as_python(explorer)
    assert faults_of_access(explorer.page, "[data-explorer]") == []


def test_nothing_carries_over_to_the_next_file(explorer, tmp_path):
    upload(explorer, tmp_path / "german.csv", sloped(0.194, ";", ","))
    unfold(explorer)
    explorer.get_by_label("Decimal mark").fill(",")
    explorer.get_by_label("Predict", exact=True).select_option("x")
    file = upload(settled(explorer), tmp_path / "english.csv", sloped(0.194, ";"))
    expect(explorer.get_by_label("Decimal mark")).to_have_value("")
    assert_shows(explorer, file=file)
    expect(explorer.locator("tbody tr").first).to_have_text("x0.194")


def test_a_bad_file_is_refused_beside_the_button_and_its_correction_is_read(explorer, tmp_path):
    explorer.locator("[type=file]").evaluate("input => input.scrollIntoView({block: 'center'})")
    bad = upload(explorer, tmp_path / "a.csv", "y,x\n1,one\n2,two\n")
    expect(status(explorer)).to_contain_text(
        finish(EXPLORERS["your-data"].run({"file": bad})).reading
    )
    expect(status(explorer)).to_be_in_viewport(ratio=0.9)
    expect(explorer.locator("[type=file]")).to_be_in_viewport()
    expect(charts(explorer)).to_have_count(0)  # the preview of the table takes their place
    expect(explorer.locator(".lnn-details")).to_contain_text("two")
    assert faults_of_access(explorer.page, "[data-explorer]") == []

    good = upload(explorer, tmp_path / "a.csv", sloped(2))
    (tmp_path / "a.csv").write_text("changed on disk, and not chosen again")
    explorer.get_by_label("Seed").press("End")
    assert_shows(explorer, file=good, seed=99)


def test_a_file_over_the_limit_is_refused_unread(explorer, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(EXPLORERS["your-data"].controls["file"].limit + 1)
    explorer.locator("[type=file]").set_input_files(file.name)
    expect(status(explorer)).to_contain_text("huge.csv is over the limit of 250 MB")


def test_a_click_or_a_drag_on_the_plane_picks_the_start(each_browser, site):
    with visiting(each_browser, site, "2-gradients.html#explorer-landscape") as page:
        explorer = settled(page.locator("[data-explorer=landscape]"))
        expect(explorer).to_be_in_viewport()
        plane = charts(explorer).first
        plane.scroll_into_view_if_needed()

        def point_at(w1, w2):
            plan, box = plane.evaluate("svg => ({...svg.chart, marks: []})"), plane.bounding_box()
            x, y = pixels(plan, [w1], [w2])[0] * box["width"] / plan["size"][0]
            page.mouse.move(box["x"] + x, box["y"] + y)

        point_at(0.5, -1)
        page.mouse.down()
        assert_shows(explorer, w1=0.5, w2=-1.0)
        point_at(-1, 9)  # far off the chart, which has been redrawn under the pointer
        assert_shows(explorer, w1=-1.0, w2=2.0)
        page.mouse.up()
        point_at(0, 0)
        page.wait_for_function("location.search === '?landscape.w1=-1&landscape.w2=2'")
        assert_shows(explorer, w1=-1.0, w2=2.0)

        run_as_python(explorer)
        code = explorer.locator("[data-cell]").get_by_role("textbox")
        explorer.get_by_label("Starting w₁").press("ArrowRight")
        expect(code).to_contain_text("-0.95")
        code.press("Control+End")
        page.keyboard.insert_text(" # mine")
        explorer.get_by_label("Starting w₁").press("ArrowRight")
        assert_shows(explorer, w1=-0.9, w2=2.0)
        expect(code).to_contain_text("# mine")
