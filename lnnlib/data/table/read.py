"""From a file to a table."""

import os
from collections.abc import Iterable, Mapping

import numpy as np

from lnnlib.data.hints import Hints

from .account import Account
from .body import BY_REQUEST, Body
from .cells import Row
from .column import Block, Column
from .header import find_header
from .limits import MAX_COLUMNS, check_limit
from .marks import find_marks
from .names import distinct_names
from .options import header_line, line_numbers, missing_codes
from .parquet import parquet_columns
from .shape import find_shape
from .source import Stream, is_workbook, load, unpack
from .summaries import find_summaries
from .table import Table
from .text import text_stream
from .workbook import workbook_stream

Lines = int | str | Iterable[int | str]
NO_ROWS = "found no table: the file has no rows of numbers below its header"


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
    if is_workbook(data):
        return _from_rows(workbook_stream(data, sheet), hints)
    if sheet is not None:
        raise ValueError("the file is not a workbook, so it has no sheet to choose")
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        return _from_parquet(data, hints)
    stream = text_stream(data, hints)
    del data  # so that it is freed once it has been read
    return _from_rows(stream, hints)


def _from_rows(stream: Stream, hints: Hints) -> Table:
    body = _top(stream, hints)
    labels, separator = body.header.labels, stream.separator
    # If the first rows give every column one mark, it holds for the rest, which can go quickly.
    marks = find_marks(_columns(labels, body.blocks, body.lines, hints), separator)
    mark = marks[0] if len(set(marks)) == 1 else None
    body.add_rest(stream, mark)
    columns = _columns(labels, body.blocks, body.lines, hints)
    marks = marks if mark else find_marks(columns, separator)
    for column, own, room in zip(columns, marks, body.room, strict=True):
        column.mark, column.room = own, room
    return _table(columns, body.total, body.header.lines, body.reasons(), separator)


def _top(stream: Stream, hints: Hints) -> Body:
    """The first rows, which show the table's shape and its header."""
    top: list[Row] = []
    sample: list[Row] = []
    for batch in stream.batches:
        top += (rows := batch.rows(len(top) + 1))
        sample += [row for row in rows if row[0] not in hints.skip and "".join(row[1]).strip()]
        if len(sample) > 50 and top[-1][0] > (hints.header or 0) + 50:
            break
    check_limit(max((len(cells) for _, cells in sample), default=0), MAX_COLUMNS, "columns")
    shape = find_shape([row for row in sample if row[0] > (hints.header or 0)])
    body = Body(shape, find_header(sample, shape, stream, hints), hints)
    body.add_rows(top)
    return body


def _from_parquet(data: bytes, hints: Hints) -> Table:
    labels, blocks, total = parquet_columns(data)
    lines = [np.arange(1, total + 1)] if total and labels else []
    columns = _columns([[label] for label in labels], [[b] for b in blocks], lines, hints)
    for column, mark in zip(columns, find_marks(columns, None), strict=True):
        column.mark = mark
    asked = sorted(line for line in hints.skip if line <= total)
    return _table(_without(columns, asked), total, [], {BY_REQUEST: asked}, None)


def _columns(
    labels: list[list[str]], blocks: list[list[Block]], lines: list[np.ndarray], hints: Hints
) -> list[Column]:
    if not lines:
        raise ValueError(NO_ROWS)
    numbers, named = np.concatenate(lines), any(names[0] for names in labels)
    return [Column("", *pair, numbers, hints, named) for pair in zip(labels, blocks, strict=True)]


def _table(
    columns: list[Column],
    total: int,
    header: list[int],
    skipped: Mapping[str, list[int]],
    separator: str | None,
) -> Table:
    """Name the columns, take out the summaries, and account for every line."""
    hints = columns[0].hints
    if (last := max(hints.skip | hints.keep, default=0)) > total:
        raise ValueError(f"there is no line {last:,} to skip or keep: the file has {total:,}")
    columns = [column for column in columns if column.labels[0] or not _is_blank(column)]
    for column, name in zip(columns, distinct_names([c.labels[0] for c in columns]), strict=True):
        column.name = name
    findings, reasons = find_summaries(columns), dict(skipped)
    for line, statistic in sorted(findings.proven.items()):
        reasons.setdefault(f"the {statistic} of other rows", []).append(line)
    columns = _without(columns, list(findings.proven))
    why = {reason: np.array(lines) for reason, lines in reasons.items() if lines}
    account = Account(total, np.array(header, int), columns[0].lines, np.array([], int), why)
    return Table(columns, account, findings, separator)


def _without(columns: list[Column], lines: list[int]) -> list[Column]:
    kept = ~np.isin(columns[0].lines, lines)
    if not kept.any():
        raise ValueError(NO_ROWS)
    return [column.only(kept) for column in columns] if lines else columns


def _is_blank(column: Column) -> bool:
    return all(not b.strip() if isinstance(b, str) else np.isnan(b).all() for b in column.blocks)
