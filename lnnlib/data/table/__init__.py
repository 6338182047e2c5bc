"""A reader's own table, from text, a workbook or Parquet. `docs/files.md` gives the rules.

    source, text, workbook, parquet   a file's bytes, as rows of cells
    quick                             a short cut for lines of bare numbers
    shape, header, first_row, body    which of those rows are names, data or neither
    cells, dates, column, marks       what a cell is worth
    summaries, labels, unlabelled     rows that sum up other rows
    codes                             numbers that stand for "missing"
    table, features, account          choosing columns, and what became of every line

Where the file itself leaves a doubt, the error names the line and the option that settles it.
"""

from .account import Account
from .limits import MAX_BYTES, MAX_COLUMNS
from .read import read_table
from .table import Selection, Table

__all__ = ["MAX_BYTES", "MAX_COLUMNS", "Account", "Selection", "Table", "read_table"]
