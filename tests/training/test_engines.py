import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import lnnlib
from lnnlib.models.layers import flatten, layer_sizes
from lnnlib.training import fast, traced
from lnnlib.training.memory import layout
from lnnlib.training.step import OPTIMIZERS

TORCH = {
    "gd": torch.optim.SGD,
    "momentum": lambda parameters, lr: torch.optim.SGD(parameters, lr, momentum=0.9),
    "adam": torch.optim.Adam,
}


def rows(seed, features):
    rng = np.random.default_rng(seed)
    x = rng.normal(0.5, 1, (40, features))
    return x, x @ rng.normal(size=features) + rng.normal(1, 0.5, 40)


@given(
    depth=st.integers(1, 6),
    width=st.integers(1, 4),
    features=st.sampled_from([1, 1, 2, 3, 10]),
    optimizer=st.sampled_from(OPTIMIZERS),
    seed=st.integers(0, 999),
)
def test_the_fast_engine_matches_a_plain_pytorch_loop(depth, width, features, optimizer, seed):
    x, y = rows(seed, features)
    net = lnnlib.LinearNetwork(depth, width, features, seed=seed)
    stepper = TORCH[optimizer](net.parameters(), 1e-3)
    for _ in range(200):
        stepper.zero_grad()
        torch.nn.functional.mse_loss(net(x)[:, 0], torch.tensor(y)).backward()
        stepper.step()
    run = lnnlib.train(x, y, depth, width, 200, optimizer=optimizer, seed=seed)
    np.testing.assert_allclose(flatten(run.layers), flatten(net.layers), rtol=0, atol=1e-9)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_both_engines_record_the_same_history_for_uneven_layers(optimizer):
    rng = np.random.default_rng(0)
    init = [
        (rng.normal(size=shape), rng.normal(size=shape[0])) for shape in [(3, 2), (2, 3), (1, 2)]
    ]
    options = {"steps": 50, "init": init, "test": rows(1, 2), "record": 1, "record_layers": True}
    ours, theirs = (
        lnnlib.train(*rows(0, 2), optimizer=optimizer, engine=engine, **options).history
        for engine in ("fast", "torch")
    )
    for name in "train_mse", "test_mse", "deviation", "slope", "intercept":
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-10)
    np.testing.assert_allclose(flatten(ours.layers), flatten(theirs.layers), atol=1e-10)


def test_minibatches_differ_from_a_full_batch_unless_they_hold_every_row():
    full, whole, small = (
        lnnlib.train(*rows(0, 1), steps=30, lr=0.01, engine="torch", batch_size=size).slope
        for size in (None, 40, 4)
    )
    assert whole == pytest.approx(full, abs=1e-12)
    assert 1e-6 < abs(small - full) < 0.2


def test_slices_and_lanes_do_not_change_a_bit(monkeypatch):
    def run():
        result = lnnlib.run_experiment(3, 0.3, 5, 100, width=2, optimizer="adam", record=7)
        return result.history.test_mse

    expected = run()
    monkeypatch.setattr(fast, "WORK_PER_SLICE", 1)
    monkeypatch.setattr(fast, "LARGE_NETWORK", 1)
    assert np.array_equal(run(), expected)


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
@pytest.mark.parametrize("optimizer", range(3))
@pytest.mark.parametrize(
    "sizes", [layer_sizes(1, 5, 1), layer_sizes(2, 3, 3), layer_sizes(9, 5, 4)]
)
def test_the_traced_step_gives_the_compiled_steps_bits(sizes, optimizer):
    at = layout(sizes, optimizer)
    lanes, advance = fast._kernel(sizes, optimizer, at, runs=2)
    block, history = fast._aligned(at.end, lanes), np.zeros((at.state, 3, 2))
    block[:] = np.random.default_rng(0).uniform(0, 0.2, block.shape)
    block[at.state : at.delta], block[at.h - 1] = 0, 1
    block[at.best - sizes[0] ** 2 : at.best] = np.eye(sizes[0]).reshape(-1, 1)  # a true covariance
    given = json.dumps([traced.javascript(sizes, optimizer), block.ravel().tolist()])
    script = f"""
        const [body, block] = {given}, history = Array({history.size});
        new Function(body)()(block, [0, 7, 300], history, 0.01, 0, 300, 0, {at.state}, 0, 2);
        console.log(JSON.stringify(history));"""
    marks = np.array([0, 7, 300])
    advance(block, np.array(at), np.array(sizes), 0.01, 0, 300, marks, 0, history, 0, 2)
    printed = subprocess.check_output(["node"], input=script, text=True)
    assert json.loads(printed) == history.ravel().tolist()


def in_a_new_process(prelude="", **environment):
    code = f"{prelude}\nimport lnnlib; print(lnnlib.run_experiment(5, 0.3, 9).test_mse.tolist())"
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | environment)
    assert json.loads(printed) == lnnlib.run_experiment(5, 0.3, 9).test_mse.tolist()


def test_compiled_code_is_cached_and_reused(tmp_path):
    def files():
        in_a_new_process(NUMBA_CACHE_DIR=str(tmp_path))
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.nbc")}

    assert files() == files() != {}


def test_it_works_where_no_cache_can_be_written(tmp_path):
    # Permissions do not bind root, so make every folder that Numba would use a file.
    shutil.copytree(lnnlib.__path__[0], tmp_path / "lnnlib", ignore=lambda *_: ["__pycache__"])
    blocked = tmp_path / "lnnlib/training/__pycache__"
    blocked.touch()
    folders = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"], str(blocked))
    in_a_new_process(f"import sys; sys.path.insert(0, {str(tmp_path)!r})", **folders)
    assert not list(tmp_path.rglob("*.nbc"))


@pytest.mark.skipif(
    not np._core._multiarray_umath.__cpu_features__.get("AVX2"), reason="needs AVX2"
)
@pytest.mark.parametrize(("name", "features"), [("haswell", "+avx2"), ("x86-64", "")])
def test_older_processors_get_the_same_bits(tmp_path, name, features):
    in_a_new_process(
        NUMBA_CPU_NAME=name, NUMBA_CPU_FEATURES=features, NUMBA_CACHE_DIR=str(tmp_path)
    )
