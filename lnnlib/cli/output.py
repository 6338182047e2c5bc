"""The folder that `--out` names. A command may replace what it wrote there, and nothing else."""

import argparse
import hashlib
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lnnlib.charts import Chart
from lnnlib.saved import Files, as_json

RECEIPT = ".lnnlib.json"  # which command wrote here, and a digest of each of its files


def add_flags(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help=f"write {what} here")
    parser.add_argument("--force", action="store_true", help="let --out replace others' files")


@dataclass(frozen=True)
class OutFolder:
    """Making one checks the folder, so that a refusal comes before the work and not after it."""

    folder: Path
    command: str
    names: list[str]  # every file that the command may write
    force: bool
    source: Path | None = None  # the input, which is never touched

    def __post_init__(self) -> None:
        self._to_replace(self.names)
        existing = next(path for path in [self.folder, *self.folder.parents] if path.exists())
        if not existing.is_dir():
            raise ValueError(f"--out needs a folder, but {existing} exists and is a file")
        if not os.access(existing, os.W_OK | os.X_OK):
            raise ValueError(f"--out cannot write in {existing}; choose another folder")

    def write(self, files: Files) -> None:
        """All of the files or none: they are made in full before any takes its place."""
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(prefix=".lnnlib-unfinished-", dir=self.folder))
        try:
            digests = {name: _make(draft / name, content) for name, content in files.items()}
            _make(draft / RECEIPT, lambda: as_json({"command": self.command, "files": digests}))
            # The receipt leaves last and arrives first, so it always describes what is there.
            old = [*self._to_replace(files), *self._present([RECEIPT])]
            moves = [(self.folder / name, draft / f"old-{name}") for name in old]
            _move_all([*moves, *((draft / name, self.folder / name) for name in [RECEIPT, *files])])
        except BaseException as error:
            if not any(draft.glob("old-*")):  # or they could not be put back, and are only here
                shutil.rmtree(draft)
            if isinstance(error, OSError):
                raise OSError(f"nothing was written to {self.folder}: {error}") from None
            raise
        shutil.rmtree(draft)
        print(f"Wrote {', '.join(files)} to {self.folder}", file=sys.stderr)

    def _to_replace(self, names: Iterable[str]) -> list[str]:
        """The files in the way, and earlier results that would be mixed with the new ones."""
        writer, digests = self._receipt()
        listed = [path.name for path in self.folder.iterdir()] if digests else []
        ours = [
            name
            for name in listed
            if name in digests and _digest(self.folder / name) == digests[name]
        ]
        others = [name for name in self._present(names) if name not in ours]
        if writer is None:
            others += self._present([RECEIPT])
        for name in [*ours, *others, RECEIPT]:
            self._check_replaceable(self.folder / name)
        cure = "choose another folder, or add --force"
        if writer not in (None, self.command) and ours and not self.force:
            raise ValueError(f"{self.folder} holds the results of `lnnlib {writer}`; {cure}")
        if others and not self.force:
            cause = (
                "has changed since lnnlib wrote it"
                if others[0] in digests
                else "is not on record there: it is yours, or an older lnnlib's"
            )
            raise ValueError(
                f"--out would replace {self.folder / others[0]}, which {cause}; {cure}"
            )
        return [name for name in [*ours, *others] if name != RECEIPT]

    def _check_replaceable(self, path: Path) -> None:
        """Even --force stops at these."""
        if path.is_dir():
            raise ValueError(f"--out would replace the folder {path}; choose another place")
        if path.exists() and self.source and path.samefile(self.source):
            raise ValueError(
                f"--out would replace {path}, which is the input; choose another folder"
            )

    def _present(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if os.path.lexists(self.folder / name)]

    def _receipt(self) -> tuple[str | None, dict[str, str]]:
        try:
            receipt = json.loads((self.folder / RECEIPT).read_bytes())
            return str(receipt["command"]), dict(receipt["files"])
        except (OSError, ValueError, LookupError, TypeError):
            return None, {}


def _make(path: Path, content: Any) -> str | None:
    if isinstance(content, Chart):
        from lnnlib.display.drawing import save

        save(content, path)
    else:
        path.write_bytes(content().encode())
    with path.open("rb+") as file:
        os.fsync(file.fileno())  # a full disk may say so only now
    return _digest(path)


def _digest(path: Path) -> str | None:
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    done = []
    try:
        for source, target in moves:
            done.append((source, target))
            source.rename(target)
    except BaseException:
        for source, target in reversed(done):
            if not os.path.lexists(source):
                target.rename(source)
        raise
