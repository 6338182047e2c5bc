"""The packages that package.json pins: installed where there is npm, else on a CDN."""

import json
import shutil
import subprocess

from tools import ROOT

MODULES = ROOT / "node_modules"


def available() -> bool:
    return shutil.which("npm") is not None


def install() -> None:
    """Install the locked packages, unless the pinned versions are there already."""
    if any(_installed_version(name) != version for name, version in _pins().items()):
        options = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]
        # On Windows it is npm.cmd, which only its path will start.
        subprocess.run([shutil.which("npm") or "npm", "ci", *options], cwd=ROOT, check=True)


def cdn_url(package: str) -> str:
    return f"https://cdn.jsdelivr.net/npm/{package}@{_pins()[package]}"


def _pins() -> dict[str, str]:
    manifest = json.loads((ROOT / "package.json").read_text("utf-8"))
    return manifest["dependencies"] | manifest["devDependencies"]


def _installed_version(package: str) -> str | None:
    manifest = MODULES / package / "package.json"
    return json.loads(manifest.read_text("utf-8"))["version"] if manifest.exists() else None
