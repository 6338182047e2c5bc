"""Naming columns, and finding the column or sheet that a reader means."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from .cells import printable, shown

Wanted = str | int  # a name, or a position from 1


def distinct_names(labels: Sequence[str]) -> list[str]:
    """A name for each column that cannot be taken for another's name or position."""
    labels = list(map(printable, labels))
    uses = Counter([*labels, *(str(place + 1) for place in range(len(labels)))])
    names = []
    for place, label in enumerate(labels, start=1):
        if not label:
            names.append(f"column {place}")
        else:
            names.append(label if uses[label] == 1 else f"{label} (column {place})")
    return names


def find(
    wanted: Wanted, names: Sequence[str], labels: Sequence[list[str]], kind: str, cure: str = ""
) -> int:
    """The index meant by a position from 1, a name, or else a label in any row of the header."""
    if isinstance(wanted, str) and names.count(wanted) == 1:
        return names.index(wanted)
    key = loosely(str(wanted))

    def matches(texts: list[str]) -> bool:
        return isinstance(wanted, str) and bool(key) and key in map(loosely, texts)

    found = [
        index
        for index, name in enumerate(names)
        if key == str(index + 1) or matches([name, *(labels[index][:1] if labels else [])])
    ] or [index for index, others in enumerate(labels) if matches(others)]
    if not found:
        raise ValueError(
            f"there is no {kind} {shown(str(wanted))}; choose from {listing(names)}{cure}"
        )
    if len(found) > 1:
        choices = " or ".join(shown(names[index]) for index in found)
        raise ValueError(f"the {kind} {shown(str(wanted))} could be {choices}; choose one")
    return found[0]


def loosely(name: str) -> str:
    """The name without case, spaces or underscores, and with its accents composed one way."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def listing(names: Sequence[str]) -> str:
    listed = ", ".join(f"{place} {shown(name)}" for place, name in enumerate(names[:40], start=1))
    return listed if len(names) <= 40 else f"{listed} and {len(names) - 40} more"
