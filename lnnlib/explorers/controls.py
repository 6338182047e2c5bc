"""The kinds of control. Each lists its values, so a value from a link is simply looked up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias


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
        return [f"{value:,.10g}".replace("-", "−") for value in self.values]

    def describe(self) -> dict[str, Any]:
        return {"kind": "slider", "values": list(self.values), "texts": self.texts}


@dataclass(frozen=True)
class Menu:
    """A `private` menu is filled from the reader's file, and is kept out of the address."""

    label: str
    values: Sequence[str]
    private: bool = False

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
class Upload:
    """A file's bytes, or None."""

    label: str
    limit: int
    default: None = None

    def describe(self) -> dict[str, Any]:
        return {"kind": "upload", "limit": self.limit, "private": True}


Control: TypeAlias = Slider | Menu | Checks | Upload


def evenly(first: float, last: float, gap: float) -> list[float]:
    return [round(first + gap * k, 10) + 0.0 for k in range(round((last - first) / gap) + 1)]


def one_two_five(first: float, last: float) -> list[float]:
    """1, 2, 5, 10, 20 and so on, between two limits."""
    values = (float(f"{digit}e{power}") for power in range(-12, 12) for digit in (1, 2, 5))
    return [int(v) if first >= 1 else v for v in values if first <= v <= last]


SEED = Slider("Seed", range(100), 0)


def depth_slider(default: int, least: int = 1, most: int = 10) -> Slider:
    return Slider("Depth (layers)", range(least, most + 1), default)
