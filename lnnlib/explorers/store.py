"""Values that are kept for later, within a limit on their bytes."""

import threading
from collections.abc import Iterator
from dataclasses import is_dataclass
from typing import Any

import numpy as np

LEAST_BYTES = 2**18  # what any value counts for, so that small ones cannot pile up


class Store:
    """The values that were used longest ago make room. The newest stays, whatever its size."""

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes = most_bytes
        self._kept: dict[Any, tuple[Any, int]] = {}
        self._lock = threading.Lock()  # in Jupyter, each explorer has a thread

    def __iter__(self) -> Iterator[Any]:
        with self._lock:
            return iter(list(self._kept))

    def get(self, key: Any) -> Any:
        with self._lock:
            if key not in self._kept:
                return None
            self._kept[key] = self._kept.pop(key)
            return self._kept[key][0]

    def keep(self, key: Any, value: Any) -> Any:
        with self._lock:
            self._kept.pop(key, None)
            size = max(_bytes((key, value)), LEAST_BYTES)
            excess = size + sum(size for _, size in self._kept.values()) - self.most_bytes
            while excess > 0 and self._kept:
                excess -= self._kept.pop(next(iter(self._kept)))[1]
            self._kept[key] = value, size
        return value


def _bytes(value: Any) -> int:
    """Of the arrays and bytes in nested tuples and dataclasses."""
    if isinstance(value, np.ndarray | bytes):
        return np.asarray(value).nbytes
    if is_dataclass(value):
        value = tuple(vars(value).values())
    return sum(map(_bytes, value)) if isinstance(value, tuple) else 0
