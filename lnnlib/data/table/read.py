"""From a file to a table."""

import os
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from .body import read_body
from .cells import Block, Line
from .column import Column
from .header import find_header
from .layout import find_layout
from .limits import MAX_BYTES, MAX_COLUMNS, check_limit
from .names import distinct_names
from .table import Table
from .text import text_lines
from .workbook import workbook_lines

SAMPLE_ROWS = 300


def read_table(
    source: str | os.PathLike | bytes, *, decimal: str | None = None, sheet: str | int | None = None
) -> Table:
    """Read a CSV, TSV, whitespace or .xlsx table from a path or from the file's bytes.

    `decimal`, "." or ",", settles numbers such as 1,234 that read two ways. `sheet`, a name or
    a position from 1, chooses among a workbook's sheets. A fault in the file is a `ValueError`.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"the decimal mark must be '.' or ',', not {decimal!r}")
    lines, separator = _open_lines(_load(source), sheet)
    top = list(islice(lines, SAMPLE_ROWS))
    check_limit(max((line.count("\t") + 1 for _, line in top), default=0), MAX_COLUMNS, "columns")
    sample = [(number, line.split("\t")) for number, line in top]
    layout = find_layout(sample)
    labels, start = find_header(sample, layout)
    numbers, columns, marks = read_body(chain(top[start:], lines), layout, decimal, separator)
    kept = [i for i, label in enumerate(labels) if label or not all(map(_is_blank, columns[i]))]
    names = distinct_names([labels[i] for i in kept])
    return Table(
        [
            Column(name, labels[i], columns[i], numbers, marks[i])
            for name, i in zip(names, kept, strict=True)
        ]
    )


def _is_blank(block: Block) -> bool:
    return not block.strip() if isinstance(block, str) else bool(np.isnan(block).all())


def _load(source: str | os.PathLike | bytes) -> bytes:
    if not isinstance(source, bytes | bytearray):
        _check_size(Path(source).stat().st_size)
        with Path(source).open("rb") as file:
            source = file.read(MAX_BYTES + 1)  # a pipe has no size to check beforehand
    _check_size(len(source))
    return bytes(source)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"the file is larger than the limit of {MAX_BYTES // 10**6} MB")


def _open_lines(data: bytes, sheet: str | int | None) -> tuple[Iterator[Line], str | None]:
    if data.startswith(b"PK\x03\x04"):
        return workbook_lines(data, sheet), None
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("the file is an old .xls or has a password; save it as .xlsx or CSV")
    if sheet is not None:
        raise ValueError("the file is not a workbook, so it has no sheet to choose")
    return text_lines(data)
