"""Every cell of every chapter, and every exercise, in the page's own Python."""

import pytest

from lnnlib.exercises import NOT_YET, RIGHT
from tools.built import pages
from tools.cells import press, printed_in_the_book, shown, write
from tools.chapters import chapters
from tools.exercises import exercises


@pytest.mark.parametrize("chapter", chapters(), ids=lambda chapter: chapter.stem)
def test_each_cell_prints_what_the_book_prints_and_each_check_judges(browser, site, chapter):
    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(f"{site}book/{chapter.stem}.html")
        for cell in page.locator("[data-cell]").all():
            press(cell)
            assert shown(cell) == printed_in_the_book(cell), cell.text_content()
            assert cell.get_attribute("data-cell-state") == "done"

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
