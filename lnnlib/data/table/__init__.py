"""A reader's own table, from CSV, TSV, spaced text or .xlsx. `docs/files.md` gives the rules."""

from .limits import MAX_BYTES, MAX_COLUMNS
from .read import read_table
from .table import Selection, Table

__all__ = ["MAX_BYTES", "MAX_COLUMNS", "Selection", "Table", "read_table"]
