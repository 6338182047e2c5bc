"""Every explorer that the built pages hold, in Chromium and in Firefox."""

import pytest

from lnnlib.explorers import EXPLORERS
from tests.browser.reader import PHONE, assert_shows, charts, reach, run_as_python, visiting
from tools.built import pages
from tools.chapters import chapters


def test_the_book_shows_every_explorer_once(built):
    found = [page.select("[data-explorer]") for page in pages(built).values()]
    assert sorted(one["data-explorer"] for page in found for one in page) == sorted(EXPLORERS)


@pytest.mark.parametrize("chapter", [chapter.stem for chapter in chapters()])
def test_explorers_draw_the_librarys_numbers_on_a_phone(each_browser, site, chapter):
    with visiting(each_browser, site, f"{chapter}.html", **PHONE) as page:
        for element in page.locator("[data-explorer]").all():
            name = element.get_attribute("data-explorer")
            explorer = reach(page, name)
            slider = explorer.locator("[type=range]").last
            key, before = slider.get_attribute("name"), slider.input_value()
            slider.press("ArrowLeft" if before != "0" else "ArrowRight")
            assert slider.input_value() != before
            value = EXPLORERS[name].controls[key].values[int(slider.input_value())]
            assert_shows(explorer, **{key: value})

            sides = explorer.locator(":is(svg, input, select, button):visible").evaluate_all(
                "all => all.map(e => e.getBoundingClientRect()).flatMap(b => [b.left, b.right])"
            )
            assert 0 <= min(sides) < max(sides) <= 360
            assert charts(explorer).first.bounding_box()["width"] > 290  # 10 px text or more
            if each_browser.browser_type.name == "chromium":  # Python is the same in both
                run_as_python(explorer)
            explorer.get_by_role("button", name="Reset").first.click()
            assert_shows(explorer)
