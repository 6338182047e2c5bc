"""Linear neural networks, and the line they are equal to.

Importing this package loads NumPy alone. LLVM, PyTorch and matplotlib load when first used.
"""

from functools import partial
from importlib import import_module
from typing import Any

from lnnlib.data.dataset import Dataset, split
from lnnlib.data.generator import synthetic
from lnnlib.data.published import auto_mpg, paper_table
from lnnlib.experiments.comparison import compare
from lnnlib.experiments.experiment import run_experiment
from lnnlib.experiments.run import train
from lnnlib.models.blueprint import start
from lnnlib.models.layers import collapse
from lnnlib.models.line import Line
from lnnlib.models.node import node
from lnnlib.models.regression import least_squares
from lnnlib.results.comparison import Comparison
from lnnlib.results.experiment import Experiment
from lnnlib.results.run import Run
from lnnlib.results.showable import Showable
from lnnlib.training.problem import largest_stable_step

__all__ = [
    "Comparison",
    "Dataset",
    "Experiment",
    "Line",
    "Run",
    "auto_mpg",
    "collapse",
    "compare",
    "largest_stable_step",
    "least_squares",
    "node",
    "paper_table",
    "run_experiment",
    "split",
    "start",
    "synthetic",
    "train",
]

_LOADED_ON_USE = {
    "LinearNetwork": "lnnlib.models.network",
    "read_sweep": "lnnlib.sweeps.sweep",
    "sweep": "lnnlib.sweeps.sweep",
    "explore": "lnnlib.display.notebook",
    "show": "lnnlib.display.notebook",
    "table": "lnnlib.display.notebook",
}
Showable.display = partial(import_module, "lnnlib.display.results")


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module 'lnnlib' has no attribute {name!r}")
    return getattr(import_module(_LOADED_ON_USE[name]), name)
