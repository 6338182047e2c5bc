import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch

import lnnlib

X, Y = [1, 2, 3], [2, 4, 6]
LAYER = ([[1.0]], [0.0])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": [1, np.nan, 3]}, r"x holds NaN at index \[1\]"),
        ({"y": [1, 2, np.inf]}, r"y holds infinity at index \[2\]"),
        ({"x": [1, 2, 1e200]}, "x holds a huge value"),
        ({"x": np.ma.array(X, mask=[0, 1, 0])}, "x has masked values"),
        ({"x": ["a", "b", "c"]}, "x must be a table of real numbers"),
        ({"x": [1j, 2, 3]}, "x must be a table of real numbers"),
        ({"x": [[1], [2, 3], [4]]}, "x must be a table of real numbers"),
        ({"y": [1, 2]}, "x and y must have the same length, not 3 and 2"),
        ({"x": [], "y": []}, "x has no rows"),
        ({"y": np.ones((3, 2, 1))}, r"y must have shape \(n,\) or \(n, outputs\)"),
        ({"depth": 0}, "depth must be at least 1"),
        ({"depth": 2.5}, "depth must be a whole number"),
        ({"depth": 10**9}, "depth must be at most"),
        ({"depth": 5, "width": 10**5}, "the limit is"),
        ({"width": 0}, "width must be at least 1"),
        ({"steps": -1}, "steps must be at least 0"),
        ({"steps": np.inf}, "steps must be a whole number"),
        ({"lr": -0.1}, "lr must not be negative"),
        ({"lr": np.nan}, "lr must be a finite number"),
        ({"seed": -1}, "seed must be at least 0"),
        ({"optimizer": "sgd"}, "optimizer must be one of gd, momentum, adam"),
        ({"init": "he"}, "init must be one of default"),
        ({"engine": "jax"}, "engine must be one of fast, flow, torch"),
        ({"engine": "flow", "batch_size": 2}, "cannot be combined with batch_size=2"),
        ({"engine": "flow", "optimizer": "adam"}, "cannot be combined with optimizer='adam'"),
        ({"engine": "flow", "weight_decay": 0.1}, "cannot be combined with weight_decay"),
        ({"engine": "flow", "dtype": "float32"}, "cannot be combined with dtype"),
        ({"engine": "flow", "steps": 1e41}, "steps must be at most"),
        ({"steps": 1e13}, 'steps, unless engine="flow", must be at most'),
        ({"diagonal": True, "width": 2}, "diagonal=True cannot be combined with width"),
        ({"bias": "no"}, "bias must be True or False"),
        ({"dtype": "float16"}, "dtype must be one of float64, float32"),
        ({"dtype": "float32", "x": [1e20, 0, 1]}, "holds data up to"),
        ({"bias": False, "init": [([[1.0]], [1.0])]}, "init has biases, but bias=False"),
        ({"init": lambda rng, sizes: [LAYER], "depth": 2}, r"give \(1,\).*needs \(1, 1\)"),
        ({"init": 3}, "init must be a list of"),
        ({"init": [([1.0], [0.0])]}, r"init, layer 1: weights must have shape \(out, in\)"),
        ({"init": [([[1.0, 1.0]], [0.0])]}, "take 2 inputs.*but x has 1"),
        ({"init": [LAYER, ([[1.0, 1.0]], [0.0])]}, "layer 2.*the layer before gives 1"),
        ({"init": [([[1.0], [1.0]], [0.0, 0.0])]}, r"give \(2,\).*needs \(1,\)"),
        ({"init": [LAYER], "depth": 2}, "init has 1 layers, but depth is 2"),
        ({"test": (np.ones((2, 2)), [1, 2])}, "test x has 2 features"),
        ({"steps": 10**10, "record": 1}, "the history would take"),
    ],
)
def test_bad_input_names_the_argument_and_the_cause(change, message):
    with pytest.raises(ValueError, match=message):
        lnnlib.train(**{"x": X, "y": Y} | change)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"depths": []}, "depths is empty"),
        ({"depths": [0, 1]}, "depths must be at least 1"),
        ({"depths": [2, 2]}, "depths holds a value twice"),
        ({"noise": [-1]}, "noise must not be negative"),
        ({"trials": 0}, "trials must be at least 1"),
        ({"trials": 10**9}, "the history would take"),
        ({"features": 0}, "features must be at least 1"),
        ({"correlation": 1}, "correlation must be less than 1"),
    ],
)
def test_bad_experiments_are_refused(change, message):
    with pytest.raises(ValueError, match=message):
        lnnlib.run_experiment(**change)


@pytest.mark.parametrize(
    "convert",
    [
        np.array,
        pd.Series,
        pd.DataFrame,
        torch.tensor,
        lambda values: np.array(values, np.uint8)[:, None],
        lambda values: torch.tensor(values, dtype=torch.float32, requires_grad=True),
    ],
)
def test_every_container_gives_the_same_answer_as_floats(convert):
    expected = lnnlib.train(np.array(X, float), np.array(Y, float), depth=2)
    run = lnnlib.train(convert(X), convert(Y), depth=2)
    assert (run.slope, run.intercept) == (expected.slope, expected.intercept)


def test_importing_loads_numpy_alone():
    heavy = {"torch", "llvmlite", "matplotlib", "pandas", "ipywidgets", "tqdm"}
    code = f"import sys, lnnlib, lnnlib.cli; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
