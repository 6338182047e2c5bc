import sys

import pytest

from lnnlib import jobs
from lnnlib.quota import cpu_quotas


def version_1(quota):
    return {"cpu/cpu.cfs_quota_us": quota, "cpu/cpu.cfs_period_us": "100000"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has control groups")
@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/", {"cpu.max": "100000 100000"}, 1),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "9000000 100000"}, 64),
        ("0::/pod/box", {"pod/cpu.max": "200000 100000", "pod/box/cpu.max": "max 100000"}, 2),
        # A container sees the host's name for its group, but that group as the root.
        ("5:memory:/docker/a\n3:cpu,cpuacct:/docker/a", version_1("200000"), 2),
        ("3:cpu:/", version_1("-1"), 64),
        (None, {}, 64),
    ],
)
def test_a_quota_limits_the_cores_that_are_seen(tmp_path, monkeypatch, membership, files, cores):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | ({"proc/self/cgroup": membership} if membership else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(64)))
    monkeypatch.setattr(jobs, "cpu_quotas", lambda: cpu_quotas(tmp_path))
    assert jobs.cores() == cores
