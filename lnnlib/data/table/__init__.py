"""A reader's own table, from text, a workbook or Parquet. `docs/files.md` gives the rules.

`read` goes through the first four steps, and `Table.select` through the last:

    source, text, workbook, parquet     a file's bytes, as rows of cells
    shape, header, body, bulk           which of those rows are names, data or neither
    column, cells, dates, marks         what a cell is worth
    summaries, unlabelled, statistics   rows that sum up other rows
    table, features, codes, account     choosing columns, and what became of every line

Where the file itself leaves a doubt, the error names the line and the option that settles it.
"""

from .account import Account
from .limits import MAX_BYTES, MAX_COLUMNS
from .read import read_table
from .table import Selection, Table

__all__ = ["MAX_BYTES", "MAX_COLUMNS", "Account", "Selection", "Table", "read_table"]
