"""What a reader can tell us about a file. The command's flags and the page's boxes come from it.

It stands apart from `table`, so that they can be declared without loading the reader.
"""

import io
from dataclasses import dataclass, field
from typing import Any


def _hint(label: str, example: str, meaning: str) -> Any:
    return field(metadata={"label": label, "example": example, "help": meaning})


@dataclass(frozen=True)
class Hints:
    header: int | None = _hint("Header line", "3", "the line of names, or 0 if there is none")
    skip: frozenset[int] = _hint("Skip lines", "2,10-12", "lines that are not data")
    keep: frozenset[int] = _hint("Keep lines", "10", "lines that are data, however they look")
    missing: tuple[str, ...] = _hint("Missing codes", "-9999", "what else marks a missing value")
    decimal: str | None = _hint("Decimal mark", ",", "'.' or ',', if 1,250 reads two ways")
    dates: str | None = _hint("Date format", "%d/%m/%Y", "how to read a date such as 01/02/2024")
    encoding: str | None = _hint("Encoding", "cp1251", "the text's encoding")
    sheet: str | int | None = _hint("Sheet", "2", "a sheet, or a file in a zip: name or position")

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"the decimal mark must be '.' or ',', not {self.decimal!r}")
        if both := self.skip & (self.keep | {self.header}):
            raise ValueError(f"line {min(both)} cannot be both skipped and used")
        if self.dates is not None and "%" not in self.dates:
            raise ValueError(f"dates must be a format such as %d/%m/%Y, not {self.dates!r}")
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except LookupError:
            raise ValueError(f"there is no encoding {self.encoding!r}; one is cp1251") from None
