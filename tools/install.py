"""Make a virtual environment with the pinned packages. Any Python 3.7 or later can start this."""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

from tools import ROOT

OLDEST, NEWEST = (3, 11), (3, 14)  # The Pythons for which every pin has a wheel.
CPU_INDEX = "https://download.pytorch.org/whl/cpu"
PATIENCE_SECONDS = 10
REQUIREMENTS = ROOT / "requirements.txt"


def check_python(version: tuple[int, ...]) -> None:
    if not OLDEST <= version[:2] <= NEWEST:
        this, oldest, newest = (".".join(map(str, v[:2])) for v in (version, OLDEST, NEWEST))
        sys.exit(
            f"The pinned packages need Python {oldest} to {newest}, and this is {this}. "
            f"Name another, as in: make book PYTHON=python{oldest}"
        )


def environment(folder: Path) -> Path:
    """The Python of the virtual environment in `folder`, which is made if it has no pip."""
    scripts = folder.absolute() / ("Scripts" if os.name == "nt" else "bin")
    if not any(scripts.glob("pip*")):
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    return scripts / "python"


def pip_install(python: Path, *words: str | Path) -> list[str | Path]:
    return [python, "-m", "pip", "install", "--disable-pip-version-check", *words]


def install_cpu_torch(python: Path, requirements: Path, index: str = CPU_INDEX) -> bool:
    """On Linux, plain `torch` comes with 2.7 GB of CUDA. The CPU build satisfies the same pin."""
    (pin,) = re.findall(r"^torch==\S+", requirements.read_text("utf-8"), re.MULTILINE)
    command = pip_install(python, "--no-deps", f"{pin}+cpu")
    # First wherever pip looks anyway. Many networks block the other index, so it gets one try.
    sources = [[], ["--index-url", index, "--retries=0", f"--timeout={PATIENCE_SECONDS}"]]
    return any(subprocess.run(command + s, capture_output=True).returncode == 0 for s in sources)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    check_python(sys.version_info[:2])
    python = environment(folder)
    if sys.platform == "linux":
        print("Installing PyTorch's CPU build, which is about 200 MB.", flush=True)
        if not install_cpu_torch(python, REQUIREMENTS):
            print("It cannot be had here, so pip will take the larger default.", flush=True)
    sys.exit(subprocess.run(pip_install(python, "-r", REQUIREMENTS), cwd=ROOT).returncode)


if __name__ == "__main__":
    main()
