"""Lists, arrays, tensors and pandas objects as checked arrays. Labels count where there are any."""

from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from lnnlib.checks import Array

Labels: TypeAlias = tuple[Any, ...] | None

LARGEST_VALUE = 1e150  # its square is still a float
SPACING = {"float16": 2.0**-10, "float32": 2.0**-23}
BY_POSITION = "to pair them by position, pass .to_numpy()"


class Mixed(np.ndarray):
    """A float64 table whose columns were `stored_as` other types. A part or a copy forgets them."""

    stored_as: Any = None

    def __array_wrap__(self, array: Any, context: Any = None, scalar: bool = False) -> Any:
        return np.asarray(array)[()]  # arithmetic gives plain arrays and numbers


def finite(name: str, values: Any) -> Array:
    """The values as finite float64s."""
    if hasattr(values, "detach"):
        values = values.detach().cpu().numpy()
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values; drop those rows")
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"its type is {array.dtype}")
        if _is_pandas(values) and array.dtype == object:
            array = np.where(values.isna(), np.nan, array)
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a table of real numbers: {error}") from None
    if array.size and not -LARGEST_VALUE < array.min() <= array.max() < LARGEST_VALUE:
        place = np.argwhere(~(abs(np.atleast_1d(array)) < LARGEST_VALUE))[0]
        value = np.atleast_1d(array)[tuple(place)]
        cause = "NaN" if np.isnan(value) else "infinity" if np.isinf(value) else "a huge value"
        raise ValueError(
            f"{name} holds {cause} at {_named(values, place.tolist())}; "
            f"values must be finite and within ±{LARGEST_VALUE:g}"
        )
    return array


def rows(x: Any, y: Any, names: tuple[str, str] = ("x", "y")) -> tuple[Array, Array]:
    """Inputs as (n, features), and targets in the same order as (n, outputs)."""
    x_name, y_name = names
    if _is_pandas(x) and _is_pandas(y) and len(x) == len(y) and not x.index.equals(y.index):
        y = y.iloc[_positions(x.index, y.index, f"the rows of {x_name} and {y_name}")]
    x, y = finite(x_name, x), finite(y_name, y)
    for name, values, columns in (x_name, x, "features"), (y_name, y, "outputs"):
        if values.ndim not in (1, 2):
            raise ValueError(f"{name} must have shape (n,) or (n, {columns}), not {values.shape}")
    if len(x) != len(y):
        raise ValueError(
            f"{x_name} and {y_name} must have the same length, not {len(x)} and {len(y)} rows"
        )
    if x.size == 0 or y.size == 0:
        raise ValueError(f"{y_name if x.size else x_name} has no {'columns' if len(x) else 'rows'}")
    return x.reshape(len(x), -1), y.reshape(len(y), -1)


def precision(table: Any) -> Array:
    """The relative spacing of the numbers in each column, if coarser than float64."""
    kinds = table.dtypes if hasattr(table, "columns") else [getattr(table, "dtype", "")]
    kinds = table.stored_as or kinds if isinstance(table, Mixed) else kinds
    return np.array([[_spacing(kind)] for kind in kinds])


def columns_of(table: Any) -> Labels:
    return tuple(table.columns) if hasattr(table, "columns") else None


def in_order(name: str, table: Any, wanted: Labels) -> Any:
    """The `wanted` columns of a table. Where either side has no labels, the table as it is."""
    if wanted and _is_pandas(table) and table.ndim == 1 and table.name is not None:
        table = table.to_frame()
    given = columns_of(table)
    if wanted is None or given in (None, wanted):
        return table
    _positions(wanted, given, f"the columns of {name} and of the training data")
    return table[list(wanted)]


def in_column_order(name: str, values: Any, table: Any) -> Any:
    """One value for each of a table's columns. A Series is matched to them by label."""
    if not _is_pandas(values) or (wanted := columns_of(table)) is None:
        return values
    return values.iloc[_positions(wanted, values.index, f"{name} and the columns of x")]


@lru_cache
def _spacing(kind: Any) -> float:
    return SPACING.get(str(kind).lower().removeprefix("torch.").partition("[")[0], 0.0)


def _positions(wanted: Any, given: Any, what: str) -> list[int]:
    """Where each wanted label stands among the given ones."""
    places = {label: place for place, label in enumerate(given)}
    if len(places) < len(given) or len(set(wanted)) < len(wanted):
        raise ValueError(f"{what} cannot be matched, because labels repeat; {BY_POSITION}")
    try:
        return [places[label] for label in wanted]
    except KeyError as label:
        raise ValueError(f"{what} do not match: only one has {label}; {BY_POSITION}") from None


def _is_pandas(values: Any) -> bool:
    return hasattr(values, "iloc")


def _named(values: Any, place: list[int]) -> str:
    if _is_pandas(values):
        row, *column = (axis.tolist()[at] for axis, at in zip(values.axes, place, strict=True))
        label = column[0] if column else values.name
        return f"row {row!r}" + ("" if label is None else f", column {label!r}")
    words = (f"{word} {at}" for word, at in zip(("row", "column"), place, strict=False))
    return f"index {place} ({', '.join(words)})"
