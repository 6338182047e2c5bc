"""From a file to a table."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from lnnlib.data.hints import Hints

from .account import BY_REQUEST, Account
from .body import Body
from .bulk import in_bulk
from .cells import Row
from .column import Column
from .marks import find_marks
from .names import distinct_names
from .options import header_line, line_numbers, missing_codes, spelled_for_python
from .parquet import parquet_columns
from .source import XLS, ZIP, load, unpack
from .summaries import find_summaries
from .table import Table
from .text import Text
from .workbook import workbook_rows

Lines = int | str | Iterable[int | str]


@spelled_for_python()
def read_table(
    source: str | os.PathLike | bytes,
    *,
    header: int | None = None,
    skip: Lines = (),
    keep: Lines = (),
    missing: float | str | Iterable[float | str] = (),
    decimal: str | None = None,
    dates: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Table:
    """Read a table from text, a workbook or Parquet, compressed or not.

    Most files need no option. Where a file leaves a doubt, here or in `Table.select`, a
    `ValueError` names the line and the option that settles it: `--skip 10` means `skip=10`.

    Args:
        source: A path, or the file's bytes.
        header: The line of names, counted from 1, or 0 if there is none.
        skip: Lines that are not data: numbers, or a text such as "2,10-12".
        keep: Lines that are data, though they look like a summary or a code.
        missing: Numbers or words that mark a missing value, besides the usual ones.
        decimal: "." or ",", for numbers such as 1,250 that read two ways.
        dates: The `strptime` format of dates such as 01/02/2024.
        encoding: The text's encoding, if it is not Unicode or Windows-1252.
        sheet: A workbook's sheet, or a file in a zip: a name, or a position from 1.
    """
    lines = line_numbers("skip", skip), line_numbers("keep", keep)
    codes = missing_codes(missing)
    hints = Hints(header_line(header), *lines, codes, decimal, dates, encoding, sheet)
    data, sheet = unpack(load(source), sheet)
    if not data:
        raise ValueError("found no table: the file is empty")
    if data.startswith((ZIP, XLS)):
        return _from_workbook(workbook_rows(data, sheet, hints.header or 0), hints)
    if sheet is not None:
        raise ValueError("the file is not a workbook, so it has no sheet to choose")
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        return _from_parquet(parquet_columns(data, hints), hints)
    return _from_text(Text(data, hints), hints)


def _from_text(text: Text, hints: Hints) -> Table:
    body = Body(text.rows(text.head, 1), hints, text.separator, text.quotes_first_cell)
    body.reserve(min(text.breaks + 1, text.size // body.shape.width))
    # If the head gives every column one mark, it holds for the rest, which can then go in bulk.
    marks = set(find_marks(body.columns(), text.separator))
    mark = marks.pop() if len(marks) == 1 else None
    for piece, parsed in in_bulk(text.rest, body.shape, mark if body.allows_bulk else None):
        if not ((parts := parsed()) and body.add_in_bulk(parts)):
            body.add_rows(text.rows(piece, body.total + 1))
    return _table(body.columns(mark), body.account(), text.separator)


def _from_workbook(batches: Iterator[list[Row]], hints: Hints) -> Table:
    body = Body(next(batches, []), hints, separator=None, quoted=False)
    for rows in batches:
        body.add_rows(rows)
    return _table(body.columns(), body.account())


def _from_parquet(columns: list[Column], hints: Hints) -> Table:
    lines = columns[0].lines
    account = Account.of(len(lines), [], lines)
    return _table(*_skip(columns, account, {BY_REQUEST: list(hints.skip)}))


def _table(columns: list[Column], account: Account, separator: str | None = None) -> Table:
    """Name the columns, find their decimal marks, and take out the summaries."""
    hints = columns[0].hints
    if not len(account.data):
        raise ValueError("found no table: the file has no rows of numbers below its header")
    if (last := max(hints.skip | hints.keep, default=0)) > account.total:
        raise ValueError(
            f"there is no line {last:,} to skip or keep: the file has {account.total:,}"
        )
    columns = [column for column in columns if column.labels[0] or not _is_blank(column)]
    names = distinct_names([column.labels[0] for column in columns])
    for column, name, mark in zip(columns, names, find_marks(columns, separator), strict=True):
        column.name, column.mark = name, column.mark or mark
    findings = find_summaries(columns)
    return Table(*_skip(columns, account, findings.proven), findings, separator)


def _skip(
    columns: list[Column], account: Account, reasons: Mapping[str, list[int]]
) -> tuple[list[Column], Account]:
    """Take out some lines that had been data."""
    kept = ~np.isin(account.data, [line for lines in reasons.values() for line in lines])
    if kept.all():
        return columns, account
    account = replace(account.skipping(reasons), data=account.data[kept])
    return [column.only(kept) for column in columns], account


def _is_blank(column: Column) -> bool:
    return bool(column.texts) and not any(map(str.strip, column.texts.values()))
