"""The wheels that Python in the page unpacks."""

import subprocess
import sys
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import mkdtemp
from zipfile import ZIP_DEFLATED, ZipFile

from hatchling.builders.wheel import WheelBuilder

from tools import ROOT

CACHE = ROOT / ".wheel_cache"
# These three go with the version of Pyodide in package.json.
PYTHON, PLATFORM, NUMPY = "3.14", "pyemscripten_2026_0_wasm32", "2.6.0"


def numpy() -> Path:
    return _download("numpy", NUMPY, PLATFORM)


def precompiled() -> tuple[Path, Path]:
    """Pyodide's standard library and NumPy, with bytecode. Needs the npm packages."""
    script = Path(__file__).with_name("precompile.mjs")
    inputs = script.read_bytes() + (ROOT / "package.json").read_bytes() + NUMPY.encode()
    folder = CACHE / sha256(inputs).hexdigest()[:12]
    if not folder.exists():
        wheel, draft = numpy(), Path(mkdtemp(dir=CACHE))
        subprocess.run(["node", script, wheel, draft], check=True)
        draft.rename(folder)
    return folder / "python_stdlib.zip", folder / "numpy.zip"


def table_readers() -> list[Path]:
    """The versions that the build itself has, so that a page reads a file as the library does."""
    platforms = {"python-calamine": PLATFORM, "charset-normalizer": "any"}
    return [_download(name, version(name), platform) for name, platform in platforms.items()]


def build_library(folder: Path) -> Path:
    return Path(next(WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])))


def build_page_code(folder: Path) -> Path:
    with ZipFile(target := folder / "page.zip", "w", ZIP_DEFLATED) as archive:
        for file in ROOT / "tools/__init__.py", *sorted(ROOT.glob("tools/page/*.py")):
            archive.write(file, file.relative_to(ROOT))
    return target


def _download(name: str, release: str, platform: str) -> Path:
    pattern = f"{name.replace('-', '_')}-{release}-*{platform}.whl"
    if not any(CACHE.glob(pattern)):
        pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        target = ["--only-binary=:all:", f"--platform={platform}", f"--python-version={PYTHON}"]
        wanted = ["--no-deps", f"--dest={CACHE}", f"{name}=={release}"]
        subprocess.run([*pip, "download", *target, *wanted], check=True)
    return next(CACHE.glob(pattern))
