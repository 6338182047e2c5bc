"""A sweep on disk: its manifest, and a Parquet file for each finished chunk.

A chunk's file is named SWEEP-NUMBER-CHECKSUM.parquet, so that a file from another sweep, or
one with a single wrong byte, is known before it is parsed.
"""

import io
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd
from filelock import FileLock, Timeout

from lnnlib.sweeps import atomic, manifest
from lnnlib.sweeps.chunks import Chunk
from lnnlib.sweeps.grid import Grid
from lnnlib.sweeps.manifest import Manifest, checksum
from lnnlib.sweeps.table import ERRORS, Results, results_of, tidy

log = logging.getLogger(__name__)


class Folder:
    def __init__(self, path: Path, grid: Grid) -> None:
        self.path, self.grid, self.manifest = path, grid, Manifest(grid.settings)

    @classmethod
    def open(cls, path: Path) -> "Folder":
        """The sweep that is stored there, to read."""
        stored = manifest.read(path)
        folder = cls(path, stored.grid)
        folder.manifest = stored
        return folder

    @property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.manifest.name + r"-(\d+)-[0-9a-f]+\.parquet")

    def check(self) -> None:
        """Refuse anything but a new folder, an empty one, or one that holds only this sweep."""
        if not self.path.exists():
            return
        if not self.path.is_dir():
            raise ValueError(f"{self.path} is a file; a sweep needs a folder")
        names = {path.name for path in self.path.iterdir() if not path.name.startswith(".")}
        if manifest.NAME in names:
            self.manifest = manifest.read(self.path)
            manifest.check_resumable(self.path, self.manifest, self.grid)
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
                self._write(manifest.NAME, self.manifest.encode())
            yield

    def save(self, chunk: Chunk, results: Results) -> None:
        if self.manifest.version < manifest.VERSION:  # an older lnnlib would misread this chunk
            self.manifest = replace(self.manifest, version=manifest.VERSION)
            self._write(manifest.NAME, self.manifest.encode())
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
        stem = f"{self.manifest.name}-{number:06}"
        return f"{stem}-{checksum(stem.encode() + content)}.parquet"

    def _write(self, name: str, content: bytes) -> None:
        try:
            atomic.write(self.path / name, content)
        except OSError as error:
            advice = "finished chunks are safe, and the same sweep resumes from them"
            cause = f"cannot write in {self.path}: {error.strerror}; {advice}"
            raise OSError(error.errno, cause) from None
