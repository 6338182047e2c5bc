"""The kinds of control.

Most list their values, so a value from a link is simply looked up. The others are *private*: they
belong to the reader's file, stay out of the address, and go back to their defaults with a new file.
Controls with the same `fold` are folded away together, under that title.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self, TypeAlias

from lnnlib.text.wording import written


@dataclass(frozen=True)
class Slider:
    """`plays` adds a play button. `mark` is a threshold to show on the track."""

    label: str
    values: Sequence[Any]
    default: Any
    plays: bool = False
    mark: float | None = None

    @property
    def texts(self) -> list[str]:
        return [written(value) for value in self.values]

    def describe(self) -> dict[str, Any]:
        return {"kind": "slider", "values": list(self.values), "texts": self.texts}


@dataclass(frozen=True)
class Menu:
    """One of `values`. A view can refill a `private` menu from the file."""

    label: str
    values: Sequence[str]
    private: bool = False
    fold: str = ""

    @property
    def default(self) -> str:
        return self.values[0]

    def describe(self) -> dict[str, Any]:
        return {"kind": "menu", "private": self.private}


@dataclass(frozen=True)
class Checks:
    """Any number of `values` at once."""

    label: str
    values: Sequence[Any]
    default: tuple[Any, ...]

    def describe(self) -> dict[str, Any]:
        return {"kind": "checks", "values": list(self.values)}


@dataclass(frozen=True)
class Subset:
    """Any number of the names that a view fills in. None until the reader changes a tick."""

    label: str
    default: None = None

    def describe(self) -> dict[str, Any]:
        return {"kind": "subset", "private": True}


@dataclass(frozen=True)
class Box:
    """A short text about the file, as it was typed. `hint` is an example of one."""

    label: str
    hint: str = ""
    fold: str = ""
    default: str = ""

    @property
    def placeholder(self) -> str:
        """A bare example would pass for the value in use."""
        return f"e.g. {self.hint}" if self.hint else ""

    def describe(self) -> dict[str, Any]:
        return {"kind": "box", "private": True}


class File(bytes):
    """The content of an uploaded file, which knows the file's name."""

    name: str

    @classmethod
    def named(cls, name: str, content: Any) -> Self:
        file = cls(content)
        file.name = name
        return file


@dataclass(frozen=True)
class Upload:
    """A `File` of at most `limit` bytes, or None."""

    label: str
    limit: int
    default: None = None

    def describe(self) -> dict[str, Any]:
        return {"kind": "upload", "limit": self.limit, "private": True}


Control: TypeAlias = Slider | Menu | Checks | Subset | Box | Upload


def evenly(first: float, last: float, gap: float) -> list[float]:
    return [round(first + gap * k, 10) + 0.0 for k in range(round((last - first) / gap) + 1)]


def one_two_five(first: float, last: float) -> list[float]:
    """1, 2, 5, 10, 20 and so on, between two limits."""
    return _decades(first, last, (1, 2, 5))


def powers_of_ten(first: float, last: float) -> list[float]:
    return _decades(first, last, (1,))


def _decades(first: float, last: float, digits: Sequence[int]) -> list[float]:
    """From 1 up they are exact integers, as a count of steps has to be."""
    values = (Decimal(f"{digit}e{power}") for power in range(-40, 41) for digit in digits)
    within = (value for value in values if float(first) <= float(value) <= float(last))
    return [int(value) if first >= 1 else float(value) for value in within]


STEP_SIZE = "Step size α"
SEED = Slider("Seed", range(100), 0)


def depth_slider(default: int, least: int = 1, most: int = 10) -> Slider:
    return Slider("Depth (layers)", range(least, most + 1), default)
