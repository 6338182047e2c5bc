"""A file's bytes, unpacked if they are compressed."""

import io
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO

from .limits import MAX_BYTES, MAX_PACKING_RATIO, check_limit
from .names import Wanted, find, listing

_PACKERS = {b"\x1f\x8b": "gzip", b"BZh91AY": "bz2", b"\xfd7zXZ": "lzma"}
_WORKBOOKS = (".xlsx", ".xls", ".ods")
_TABLES = (".csv", ".tsv", ".tab", ".dat", ".data", ".parquet", *_WORKBOOKS)
ZIP, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def load(source: str | os.PathLike | bytes) -> bytes:
    if not isinstance(source, bytes | bytearray):
        _check_size(Path(source).stat().st_size)
        with Path(source).open("rb") as file:
            source = file.read(MAX_BYTES + 1)  # a pipe has no size to check beforehand
    _check_size(len(source))
    return bytes(source)


def unpack(data: bytes, sheet: Wanted | None) -> tuple[bytes, Wanted | None]:
    """What a compressed file holds, and `sheet` unless it was used to choose from a zip."""
    for magic, packer in _PACKERS.items():
        if data.startswith(magic):
            return _read(partial(import_module(packer).open, io.BytesIO(data)), len(data)), sheet
    if not data.startswith(ZIP):
        return data, sheet
    with as_damage():
        archive = zipfile.ZipFile(io.BytesIO(data))
    names = [name for name in archive.namelist() if name.rpartition("/")[2][:1] not in ("", ".")]
    if "xl/workbook.xml" in names or "content.xml" in names:
        return data, sheet
    if not names or "[Content_Types].xml" in names:
        raise ValueError("the file is not a table that can be read; save its table as CSV or .xlsx")
    tables = [name for name in names if name.lower().endswith(_TABLES)] or names
    if len(tables) == 1 and (sheet is None or tables[0].endswith(_WORKBOOKS)):
        return _read(partial(archive.open, tables[0]), len(data)), sheet
    if sheet is None:
        raise ValueError(f"the zip holds several files; choose one with --sheet: {listing(names)}")
    wanted = names[find(sheet, names, [[PurePosixPath(name).name] for name in names], "file")]
    return _read(partial(archive.open, wanted), len(data)), None


@contextmanager
def as_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each format's library has errors of its own
        raise ValueError(
            f"the file is not a table, is damaged, or has a password ({error})"
        ) from None


def _read(opened: Callable[[], IO[bytes]], packed: int) -> bytes:
    limit = min(MAX_BYTES, MAX_PACKING_RATIO * max(packed, 100_000))
    with as_damage():
        data = opened().read(limit + 1)
    check_limit(len(data), limit, "bytes or more once unpacked")
    return data


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"the file is larger than the limit of {MAX_BYTES // 10**6} MB")
