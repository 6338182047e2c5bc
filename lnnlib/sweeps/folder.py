"""A sweep on disk: its manifest, and a Parquet file for each finished chunk.

A chunk's file is named SWEEP-NUMBER-CHECKSUM.parquet, so that a file from another sweep, or
one with a single wrong byte, is known before it is parsed.
"""

import hashlib
import io
import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from filelock import FileLock, Timeout

from lnnlib.sweeps import atomic, manifest
from lnnlib.sweeps.chunks import Chunk
from lnnlib.sweeps.grid import Grid
from lnnlib.sweeps.table import ERRORS, Results, results_of, tidy

log = logging.getLogger(__name__)


class Folder:
    def __init__(self, path: Path, grid: Grid) -> None:
        self.path, self.grid = path, grid
        self.sweep = _checksum(json.dumps(grid.settings, sort_keys=True).encode())
        self.pattern = re.compile(self.sweep + r"-(\d+)-[0-9a-f]+\.parquet")

    def check(self) -> None:
        """Refuse anything but a new folder, an empty one, or one that holds only this sweep."""
        if not self.path.exists():
            return
        if not self.path.is_dir():
            raise ValueError(f"{self.path} is a file; a sweep needs a folder")
        names = {path.name for path in self.path.iterdir() if not path.name.startswith(".")}
        if manifest.NAME in names:
            manifest.check_same(self.path, self.grid)
            names -= {manifest.NAME, *filter(self.pattern.fullmatch, names)}
        if names:
            raise ValueError(
                f"{self.path} holds other files, such as {min(names)}; "
                "a sweep needs a folder to itself"
            )

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Be the folder's only writer. The system drops the lock if this process is killed."""
        self.check()  # before the lock's file is made, to leave a refused folder untouched
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout:
            raise ValueError(f"another sweep is running in {self.path}") from None
        with lock:
            self.check()  # again, in case another sweep came and went
            if not (self.path / manifest.NAME).exists():
                self._write(manifest.NAME, manifest.encode(self.grid))
            yield

    def save(self, chunk: Chunk, results: Results) -> None:
        content = tidy(chunk.axes, results).to_parquet(index=False)
        self._write(self._name(chunk.number, content), content)

    def load(self, *, mend: bool = False) -> Iterator[tuple[int, Results]]:
        """Each sound chunk's number and results. To `mend` is to delete the damaged ones."""
        for path in sorted(self.path.iterdir()):
            if not (match := self.pattern.fullmatch(path.name)):
                continue
            number, content = int(match[1]), path.read_bytes()
            if path.name == self._name(number, content):
                runs = pd.read_parquet(io.BytesIO(content), columns=[*ERRORS, "status"])
                yield number, results_of(runs)
            else:
                log.warning("%s is damaged, so it is %s", path, "redone" if mend else "left out")
                if mend:
                    path.unlink()

    def _name(self, number: int, content: bytes) -> str:
        stem = f"{self.sweep}-{number:06}"
        return f"{stem}-{_checksum(stem.encode() + content)}.parquet"

    def _write(self, name: str, content: bytes) -> None:
        try:
            atomic.write(self.path / name, content)
        except OSError as error:
            advice = "finished chunks are safe, and the same sweep resumes from them"
            cause = f"cannot write in {self.path}: {error.strerror}; {advice}"
            raise OSError(error.errno, cause) from None


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
