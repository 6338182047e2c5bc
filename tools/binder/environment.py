"""What repo2docker installs, in a virtual environment, since the tests have no Docker."""

import re
import shutil
import subprocess
import sys
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from tools import ROOT
from tools.install import environment, install_cpu_torch, pip_install

CACHE = ROOT / ".binder_cache"
PYTHON = (ROOT / "binder/runtime.txt").read_text("utf-8").strip().removeprefix("python-")
LOCK = files("repo2docker") / f"buildpacks/conda/environment.py-{PYTHON}-linux-64.lock"
PYTHON_PACKAGE = re.compile(r"/([\w.-]+)-(\d[^-/]*)-py[^-/]*$", re.MULTILINE)
IN_THE_IMAGE = ["ipywidgets", "jupyterlab"]
OLD_KERNEL = CACHE / "the image's ipykernel"


def locked() -> dict[str, str]:
    """The versions of the Python packages in Binder's image."""
    return dict(PYTHON_PACKAGE.findall(LOCK.read_text("utf-8")))


def installed() -> Path:
    """The Python that has the image's packages, and then binder/requirements.txt. It is kept."""
    wanted = (ROOT / "binder/requirements.txt").read_text("utf-8")
    stamp = CACHE / sha256(f"{wanted}{locked()}{sys.version}{CACHE}".encode()).hexdigest()
    if not stamp.exists():
        shutil.rmtree(CACHE, ignore_errors=True)
        _install(environment(CACHE), wanted)
        stamp.touch()
    return environment(CACHE)


def _install(python: Path, wanted: str) -> None:
    image, pins = CACHE / "image.txt", CACHE / "pins.txt"
    image.write_text("\n".join(map("==".join, locked().items())))
    # PyTorch's index is asked for torch alone, and only if need be: it may be out of reach.
    pins.write_text(re.sub(r"--extra-index-url .*", "", wanted))

    def install(*words: str | Path) -> None:
        subprocess.run(pip_install(python, "--quiet", "--no-compile", *words), check=True)

    install("-c", image, *IN_THE_IMAGE)
    install(
        "-c", image, "--no-deps", "--target", OLD_KERNEL, "ipykernel", "jupyter-client", "tornado"
    )
    install_cpu_torch(python, pins)
    install("-r", pins)
