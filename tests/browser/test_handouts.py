"""A handout has a chapter's checks, starters and hints, and none of its solutions or answers."""

import re

import nbformat
import pytest

from lnnlib.exercises import NOT_YET, RIGHT
from tools.built import parse
from tools.chapters import chapters
from tools.execute import execute
from tools.exercises import exercises
from tools.handouts import write_handouts


@pytest.fixture(scope="module")
def handouts(built, tmp_path_factory):
    files = write_handouts(built, tmp_path_factory.mktemp("handouts"))
    return {file.stem: nbformat.read(file, as_version=4) for file in files}


def letters(text):
    """Text as it is alike in HTML and in Markdown."""
    return re.sub(r"\]\(http.*?\)|[^a-zA-Z]", "", text)


@pytest.mark.parametrize(
    "chapter", [one for one in chapters() if one.stem != "index"], ids=lambda one: one.stem
)
def test_a_handout_has_checks_and_no_solutions(built, handouts, chapter):
    notebook = handouts[chapter.stem]
    nbformat.validate(notebook)
    sources = [cell.source for cell in notebook.cells]
    assert exercises(chapter)
    for exercise in exercises(chapter):
        assert {exercise.check, exercise.starter} <= set(sources)
        assert exercise.solution not in sources
    assert not any(cell.get("outputs") or "mistakes" in cell.metadata for cell in notebook.cells)

    prose = letters("".join(sources))
    for fold in parse(built / f"book/{chapter.stem}.html").select("details.sd-dropdown"):
        title, body = fold.summary.text.strip(), letters(fold.select_one("div").text)
        if title in ("Hint", "Solution", "Answer"):
            assert (body in prose) == (title == "Hint"), fold.text


def test_a_handout_runs_to_its_end_with_every_exercise_still_to_do(handouts, tmp_path):
    notebook = handouts["2-gradients"]
    notebook.cells = [cell for cell in notebook.cells if "%pip" not in cell.source]
    execute(notebook, tmp_path)
    printed = "".join(o.get("text", "") for cell in notebook.cells for o in cell.get("outputs", ()))
    assert (printed.count(NOT_YET), printed.count(RIGHT)) == (5, 0)


def test_a_folder_with_no_book_is_refused(tmp_path):
    with pytest.raises(FileNotFoundError, match="make book"):
        write_handouts(tmp_path, tmp_path / "handouts")
