"""Second derivatives of the loss, read off the one gradient."""

import numpy as np

from lnnlib.checks import Array
from lnnlib.jobs import one_blas_thread
from lnnlib.models.architecture import Architecture
from lnnlib.models.layers import chain
from lnnlib.training.gradient import Moments, gradient

NUDGE = 1e-40
MOST_DIRECTIONS, NUMBERS_AT_ONCE = 60, 2**21


def flat_gradient(shape: Architecture, flat: Array, moments: Moments) -> Array:
    """The gradient at each of a stack of flat parameters."""
    parts = gradient(chain(shape.unflatten(flat)), moments)
    return shape.flatten([(dw, db[..., 0]) for _, dw, db in parts])


def hessian_times(shape: Architecture, flat: Array, moments: Moments, direction: Array) -> Array:
    """A tiny imaginary nudge differentiates a polynomial with no cancellation."""
    return flat_gradient(shape, flat + 1j * NUDGE * direction, moments).imag / NUDGE


@one_blas_thread()
def sharpness(shape: Architecture, flats: Array, moments: Moments, weight_decay: float) -> Array:
    """The Hessian's top eigenvalue at each row of `flats`. It is infinite where they overflow."""
    numbers = MOST_DIRECTIONS * shape.count + sum(at.n_out * at.n_in for at in shape.slots)
    parts = np.array_split(flats, min(len(flats), 1 + len(flats) * numbers // NUMBERS_AT_ONCE))
    return np.concatenate([_lanczos(shape, part, moments) for part in parts]) + weight_decay


@np.errstate(all="ignore")
def _lanczos(shape: Architecture, flats: Array, moments: Moments) -> Array:
    """Each new direction is the Hessian times the last. With one a parameter, it is exact."""
    basis = images = np.empty((*flats.shape, 0))
    image = np.broadcast_to(np.random.default_rng(0).normal(size=shape.count), flats.shape)
    finite = np.ones(len(flats), bool)
    for _ in range(min(shape.count, MOST_DIRECTIONS)):
        basis = np.dstack([basis, np.linalg.qr(np.dstack([basis, image]))[0][..., -1]])
        image = hessian_times(shape, flats, moments, basis[..., -1])
        finite &= (abs(image) < 1e150).all(axis=1)
        image = np.where(finite[:, None], image, 0)
        images = np.dstack([images, image])
    return np.where(finite, np.linalg.eigvalsh(basis.mT @ images)[:, -1], np.inf)
