"""The table's rows, and the machine they were measured on."""

import platform
import re
import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path

from lnnlib.jobs import cores

PACKAGES = ("jax", "llvmlite", "numpy", "pandas", "torch")
HEADER = "| Work | lnnlib | Peer | Ratio |\n|---|--:|---|--:|"


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    peer: str = ""
    ratio: str = ""

    def __str__(self) -> str:
        return f"| {' | '.join([self.work, self.ours, self.peer, self.ratio])} |"


def versus(work: str, ours: float, peer: str, theirs: float) -> Row:
    """Two times in seconds. The ratio says how many times faster we are."""
    return Row(work, duration(ours), f"{peer}: {duration(theirs)}", f"{figure(theirs / ours)}×")


def measured(work: str, value: float, unit: str = "s") -> Row:
    return Row(work, f"{figure(value)} {unit}")


def figure(value: float) -> str:
    """Three significant digits."""
    return f"{float(f'{value:.3g}'):,.10g}"


def duration(seconds: float) -> str:
    return f"{figure(seconds * 1000)} ms" if seconds < 1 else f"{figure(seconds)} s"


def machine() -> str:
    versions = {one.name: one.version for one in distributions() if one.name in PACKAGES}
    packages = ", ".join(f"{name} {version}" for name, version in sorted(versions.items()))
    return f"{_processor()}, {cores()} cores; Python {platform.python_version()}, {packages}."


def _processor() -> str:
    if sys.platform == "darwin":
        command = ["sysctl", "-n", "machdep.cpu.brand_string"]
        return subprocess.check_output(command, text=True).strip()
    about = Path("/proc/cpuinfo").read_text()
    name = re.search(r"model name\s*: (.*)", about)
    vectors = "AVX-512" if "avx512f" in about else "AVX2" if "avx2" in about else platform.machine()
    return f"{name[1] if name else 'Unknown processor'} ({vectors})"
