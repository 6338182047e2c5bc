"""Linux's limits on a container's processor time, as version 1 or 2 of cgroups states them."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path


@cache
def cpu_quotas(root: Path = Path("/")) -> list[int]:
    """In cores, the limit of each control group that holds this process and has one."""
    quotas = []
    for files in _quota_files(root):
        with suppress(OSError, ValueError):  # no such group here, or its limit is "max"
            allowed, period = map(int, " ".join(file.read_text() for file in files).split())
            if allowed > 0:
                quotas.append(math.ceil(allowed / period))
    return quotas


def _quota_files(root: Path) -> Iterator[list[Path]]:
    membership, groups = root / "proc/self/cgroup", root / "sys/fs/cgroup"
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controllers, name = line.split(":", 2)
        own = Path(name.lstrip("/"))
        for group in (own, *own.parents):
            if not controllers:
                yield [groups / group / "cpu.max"]
            elif "cpu" in controllers.split(","):
                yield [groups / "cpu" / group / f"cpu.cfs_{of}_us" for of in ("quota", "period")]
