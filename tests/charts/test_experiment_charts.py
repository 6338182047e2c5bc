from itertools import pairwise

import numpy as np

import lnnlib
from lnnlib.charts.experiments import error_by_depth
from lnnlib.charts.layout import lay_out


def test_no_line_crosses_a_depth_at_which_every_run_diverged():
    result = lnnlib.run_experiment(noise=0.05, trials=5, steps=200, lr=1)
    lost = np.array(result.depths)[result.diverged.all(axis=(1, 2))]
    kept = np.setdiff1d(result.depths, lost)
    assert any(kept.min() < depth < kept.max() for depth in lost)
    for mark in lay_out(error_by_depth(result))["marks"]:
        strokes = [ends for ends in pairwise(mark["x"]) if None not in ends]
        if mark["kind"] == "line":
            assert not any(left <= depth <= right for left, right in strokes for depth in lost)
