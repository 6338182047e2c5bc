"""Checks on arguments. Each error names the argument and the cause."""

import math
import numbers
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
T = TypeVar("T")

MOST_VALUES = 100_000


def whole(name: str, value: Any, least: int = 1, most: int = 2**62) -> int:
    """`value` as an int. A float such as 1e6 counts as whole."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or value % 1 != 0:
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    count = int(value)  # type: ignore[call-overload]
    if count < least:
        raise ValueError(f"{name} must be at least {least}, not {count}")
    if count > most:
        raise ValueError(f"{name} must be at most {most:,.15g}, not {Decimal(count):,.15g}")
    return count


def non_negative(name: str, value: Any, below: float = math.inf) -> float:
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}")
    if value < 0:
        raise ValueError(f"{name} must not be negative, but is {value}")
    if float(value) >= below:
        raise ValueError(f"{name} must be less than {below:g}, not {value}")
    return float(value)


def yes_or_no(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def several(name: str, values: Any, check: Callable[[str, Any], T]) -> tuple[T, ...]:
    """One value or many, as a tuple of distinct values that each pass `check`."""
    many = isinstance(values, Iterable) and not isinstance(values, str)
    listed = list(islice(values, MOST_VALUES + 1)) if many else [values]
    if len(listed) > MOST_VALUES:
        raise ValueError(f"{name} must have at most {MOST_VALUES:,} values")
    checked = tuple(check(name, value) for value in listed)
    if not checked:
        raise ValueError(f"{name} is empty; give at least one value")
    if len(set(checked)) < len(checked):
        raise ValueError(f"{name} holds a value twice: {', '.join(map(str, checked))}")
    return checked
