"""Write a file whole or not at all, whatever stops the program or the machine."""

import os
from pathlib import Path

UNFINISHED = ".unfinished"


def write(path: Path, content: bytes) -> None:
    """The caller must be the only writer in the folder."""
    unfinished = path.with_name(UNFINISHED)
    try:
        with unfinished.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # or the new name could reach the disk before the bytes
        unfinished.replace(path)
        _sync_names(path.parent)
    finally:
        unfinished.unlink(missing_ok=True)


def _sync_names(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
