"""Where training starts. A start depends on the seed, the trial and the network's shape alone."""

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.models.layers import Layers, Sizes, count_parameters, layer_sizes, unflatten

STARTS = ("default", "normal", "xavier", "orthogonal", "identity", "zeros")


def start(
    init: str = "default",
    depth: int = 1,
    width: int = 1,
    *,
    features: int = 1,
    seed: int = 0,
    trial: int = 0,
) -> Layers:
    """The layers that `train` and `run_experiment` start from.

    ============  ==========================================================
    default       PyTorch's: weights and biases uniform on ±1/√in
    normal        weights and biases standard normal
    xavier        weights uniform on ±√(6/(in + out)), biases 0
    orthogonal    random weights with orthonormal rows or columns, biases 0
    identity      ones on the diagonal of each weight matrix, 0 elsewhere
    zeros         every number 0
    ============  ==========================================================
    """
    sizes, trial = layer_sizes(features, depth, width), checks.whole("trial", trial, 0)
    init, seed = checks.one_of("init", init, STARTS), checks.whole("seed", seed, 0)
    return unflatten(draw_starts(init, sizes, seed, range(trial, trial + 1))[0], sizes)


def draw_starts(init: str, sizes: Sizes, seed: int, trials: range) -> Array:
    """One flat start for each trial."""
    draw = _normals if init in ("normal", "orthogonal") else _uniforms
    flat = draw(sizes, seed, trials)
    for weights, biases in unflatten(flat, sizes):
        n_out, n_in = weights.shape[1:]
        match init:
            case "default":
                weights /= np.sqrt(n_in)
                biases /= np.sqrt(n_in)
            case "xavier":
                weights[:], biases[:] = weights * np.sqrt(6 / (n_in + n_out)), 0
            case "orthogonal":
                weights[:], biases[:] = _orthonormal(weights), 0
            case "identity":
                weights[:], biases[:] = np.eye(n_out, n_in), 0
            case "zeros":
                weights[:], biases[:] = 0, 0
    return flat


def _uniforms(sizes: Sizes, seed: int, trials: range) -> Array:
    # A uniform takes exactly one draw, so one stream can skip straight to any trial.
    count = count_parameters(sizes)
    stream = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(1, *sizes)))
    stream.advance(trials.start * count)
    return 2 * np.random.Generator(stream).random((len(trials), count)) - 1


def _normals(sizes: Sizes, seed: int, trials: range) -> Array:
    count = count_parameters(sizes)
    seeds = (np.random.SeedSequence(seed, spawn_key=(2, trial, *sizes)) for trial in trials)
    return np.array([np.random.default_rng(one).standard_normal(count) for one in seeds])


def _orthonormal(gaussian: Array) -> Array:
    if gaussian.shape[-2] < gaussian.shape[-1]:
        return _orthonormal(gaussian.mT).mT
    q, r = np.linalg.qr(gaussian)
    # Without these signs QR would favour some directions.
    return q * np.sign(np.diagonal(r, axis1=-2, axis2=-1))[..., None, :]
