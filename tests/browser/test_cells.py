"""Editing, running and stopping cells. The tests write their own code into a chapter's first."""

import pytest
from playwright.sync_api import expect

from tests.browser.reader import faults_of_access, reach, visit
from tools.cells import press, printed_in_the_book, shown, write

CHAPTER = "book/1-neuron.html"
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
DOWNLOADED = "performance.getEntries().reduce((sum, one) => sum + (one.encodedBodySize ?? 0), 0)"
CHART = """import lnnlib
from lnnlib.charts import Axis, Chart, dots
text = "<img src=x onerror=alert(1)>"
print(text)
display(lnnlib.table([[text, "b"], [1, 2]]))
chart = Chart(Axis(text), Axis("y"), [dots([1, 2, 3], [3, 1, 2], text)], "Dots.")
lnnlib.show(chart, caption=text)"""


def button(cell, name):
    return cell.get_by_role("button", name=name, exact=True)


def code(cell):
    return "\n".join(cell.locator(".cm-line").all_text_contents())


def plain_cells(page):
    return page.locator("[data-cell]:not([class*=tag_])").all()


@pytest.fixture(scope="module")
def page(browser, site):
    with browser.new_context() as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(str(error)))
        visit(page, site + CHAPTER)
        yield page
        assert errors == []


@pytest.fixture
def cells(page):
    """Three unfolded cells, which are reset afterwards."""
    three = plain_cells(page)[:3]
    yield three
    for cell in three:
        if button(cell, "Reset").is_visible():
            button(cell, "Reset").click()
            expect(cell).to_have_attribute("data-cell-state", "idle")


def test_a_cell_follows_the_edits_above_and_says_when_it_is_out_of_date(cells):
    first, second, third = cells
    write(first, "mine = 2")
    write(second, "raise ValueError('not needed')")
    write(third, "print(mine * 21)")
    press(third)
    assert shown(third) == ["42"]
    expect(third.get_by_role("status")).to_contain_text("after 1 cell above (1 edited)")
    write(first, "mine = 3")
    expect(third.get_by_role("status")).to_contain_text("A cell above has changed")
    press(third)
    assert shown(third) == ["63"]


def test_an_error_marks_the_readers_line_and_leads_to_it(cells):
    first, second, _ = cells
    write(first, "def broken():\n    return 1 / 0")
    write(second, "a = 1\nbroken()\nb = 2")
    press(second)
    assert shown(second) == [
        "Line 2 broken()",
        "Line 2 of a cell above return 1 / 0",
        "ZeroDivisionError: division by zero",
    ]
    expect(second.locator(".lnn-cell-faulty")).to_have_text("broken()")
    button(second, "Line 2 of a cell above").click()
    expect(first.get_by_role("textbox")).to_be_focused()


def test_tables_and_charts_are_drawn_and_all_text_stays_text(cells):
    write(cell := cells[0], CHART)
    press(cell)
    output = cell.locator(".lnn-cell-output")
    assert output.locator("img").count() == 0
    for part in "pre", "th", "svg text", ".lnn-legend", "figcaption":
        assert any("<img src=x" in text for text in output.locator(part).all_text_contents())
    first, second, third = (dot.bounding_box()["y"] for dot in output.locator("svg circle").all())
    assert first < third < second


