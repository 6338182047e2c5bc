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
    """`index` is the starter's place among the chapter's cells."""

    index: int
    check: str
    starter: str
    solution: str
    mistakes: list[Mistake]


def part(cell: NotebookNode) -> str | None:
    """Which part of an exercise the cell is, if any."""
    return next((tag for tag in cell.metadata.get("tags", ()) if tag in PARTS), None)


def exercises(chapter: Path) -> list[Exercise]:
    cells = read(chapter).cells
    places = [index for index, cell in enumerate(cells) if part(cell)]
    if [part(cells[index]) for index in places] != [*PARTS] * (len(places) // 3):
        raise ValueError(f"{chapter.name}: each exercise needs cells tagged {PARTS}, in that order")
    return [
        Exercise(b, cells[a].source, cells[b].source, cells[c].source, _mistakes(cells[c]))
        for a, b, c in zip(places[::3], places[1::3], places[2::3], strict=True)
    ]


def _mistakes(solution: NotebookNode) -> list[Mistake]:
    edits = solution.metadata.get("mistakes", [])
    for edit in edits:
        if edit["change"] not in solution.source:
            raise ValueError(f"{edit['change']!r} is not in this solution:\n{solution.source}")
    return [Mistake(solution.source.replace(e["change"], e["to"]), e["says"]) for e in edits]
