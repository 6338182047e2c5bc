"""Other people's numbers, shipped with the package."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lnnlib.checks import Array

AUTO_MPG = Path(__file__).with_name("auto_mpg.csv")
PAPER_TABLE = Path(__file__).with_name("paper_table1.csv")
PAPER_DEPTHS = tuple(range(1, 11))
PAPER_NOISE = (0.05, 0.15, 0.3, 0.5)


@dataclass(frozen=True, eq=False)
class Cars:
    """One entry a car. Weight is in pounds and mpg is miles per US gallon."""

    mpg: Array
    cylinders: Array
    displacement: Array
    horsepower: Array
    weight: Array
    acceleration: Array


def auto_mpg() -> Cars:
    """The 392 complete rows of Auto MPG (Quinlan 1993, UCI, doi:10.24432/C5859H, CC BY 4.0)."""
    return Cars(*_columns(AUTO_MPG))


def paper_table() -> tuple[Array, Array]:
    """The mean and sd of test MSE as printed in the paper's Table 1, each [depth, noise].

    From Lakkapragada (2023), arXiv:2401.00186, CC BY 4.0.
    """
    _, _, mean, sd = _columns(PAPER_TABLE).reshape(4, len(PAPER_DEPTHS), len(PAPER_NOISE))
    return mean, sd


def _columns(path: Path) -> Array:
    return np.loadtxt(path, delimiter=",", skiprows=1).T.copy()
