"""Columns from a Parquet file, which needs none of the guesswork that text does."""

import io
from typing import Any

import numpy as np

from lnnlib.data.hints import Hints

from .column import Column
from .limits import MAX_COLUMNS, MAX_LINES, MAX_UNPACKED_BYTES, check_limit


def parquet_columns(data: bytes, hints: Hints) -> list[Column]:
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
    if not width:
        raise ValueError("found no table: the Parquet file has no columns")
    labels = ["index" if name.startswith("__index_level_") else name for name in table.column_names]
    lines, contents = np.arange(1, rows + 1), map(_contents, table.columns)
    return [Column([label], *next(contents), lines, hints) for label in labels]


def _contents(column: Any) -> tuple[np.ndarray, dict[int, str]]:
    """As a `Column` holds them. A float32 stays one, so that its rounding can be allowed for."""
    from pyarrow import types

    if (
        types.is_integer(column.type)
        or types.is_floating(column.type)
        or types.is_decimal(column.type)
    ):
        return np.array(column.to_numpy(), "f4" if types.is_float32(column.type) else "f8"), {}
    cells = ("" if value is None else str(value).replace("\n", " ") for value in column.to_pylist())
    return np.zeros(len(column)), {0: "\n".join(cells)}
