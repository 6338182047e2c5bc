from types import SimpleNamespace

import numpy as np
import pytest
import torch


def rows(seed, features, outputs=1, count=40):
    rng = np.random.default_rng(seed)
    x = rng.normal(0.5, 1, (count, features))
    return x, x @ rng.normal(size=(features, outputs)) + rng.normal(1, 0.5, (count, outputs))


def autograd(layers, x, y, steps, lr, seed=0, optimizer="gd", batch_size=None, **options):
    """A plain PyTorch loop that shares nothing with lnnlib. Returns the layers that it ends at."""
    dtype = getattr(torch, options.get("dtype", "float64"))
    x, y = torch.tensor(x, dtype=dtype), torch.tensor(y, dtype=dtype)
    layers = [
        [torch.tensor(part, dtype=dtype, requires_grad=True) for part in one] for one in layers
    ]
    trained = [part for one in layers for part in one[: 1 + options.get("bias", True)]]
    extra = {"momentum": 0.9} if optimizer == "momentum" else {}
    kind = torch.optim.Adam if optimizer == "adam" else torch.optim.SGD
    stepper = kind(trained, lr, weight_decay=options.get("weight_decay", 0), **extra)
    rng, batches = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(3,))), []
    for _ in range(steps):
        batches = batches or list(torch.tensor(rng.permutation(len(x))).split(batch_size or len(x)))
        z = x[batch := batches.pop(0)]
        for number, (w, b) in enumerate(layers, 1):
            diagonal = options.get("diagonal") and number < len(layers)
            z = (z * w.diagonal() if diagonal else z @ w.T) + b
        stepper.zero_grad()
        torch.nn.functional.mse_loss(z, y[batch]).backward()
        stepper.step()
    return [[part.detach().numpy() for part in one] for one in layers]


def flat(layers):
    return np.concatenate([np.ravel(part) for one in layers for part in one])


@pytest.fixture(scope="session")
def tools():
    return SimpleNamespace(rows=rows, autograd=autograd, flat=flat)
