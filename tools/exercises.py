"""Find the exercises in a chapter. Each is three code cells: a check, a starter and a solution."""

from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from tools.chapters import read

PARTS = ("check", "exercise", "solution")


@dataclass(frozen=True)
class Mistake:
    """A wrong answer, and some words that the check must say about it."""

    code: str
    says: str


@dataclass(frozen=True)
class Exercise:
    """`index` is the starter's place among the chapter's cells. `others` are right answers too."""

    index: int
    check: str
    starter: str
    solution: str
    mistakes: list[Mistake]
    others: list[str]


def part(cell: NotebookNode) -> str | None:
    """Which part of an exercise the cell is, if any."""
    return next((tag for tag in cell.metadata.get("tags", ()) if tag in PARTS), None)


def exercises(chapter: Path) -> list[Exercise]:
    cells = read(chapter).cells
    places = [index for index, cell in enumerate(cells) if part(cell)]
    if [part(cells[index]) for index in places] != [*PARTS] * (len(places) // 3):
        raise ValueError(f"{chapter.name}: each exercise needs cells tagged {PARTS}, in that order")
    return [_exercise(cells, *places[first : first + 3]) for first in range(0, len(places), 3)]


def _exercise(cells: list[NotebookNode], check: int, starter: int, solution: int) -> Exercise:
    source, declared = cells[solution].source, cells[solution].metadata

    def edited(edit: dict[str, str]) -> str:
        if edit["change"] not in source:
            raise ValueError(f"{edit['change']!r} is not in this solution:\n{source}")
        return source.replace(edit["change"], edit["to"])

    mistakes = [Mistake(edited(edit), edit["says"]) for edit in declared.get("mistakes", [])]
    others = [edited(edit) for edit in declared.get("also_right", [])]
    return Exercise(starter, cells[check].source, cells[starter].source, source, mistakes, others)
