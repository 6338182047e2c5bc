"""Columns from a Parquet file, which needs none of the guesswork that text does."""

import io
from typing import Any

import numpy as np

from .column import Block
from .limits import MAX_COLUMNS, MAX_LINES, MAX_UNPACKED_BYTES, check_limit


def parquet_columns(data: bytes) -> tuple[list[str], list[Block], int]:
    """The labels, the columns and the number of rows."""
    try:
        import pyarrow
        import pyarrow.parquet
    except ModuleNotFoundError:
        raise ValueError(
            "Parquet cannot be read here; save it as CSV, or run `lnnlib compare` on your computer"
        ) from None
    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
        rows, width = file.metadata.num_rows, file.metadata.num_columns
        check_limit(rows, MAX_LINES, "rows")
        check_limit(width, MAX_COLUMNS, "columns")
        check_limit(8 * rows * width, MAX_UNPACKED_BYTES, "bytes once unpacked")
        table = file.read()
    except (pyarrow.ArrowException, OSError):
        raise ValueError("the Parquet file is damaged") from None
    labels = ["index" if name.startswith("__index_level_") else name for name in table.column_names]
    return labels, [_block(column) for column in table.columns], rows


def _block(column: Any) -> Block:
    from pyarrow import types

    if types.is_integer(column.type) or types.is_floating(column.type):
        return np.array(column.to_numpy(), dtype=float)
    if types.is_decimal(column.type):
        return np.array(column.to_pylist(), dtype=float)
    return "\n".join("" if v is None else str(v).replace("\n", " ") for v in column.to_pylist())
