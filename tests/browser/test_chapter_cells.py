"""Every cell of every chapter, and every exercise, in the page's own Python."""

import json

import numpy as np
import pytest

from lnnlib.exercises import NOT_YET, RIGHT
from tools.built import pages
from tools.cells import press, printed_in_the_book, shown, write
from tools.chapters import chapters
from tools.exercises import exercises

# The points of a cell's charts: the book's, from their files, and then those drawn in the page.
POINTS = """async (cell) => {
  const files = [...cell.querySelectorAll("img[data-chart]")].map((image) => image.dataset.chart);
  const ours = await Promise.all(files.map(async (file) => (await fetch(file)).json()));
  const drawn = [...cell.querySelectorAll(".lnn-charts > svg")].map((svg) => svg.chart);
  const points = ({ marks }) => marks.flatMap(({ x, y, top }) => [...x, ...y, ...(top ?? [])]);
  return [ours, drawn].map((charts) => JSON.stringify(charts.flatMap(points)));
}"""


@pytest.mark.parametrize("chapter", chapters(), ids=lambda chapter: chapter.stem)
def test_each_cell_prints_what_the_book_prints_and_each_check_judges(browser, site, chapter):
    with browser.new_context() as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(f"{site}book/{chapter.stem}.html")
        for cell in page.locator("[data-cell]").all():
            press(cell)
            assert shown(cell) == printed_in_the_book(cell), cell.text_content()
            assert cell.get_attribute("data-cell-state") == "done"
            ours, drawn = (np.array(json.loads(one), float) for one in cell.evaluate(POINTS))
            # The flow engine picks its steps, so other rounding moves a point by up to 0.2%.
            np.testing.assert_allclose(drawn, ours, 1e-2, 1e-6, err_msg=cell.text_content())

        starters = page.locator("[data-cell].tag_exercise").all()
        for starter, exercise in zip(starters, exercises(chapter), strict=True):
            solution = exercise.solution.strip().rpartition("\n")[0]  # Check adds the last line
            wrong = [(mistake.code, NOT_YET) for mistake in exercise.mistakes[:1]]
            for code, verdict in (exercise.starter, NOT_YET), *wrong, (solution, RIGHT):
                write(starter, code)
                press(starter, "Check")
                assert verdict in "\n".join(shown(starter)), code
        assert errors == []


def test_only_cells_that_need_pytorch_do_not_run_and_they_say_so(built):
    found = [
        cell for page in pages(built).values() for cell in page.select(".cell:has(.cell_input)")
    ]
    notes = [cell.select_one(".lnn-cell-elsewhere") for cell in found if not cell.get("data-cell")]
    assert 0 < len(notes) < len(found) / 5
    assert all("needs PyTorch" in note.text and note.a for note in notes)
