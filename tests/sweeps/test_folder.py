import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lnnlib

SMALL = {"depths": [1, 3], "noise": 0.1, "lr": [0.01, 0.1, 5.0], "trials": 2, "steps": 100}
# Sweeps as the releases of each format stored them. Never regenerate these folders.
FORMAT_1, FORMAT_2 = (Path(__file__).with_name(f"format_{version}") for version in (1, 2))
DECAYING = SMALL | {"lr": [0.1, 5.0], "weight_decay": [0.0, 0.1], "steps": 2_000}


def contents(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


def assert_same(left, right):
    pd.testing.assert_frame_equal(left, right, check_exact=True)


def assert_refused_untouched(folder, message, **changes):
    before = contents(folder)
    with pytest.raises(ValueError, match=message):
        lnnlib.sweep(**SMALL | changes, out=folder)
    assert contents(folder) == before


@pytest.fixture
def stored(tmp_path):
    return lnnlib.sweep(**SMALL, out=tmp_path)


def test_a_folder_reads_back_with_lnnlib_or_pandas_alone(tmp_path, stored):
    assert_same(stored, lnnlib.sweep(**SMALL))
    assert_same(lnnlib.read_sweep(tmp_path), stored)
    plain = pd.read_parquet(tmp_path).sort_values(["depth", "lr", "trial"], ignore_index=True)
    assert plain.to_dict("list") == stored.to_dict("list")


@pytest.mark.parametrize(
    ("folder", "settings", "ends"),
    [(FORMAT_1, SMALL, {"diverged": 4}), (FORMAT_2, DECAYING, {"diverged": 8, "stuck": 4})],
    ids=["1", "2"],
)
def test_a_released_format_opens_and_resumes(tmp_path, folder, settings, ends):
    table = lnnlib.read_sweep(folder)
    pd.testing.assert_frame_equal(table, lnnlib.sweep(**settings), rtol=1e-9)
    assert ends.items() <= table.status.value_counts().to_dict().items()
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    max(tmp_path.glob("*.parquet")).unlink()
    pd.testing.assert_frame_equal(lnnlib.sweep(**settings, out=tmp_path), table, rtol=1e-9)


def test_a_missing_chunk_is_reported_and_is_all_that_is_redone(tmp_path, stored):
    lost = min(tmp_path.glob("*.parquet"))
    lost.unlink()
    with pytest.raises(ValueError, match="lacks 1 of its 3 chunks"):
        lnnlib.read_sweep(tmp_path)
    rest = stored[stored.lr != 0.01].reset_index(drop=True)
    assert_same(lnnlib.read_sweep(tmp_path, partial=True), rest)
    kept = {path: path.stat().st_ino for path in tmp_path.glob("*.parquet")}
    assert_same(lnnlib.sweep(**SMALL, out=tmp_path), stored)
    assert kept == {path: path.stat().st_ino for path in kept}


@pytest.mark.parametrize("damage", ["empty", "cut short", "one bit", "another chunk"])
def test_a_damaged_chunk_is_never_read(tmp_path, stored, caplog, damage):
    first, second, _ = sorted(tmp_path.glob("*.parquet"))
    good = first.read_bytes()
    at = good.index(stored.test_mse[0].tobytes())
    damaged = {
        "empty": b"",
        "cut short": good[:-100],
        "one bit": good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :],
        "another chunk": second.read_bytes(),
    }
    first.write_bytes(damaged[damage])
    with pytest.raises(ValueError, match="lacks 1 of"):
        lnnlib.read_sweep(tmp_path)
    assert f"{first} is damaged" in caplog.text
    assert_same(lnnlib.sweep(**SMALL, out=tmp_path), stored)
    assert first.read_bytes() == good


@pytest.mark.parametrize("change", [{"seed": 1}, {"trials": 3}, {"depths": [3, 1]}, {"steps": 9}])
def test_another_sweep_is_refused(tmp_path, stored, change):
    assert_refused_untouched(tmp_path, f"holds another sweep, with {next(iter(change))}", **change)


def test_other_files_are_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert_refused_untouched(tmp_path, "holds other files, such as notes.txt")
    with pytest.raises(ValueError, match="is a file"):
        lnnlib.sweep(**SMALL, out=tmp_path / "notes.txt")
    with pytest.raises(ValueError, match="holds no sweep"):
        lnnlib.read_sweep(tmp_path)


def test_chunks_of_other_settings_are_never_mixed_in(tmp_path, stored):
    manifest = tmp_path / "_sweep.json"
    manifest.write_text(manifest.read_text().replace('"seed": 0', '"seed": 1'))
    assert_refused_untouched(tmp_path, "holds other files", seed=1)
    assert lnnlib.read_sweep(tmp_path, partial=True).empty
    manifest.unlink()
    assert_refused_untouched(tmp_path, "holds other files")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps({"format": "lnnlib sweep", "version": 3}), "version 3.*upgrade lnnlib"),
        (json.dumps({"format": "lnnlib sweep", "version": 1, "settings": {}}), "is damaged"),
        ('{"format": "lnnl', "is damaged"),
        ("[]", "is damaged"),
    ],
)
def test_a_newer_or_broken_manifest_is_refused(tmp_path, text, message):
    (tmp_path / "_sweep.json").write_text(text)
    assert_refused_untouched(tmp_path, message)
    with pytest.raises(ValueError, match=message):
        lnnlib.read_sweep(tmp_path)


def test_a_new_option_gets_a_column_only_when_it_is_used(tmp_path, stored):
    table = lnnlib.sweep(**SMALL, weight_decay=[0, 0.1], bias=[True, False], out=tmp_path / "more")
    assert set(table) - set(stored) == {"weight_decay", "bias"}
    plain = table.query("weight_decay == 0 and bias").drop(columns=["weight_decay", "bias"])
    assert_same(plain.reset_index(drop=True), stored)
    assert_same(lnnlib.read_sweep(tmp_path / "more"), table)


@pytest.mark.parametrize("version", [1, 2])
def test_a_resume_under_another_random_stream_is_refused(tmp_path, monkeypatch, version):
    if version == 1:
        shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    table = lnnlib.sweep(**SMALL, out=tmp_path)
    monkeypatch.setattr(
        np.random, "default_rng", lambda s: np.random.Generator(np.random.PCG64DXSM(s))
    )
    assert_refused_untouched(tmp_path, "was begun with NumPy .* whose random stream differs")
    assert_same(lnnlib.read_sweep(tmp_path), table)
