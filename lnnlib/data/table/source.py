"""From a file's bytes to its rows of cells, whatever kind of file it is."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO

import numpy as np

from .cells import Row
from .limits import MAX_BYTES, MAX_PACKING_RATIO, check_limit
from .names import find, listing

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, OSError)
_PACKERS = {b"\x1f\x8b": "gzip", b"BZh91AY": "bz2", b"\xfd7zXZ": "lzma"}
_TABLES = {".csv", ".tsv", ".tab", ".dat", ".data", ".xlsx", ".xls", ".ods", ".parquet"}


@dataclass(frozen=True)
class Batch:
    """Some lines of a file. Take them one way or the other, before asking for the next."""

    # Given the first line's number: a row for each line, with no cells if it continues the last.
    rows: Callable[[int], list[Row]]
    # Given the decimal mark: a table of (columns, lines), if every cell is a bare number.
    numbers: Callable[[str], np.ndarray | None] = lambda mark: None


@dataclass(frozen=True)
class Stream:
    batches: Iterator[Batch]
    separator: str | None = None  # " " stands for any run of spaces and tabs
    quotes_first_cell: bool = False
    size: tuple[int, int] = 0, 0  # in lines and in bytes, if it is known


def load(source: str | os.PathLike | bytes) -> bytes:
    if not isinstance(source, bytes | bytearray):
        _check_size(Path(source).stat().st_size)
        with Path(source).open("rb") as file:
            source = file.read(MAX_BYTES + 1)  # a pipe has no size to check beforehand
    _check_size(len(source))
    return bytes(source)


def is_workbook(data: bytes) -> bool:
    if not data.startswith(b"PK\x03\x04"):
        return data.startswith(b"\xd0\xcf\x11\xe0")
    try:
        return not {"xl/workbook.xml", "content.xml"}.isdisjoint(_zip(data).namelist())
    except (ValueError, *DAMAGE):
        return False


def unpack(data: bytes, sheet: str | int | None) -> tuple[bytes, str | int | None]:
    """What a compressed file holds, and `sheet` unless it was used to choose from a zip."""
    for magic, packer in _PACKERS.items():
        if data.startswith(magic):
            return _read(partial(import_module(packer).open, io.BytesIO(data)), len(data)), sheet
    if not data.startswith(b"PK\x03\x04") or is_workbook(data):
        return data, sheet
    with as_damage():
        archive = _zip(data)
    names = [name for name in archive.namelist() if _is_visible_file(name)]
    tables = [name for name in names if PurePosixPath(name).suffix.lower() in _TABLES] or names
    if len(tables) == 1 and (sheet is None or tables[0].endswith((".xlsx", ".xls", ".ods"))):
        return _read(partial(archive.open, tables[0]), len(data)), sheet
    if sheet is None or not names:
        raise ValueError(_which_file(names))
    wanted = names[find(sheet, names, [[PurePosixPath(name).name] for name in names], "file")]
    return _read(partial(archive.open, wanted), len(data)), None


@contextmanager
def as_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each packer has errors of its own
        raise ValueError(f"the file is damaged, or has a password ({error})") from None


def _which_file(names: list[str]) -> str:
    if not names or "[Content_Types].xml" in names:
        return "the file is not a table that can be read; save its table as CSV or .xlsx"
    return f"the zip holds several files; choose one with --sheet: {listing(names)}"


def _zip(data: bytes) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(data))


def _is_visible_file(name: str) -> bool:
    return not name.endswith("/") and not PurePosixPath(name).name.startswith(".")


def _read(opened: Callable[[], IO[bytes]], packed: int) -> bytes:
    limit = min(MAX_BYTES, MAX_PACKING_RATIO * max(packed, 100_000))
    with as_damage():
        data = opened().read(limit + 1)
    check_limit(len(data), limit, "bytes or more once unpacked")
    return data


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"the file is larger than the limit of {MAX_BYTES // 10**6} MB")
