"""The wheels that Python in the page unpacks."""

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from tools import ROOT

CACHE = ROOT / ".wheel_cache"
# These three go with the version of Pyodide in package.json.
PYTHON, PLATFORM, NUMPY = "3.14", "pyemscripten_2026_0_wasm32", "2.6.0"


def numpy() -> Path:
    return _download("numpy", NUMPY, PLATFORM)


def table_readers() -> list[Path]:
    """The versions that the build itself has, so that a page reads a file as the library does."""
    platforms = {"python-calamine": PLATFORM, "charset-normalizer": "any"}
    return [_download(name, version(name), platform) for name, platform in platforms.items()]


def build_library(folder: Path) -> Path:
    return Path(next(WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])))


def _download(name: str, release: str, platform: str) -> Path:
    pattern = f"{name.replace('-', '_')}-{release}-*{platform}.whl"
    if not any(CACHE.glob(pattern)):
        pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        target = ["--only-binary=:all:", f"--platform={platform}", f"--python-version={PYTHON}"]
        wanted = ["--no-deps", f"--dest={CACHE}", f"{name}=={release}"]
        subprocess.run([*pip, "download", *target, *wanted], check=True)
    return next(CACHE.glob(pattern))