def test_the_keyboard_edits_runs_and_leaves(page):
    cell = plain_cells(page)[3]
    button(cell, "Edit").press("Enter")
    expect(cell.get_by_role("textbox", name="Python code of cell")).to_be_focused()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("if True:\nprint('indented')")
    page.keyboard.press("Shift+Enter")
    expect(cell.locator(".lnn-cell-output")).to_have_text("indented")
    expect(cell).to_have_attribute("data-cell-state", "done")  # until then, Tab would reach Stop
    page.keyboard.press("Tab")
    expect(button(cell, "Run")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(cell).to_have_attribute("data-cell-state", "idle")


@pytest.mark.parametrize("loop", ["while True: print('on and on')", "sum(range(10**12))"])
def test_stop_ends_an_endless_loop_and_the_explorers_come_back(page, cells, loop):
    first, second, _ = cells
    explorer = reach(page, "neuron")
    reading = explorer.locator(".lnn-reading").text_content()
    write(first, f"print('began')\n{loop}")
    button(first, "Run").click()
    expect(first.locator(".lnn-cell-output")).to_contain_text("began")
    button(second, "Run").click()
    expect(second.get_by_role("status")).to_have_text("Waiting for another cell…")
    explorer.get_by_role("slider").first.press("End" if "while" in loop else "Home")
    (worker,) = page.workers
    with worker.expect_event("close"):
        button(first, "Stop").click()
        expect(first.get_by_role("status")).to_have_text("Stopped.")
    assert len(shown(first)) < 600
    expect(explorer.locator(".lnn-reading")).not_to_have_text(reading)


def test_python_comes_back_from_a_crash(cells):
    write(cell := cells[0], "import os\nos._exit(1)")
    press(cell)
    expect(cell.get_by_role("status")).to_contain_text("Python crashed, and starts afresh")
    write(cell, "6 * 7")
    press(cell)
    assert shown(cell) == ["42"]


@pytest.mark.parametrize("options", [{}, PHONE | {"color_scheme": "dark"}], ids=["desk", "phone"])
def test_an_open_editor_and_its_outputs_are_accessible(browser, site, options):
    with browser.new_context(**options) as context:
        page = context.new_page()
        visit(page, site + CHAPTER)
        first, second, *_ = plain_cells(page)
        write(first, CHART)
        write(second, "print(1.5, True)  # a comment\nfor k in 'ab': k / 0")
        press(first), press(second)
        write(first, f"{CHART} ")  # so that its output is marked as old
        assert faults_of_access(page, "[data-cell]") == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_edits_survive_a_reload_in_this_browser_and_reset_restores_the_book(browser, site):
    with browser.new_context() as context:
        context.route("**/worker.mjs", lambda route: route.abort())
        page, asked = context.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(site + CHAPTER, wait_until="networkidle")
        cell = page.locator("[data-cell].tag_hide-input:has(img)").first
        original, output = cell.locator("pre").first.text_content(), printed_in_the_book(cell)
        assert not [address for address in asked if "codemirror" in address]
        write(cell, "print('mine')")
        assert "mine" not in page.url
        assert 200_000 < page.evaluate(DOWNLOADED) < 2_000_000  # as sent, with the editor too
        page.reload()
        expect(cell.get_by_role("textbox")).to_have_text("print('mine')")
        expect(cell.get_by_role("textbox")).to_be_visible()
        press(cell)
        expect(cell.get_by_role("status")).to_contain_text("did not load. Press Run to try again")
        button(cell, "Reset").click()
        expect(cell.locator(".cell_output").first).to_be_visible()
        assert (code(cell), printed_in_the_book(cell)) == (original.strip(), output)
        page.reload()
        assert cell.locator("pre").first.text_content() == original


def test_a_cell_is_edited_and_drawn_in_firefox(firefox, site):
    with firefox.new_context() as context:
        page = context.new_page()
        visit(page, site + CHAPTER)
        cell = plain_cells(page)[0]
        button(cell, "Edit").click()
        expect(cell.get_by_role("textbox")).to_be_focused()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type("import lnnlib; lnnlib.train([0, 1], [0, 2]).plot()")
        press(cell)
        assert cell.locator(".lnn-charts > svg").count() == 2


def test_without_the_editor_or_storage_a_plain_box_works_and_says_so(browser, site):
    with browser.new_context() as context:
        context.route("**/codemirror/*", lambda route: route.abort())
        context.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
        page = context.new_page()
        visit(page, site + CHAPTER)
        write(cell := plain_cells(page)[0], "6 * 7")
        expect(cell.locator("textarea")).to_have_value("6 * 7")
        press(cell)
        assert shown(cell) == ["42"]
        expect(cell.get_by_role("status").last).to_contain_text("will not keep your edits")
