"""Explorers: controls in, plain data out. Each module holds one chapter's."""

from lnnlib.explorers import (
    cures,
    experiment,
    gradients,
    neuron,
    own_data,
    plateau,
    structure,
    stuck,
)
from lnnlib.explorers.explorer import EXPLORERS

__all__ = [
    "EXPLORERS",
    "cures",
    "experiment",
    "gradients",
    "neuron",
    "own_data",
    "plateau",
    "structure",
    "stuck",
]
