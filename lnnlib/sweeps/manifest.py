"""The JSON file that says which sweep a folder holds, and in which format."""

import json
import reprlib
from importlib.metadata import version
from pathlib import Path

from lnnlib.sweeps.grid import Grid

NAME = "_sweep.json"  # Parquet readers skip names that begin with _ or .
FORMAT, VERSION = "lnnlib sweep", 1


def encode(grid: Grid) -> bytes:
    made_with = {package: version(package) for package in ("lnnlib", "numpy")}
    fields = {"format": FORMAT, "version": VERSION, "made_with": made_with}
    return json.dumps(fields | {"settings": grid.settings}, indent=2).encode() + b"\n"


def read(folder: Path) -> Grid:
    path = folder / NAME
    if not path.is_file():
        raise ValueError(f"{folder} holds no sweep: there is no {NAME}")
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] != FORMAT:
            raise ValueError(f"its format is {fields['format']!r}")
        if fields["version"] <= VERSION:
            return Grid.of(**fields["settings"])
    except (ValueError, TypeError, KeyError) as error:
        raise ValueError(f"{path} is damaged, or is not a sweep's settings: {error!r}") from None
    raise ValueError(
        f"{folder} is in format version {fields['version']}, but this lnnlib reads up to "
        f"version {VERSION}; upgrade lnnlib"
    )


def check_same(folder: Path, grid: Grid) -> None:
    differences = [
        f"{name} {reprlib.repr(stored)} instead of {reprlib.repr(grid.settings[name])}"
        for name, stored in read(folder).settings.items()
        if stored != grid.settings[name]
    ]
    if differences:
        raise ValueError(
            f"{folder} holds another sweep, with {' and '.join(differences)}; "
            "choose another folder, or give the same settings to resume"
        )
