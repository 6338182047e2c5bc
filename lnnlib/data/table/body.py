"""The data rows, turned into columns a block at a time, and each column's decimal mark."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from .cells import Block, Line, has_mark, read_plain_rows, readings
from .layout import Layout
from .text import SPACES

Marks = list[str | None]


def read_body(
    lines: Iterator[Line], layout: Layout, decimal: str | None, separator: str | None
) -> tuple[np.ndarray, list[list[Block]], Marks]:
    """Each row's line number, each column's blocks, and each column's decimal mark."""
    numbers = []
    columns: list[list[Block]] = [[] for _ in range(layout.width)]
    marks: Marks = []
    for block in _blocks(lines, layout):
        numbers.append(np.array([number for number, _ in block]))
        for column, part in zip(columns, _columns(block, layout, marks), strict=True):
            column.append(part)
        marks = marks or _decimal_marks(columns, decimal, separator)
    if not numbers:
        raise ValueError("found no table: the file has no rows of numbers below its header")
    if None in marks:  # the first block left a doubt, which the rest of the file may settle
        later = _decimal_marks(columns, decimal, separator)
        marks = [early or late for early, late in zip(marks, later, strict=True)]
    return np.concatenate(numbers), columns, marks


def _blocks(lines: Iterator[Line], layout: Layout) -> Iterator[list[Line]]:
    """Blocks of rows without the footer. The last is never short, so it holds all the footer."""
    size = max(100, 10_000 // layout.width)
    block = list(islice(lines, size))
    while len(following := list(islice(lines, size))) == size:
        yield block
        block = following
    block += following
    while block and layout.is_footer(block[-1][1].split("\t")):
        block.pop()
    if block:
        yield block


def _columns(block: list[Line], layout: Layout, marks: Marks) -> list[Block]:
    for number, row in block:
        if row.count("\t") + 1 != layout.width:  # nothing says which column each cell is in
            raise layout.misfit((number, row.split("\t")))
    rows = [row for _, row in block]
    is_uniform = len(set(marks)) == 1 and len(layout.numeric) == layout.filled
    if is_uniform and marks[0] and (plain := read_plain_rows(rows, marks[0])) is not None:
        return list(plain.T)
    cells = "\t".join(rows).split("\t")
    return ["\n".join(cells[place :: layout.width]) for place in range(layout.width)]


def _decimal_marks(columns: list[list[Block]], decimal: str | None, separator: str | None) -> Marks:
    """Each column's own cells decide; then `decimal`; then the other columns, if they agree."""
    marked = [_marked_cells(blocks) for blocks in columns]
    marks = [_own_mark(cells) for cells in marked]
    seen = set(filter(None, marks))
    commas = any("," in cell and readings(cell) for cells in marked for cell in cells)
    if not seen and not commas and separator in (",", SPACES):
        seen = {"."}  # programs that write such files do not group thousands with points
    agreed = seen.pop() if len(seen) == 1 else None
    return [mark or decimal or agreed for mark in marks]


def _marked_cells(blocks: list[Block]) -> list[str]:
    """The first cells of a column that have a point or a comma."""
    texts = (block for block in blocks if isinstance(block, str) and has_mark(block))
    return list(
        islice((cell for text in texts for cell in text.split("\n") if has_mark(cell)), 1000)
    )


def _own_mark(cells: list[str]) -> str | None:
    """The mark shown by most of the cells that read only one way, such as 0.5 or 1.234,5."""
    votes = Counter(mark for ways in map(readings, cells) if len(ways) == 1 for mark in ways)
    return votes.most_common(1)[0][0] if votes else None
