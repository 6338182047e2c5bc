import errno
import os
import signal

import pandas as pd
import pytest

import lnnlib

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
# The command, but it freezes as it writes its third chunk, however fast the machine is.
FREEZING = """
import os, pathlib, signal, sys
from lnnlib.cli import main

def sync(descriptor, folder=pathlib.Path(sys.argv[-1])):
    if (folder / ".unfinished").exists() and len(list(folder.glob("*.parquet"))) == 2:
        os.kill(os.getpid(), signal.SIGSTOP)

os.fsync = sync
main(sys.argv[1:])
"""


def chunks_in(folder):
    return len(list(folder.glob("*.parquet")))


def assert_resumes(folder, many):
    settings, _, whole = many
    assert 0 < len(lnnlib.read_sweep(folder, partial=True)) < len(whole)
    pd.testing.assert_frame_equal(lnnlib.sweep(**settings, out=folder), whole, check_exact=True)
    pd.testing.assert_frame_equal(lnnlib.read_sweep(folder), whole, check_exact=True)


def test_a_sweep_holds_its_folder_until_it_is_killed(tmp_path, many, launch):
    settings, command, _ = many
    process = launch("-c", FREEZING, *command, "--out", tmp_path)
    assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
    with pytest.raises(ValueError, match="another sweep is running"):
        lnnlib.sweep(**settings, out=tmp_path)
    process.kill()
    process.wait()
    assert (tmp_path / ".unfinished").exists()
    assert_resumes(tmp_path, many)
    assert not (tmp_path / ".unfinished").exists()


def test_ctrl_c_stops_a_chunk_that_would_take_hours(tmp_path, launch, wait_for):
    process = launch(
        "-m", "lnnlib", "sweep", "--steps", "1e12", "--lr", "1e-12", "--out", tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a runner may ignore it
    )  # fmt: skip
    wait_for((tmp_path / "_sweep.json").exists)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=120) == ("", "lnnlib: stopped\n")
    assert process.returncode == 130


def test_a_full_disk_loses_nothing(tmp_path, many, monkeypatch):
    def sync(descriptor):
        if (tmp_path / ".unfinished").exists() and chunks_in(tmp_path) == 5:
            os.ftruncate(descriptor, 100)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", sync)
        with pytest.raises(OSError, match="No space left on device; finished chunks are safe"):
            lnnlib.sweep(**many[0], out=tmp_path)
    assert chunks_in(tmp_path) == 5
    assert not (tmp_path / ".unfinished").exists()
    assert_resumes(tmp_path, many)
