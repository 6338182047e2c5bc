import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

import lnnlib


@given(st.integers(1, 6), st.integers(1, 4), st.integers(1, 4), st.integers(0, 99))
def test_a_network_computes_the_line_that_it_collapses_to(depth, width, features, seed):
    net = lnnlib.LinearNetwork(depth, width, features, seed=seed, init="normal")
    x = np.random.default_rng(seed).normal(size=(5, features))
    np.testing.assert_allclose(net(torch.tensor(x)).detach()[:, 0], net.line().predict(x))


def test_an_unseeded_network_follows_torchs_seed():
    def slope(seed):
        torch.manual_seed(seed)
        return lnnlib.LinearNetwork(3).line().slope

    assert slope(1) == slope(1) != slope(2)


def test_the_default_start_is_distributed_as_pytorchs():
    torch.manual_seed(0)
    theirs = torch.nn.Linear(9, 2000)
    weights, biases = lnnlib.start("default", 2, 2000, features=9)[0]
    assert stats.ks_2samp(weights.ravel(), theirs.weight.detach().ravel()).pvalue > 0.01
    assert stats.ks_2samp(biases, theirs.bias.detach()).pvalue > 0.01


def test_the_other_random_starts_have_their_distributions():
    torch.manual_seed(0)
    theirs = torch.nn.init.xavier_uniform_(torch.empty(300, 9)).ravel()
    xavier, normal = (lnnlib.start(name, 2, 300, features=9)[0] for name in ("xavier", "normal"))
    assert stats.ks_2samp(xavier[0].ravel(), theirs).pvalue > 0.01
    assert not xavier[1].any()
    assert stats.kstest(np.r_[normal[0].ravel(), normal[1]], "norm").pvalue > 0.01


def test_orthogonal_layers_keep_lengths_and_favour_no_sign():
    for weights, _ in lnnlib.start("orthogonal", 3, 4, features=6):
        np.testing.assert_allclose(np.linalg.svdvals(weights), 1)
    signs = [weights.item() for weights, _ in lnnlib.start("orthogonal", 400)]
    assert abs(np.mean(signs)) < 0.2


@pytest.mark.parametrize(("name", "slope"), [("identity", 1), ("zeros", 0)])
def test_the_fixed_starts(name, slope):
    line = lnnlib.collapse(lnnlib.start(name, 4, 3))
    assert (line.slope, line.intercept) == (slope, 0)


@pytest.mark.parametrize(
    ("name", "function"), [("identity", float), ("sigmoid", special.expit), ("tanh", np.tanh)]
)
def test_a_node(name, function):
    outputs = lnnlib.node([[1, 2], [-900, 0]], [3, -1], 0.5, name)
    np.testing.assert_allclose(outputs, [function(1.5), function(-2699.5)])
