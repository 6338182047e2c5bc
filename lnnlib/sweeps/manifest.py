"""The JSON file that says which sweep a folder holds, and in which format."""

import hashlib
import json
import reprlib
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from lnnlib.data.generator import synthetic
from lnnlib.models.blueprint import start
from lnnlib.sweeps.grid import Grid
from lnnlib.training.engines.batches import epochs

NAME = "_sweep.json"  # Parquet readers skip names that begin with _ or .
FORMAT, VERSION = "lnnlib sweep", 2
STREAM_OF_VERSION_1 = "6c3cfd7947b6e008"  # which did not store it


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def random_stream() -> str:
    """A checksum of some of each kind of random number that runs use. NumPy may change them."""
    starts = (start(init, 3)[1][0] for init in ("default", "normal"))
    draws = [synthetic().x_train, *starts, next(epochs(1_000, 0))]
    return checksum(" ".join(f"{value:.6f}" for part in draws for value in np.ravel(part)).encode())


@dataclass(frozen=True)
class Manifest:
    """`settings` are as they were stored. An option that they lack is at its default."""

    settings: dict[str, Any]
    format: str = FORMAT
    version: int = VERSION
    made_with: dict[str, str] = field(
        default_factory=lambda: {package: version(package) for package in ("lnnlib", "numpy")}
    )
    random_stream: str = field(default_factory=random_stream)

    @property
    def name(self) -> str:
        """What each chunk's file name begins with."""
        return checksum(json.dumps(self.settings, sort_keys=True).encode())

    @property
    def grid(self) -> Grid:
        return Grid.of(**self.settings)

    def encode(self) -> bytes:
        return json.dumps(asdict(self), indent=2).encode() + b"\n"


def read(folder: Path) -> Manifest:
    path = folder / NAME
    if not path.is_file():
        raise ValueError(f"{folder} holds no sweep: there is no {NAME}")
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] != FORMAT:
            raise ValueError(f"its format is {fields['format']!r}")
        if fields["version"] <= VERSION:
            stored = Manifest(**{"random_stream": STREAM_OF_VERSION_1} | fields)
            if stored.settings["depths"] and stored.grid:
                return stored
    except (ValueError, TypeError, KeyError) as error:
        raise ValueError(f"{path} is damaged, or is not a sweep's settings: {error!r}") from None
    raise ValueError(
        f"{folder} is in format version {fields['version']}, but this lnnlib reads up to "
        f"version {VERSION}; upgrade lnnlib"
    )


def check_resumable(folder: Path, stored: Manifest, grid: Grid) -> None:
    differences = [
        f"{name} {reprlib.repr(value)} instead of {reprlib.repr(grid.settings[name])}"
        for name, value in stored.grid.settings.items()
        if value != grid.settings[name]
    ]
    if differences:
        raise ValueError(
            f"{folder} holds another sweep, with {' and '.join(differences)}; "
            "choose another folder, or give the same settings to resume"
        )
    if stored.random_stream != random_stream():
        raise ValueError(
            f"{folder} was begun with NumPy {stored.made_with['numpy']}, whose random stream "
            f"differs from this NumPy's ({np.__version__}); resume with that version, "
            "or choose another folder"
        )
