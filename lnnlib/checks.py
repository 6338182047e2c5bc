"""Checks on arguments. Each error names the argument and the cause."""

import math
import numbers
from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
T = TypeVar("T")

LARGEST_VALUE = 1e150  # its square is still a float


def whole(name: str, value: Any, least: int = 1, most: int = 2**62) -> int:
    """`value` as an int. A float such as 1e6 counts as whole."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or value % 1 != 0:
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    count = int(value)  # type: ignore[call-overload]
    if count < least:
        raise ValueError(f"{name} must be at least {least}, not {count}")
    if count > most:
        raise ValueError(f"{name} must be at most {most:,}, not {count:,}")
    return count


def non_negative(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}")
    if value < 0:
        raise ValueError(f"{name} must not be negative, but is {value}")
    return float(value)


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def several(name: str, values: Any, check: Callable[[str, Any], T]) -> tuple[T, ...]:
    """One value or many, as a tuple of distinct values that each pass `check`."""
    many = isinstance(values, Iterable) and not isinstance(values, str)
    checked = tuple(check(name, value) for value in (values if many else [values]))
    if not checked:
        raise ValueError(f"{name} is empty; give at least one value")
    if len(set(checked)) < len(checked):
        raise ValueError(f"{name} holds a value twice: {', '.join(map(str, checked))}")
    return checked


def finite_array(name: str, values: Any) -> Array:
    """A list, array, pandas object or tensor as finite float64s."""
    if hasattr(values, "detach"):
        values = values.detach().cpu().numpy()
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values; drop those rows")
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"its type is {array.dtype}")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a table of real numbers: {error}") from None
    if array.size and not -LARGEST_VALUE < array.min() <= array.max() < LARGEST_VALUE:
        place = np.argwhere(~(abs(np.atleast_1d(array)) < LARGEST_VALUE))[0]
        value = np.atleast_1d(array)[tuple(place)]
        cause = "NaN" if np.isnan(value) else "infinity" if np.isinf(value) else "a huge value"
        raise ValueError(
            f"{name} holds {cause} at index {place.tolist()}; "
            f"values must be finite and within ±{LARGEST_VALUE:g}"
        )
    return array


def rows(x: Any, y: Any, names: tuple[str, str] = ("x", "y")) -> tuple[Array, Array]:
    """Inputs as (n, features) and targets as (n,)."""
    x_name, y_name = names
    x, y = finite_array(x_name, x), finite_array(y_name, y)
    if x.ndim not in (1, 2):
        raise ValueError(f"{x_name} must have shape (n,) or (n, features), not {x.shape}")
    if y.ndim == 0 or y.shape[1:] not in ((), (1,)):
        raise ValueError(f"{y_name} must have shape (n,) or (n, 1), not {y.shape}")
    if len(x) != len(y):
        raise ValueError(
            f"{x_name} and {y_name} must have the same length, not {len(x)} and {len(y)} rows"
        )
    if x.size == 0:
        raise ValueError(f"{x_name} has no {'columns' if len(x) else 'rows'}")
    return x.reshape(len(x), -1), y.reshape(-1)
