"""Every exercise of every chapter: its solution passes, and its starter and its mistakes fail."""

import io
from contextlib import redirect_stdout
from functools import lru_cache

import pytest

from lnnlib.exercises import NOT_YET, RIGHT
from tools.chapters import chapters, read
from tools.exercises import exercises, part
from tools.handouts import is_withheld
from tools.page.cell import Cell
from tools.page.needs import plan

EVERY = [
    pytest.param(chapter, one, id=f"{chapter.stem}-{number}")
    for chapter in chapters()
    for number, one in enumerate(exercises(chapter), 1)
]


def printed(code, names):
    with redirect_stdout(io.StringIO()) as output:
        exec(code, names)
    return output.getvalue()


def needs(cells, source):
    """The places of the cells that this code needs. An exercise gives nothing to others."""
    above = [Cell(cell.source, cell.source, bool(part(cell))) for cell in cells]
    return set(plan([*above, Cell(source, source, False)])) - {len(cells)}


def code_cells(chapter):
    return [cell for cell in read(chapter).cells if cell.cell_type == "code"]


@lru_cache(1)
def names_of(chapter):
    """What the chapter defines for its exercises. Its other cells would only take time."""
    cells, names, wanted = code_cells(chapter), {}, set()
    for one in exercises(chapter):
        for answer in one.starter, one.solution, *one.others, *(m.code for m in one.mistakes):
            wanted |= needs(cells, f"{one.check}\n{answer}")
    for place in sorted(wanted):
        printed(cells[place].source, names)
    return names


@pytest.mark.parametrize(("chapter", "exercise"), EVERY)
def test_right_answers_pass_and_wrong_ones_are_told_why(chapter, exercise, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def verdict(answer):
        return printed(f"{exercise.check}\n{answer}", dict(names_of(chapter)))

    for answer in exercise.solution, *exercise.others:
        assert RIGHT in verdict(answer)
    assert NOT_YET in verdict(exercise.starter)
    assert exercise.mistakes, "declare a plausible wrong answer"
    for mistake in exercise.mistakes:
        assert mistake.says in verdict(mistake.code).partition(NOT_YET)[2]


@pytest.mark.parametrize(("chapter", "exercise"), EVERY)
def test_a_starter_ends_in_its_check_and_has_a_hint_and_a_solution(chapter, exercise):
    call = exercise.starter.splitlines()[-1]
    assert f"def {call.partition('(')[0]}(" in exercise.check
    assert exercise.solution.splitlines()[-1] == call
    prose = read(chapter).cells[exercise.index + 1].source
    assert 0 <= prose.find("{dropdown} Hint") < prose.find("{dropdown} Solution")


@pytest.mark.parametrize("chapter", chapters(), ids=lambda chapter: chapter.stem)
def test_no_cell_of_a_handout_needs_one_that_is_withheld(chapter):
    cells = code_cells(chapter)
    withheld = {place for place, cell in enumerate(cells) if is_withheld(cell)}
    for place, cell in enumerate(cells):
        assert place in withheld or not needs(cells[:place], cell.source) & withheld, cell.source
