"""Pictures of matrices."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lnnlib.charts.chart import Axis, Chart, tiles
from lnnlib.text.wording import written


def heat_map(
    matrix: Any,
    alt: str,
    labels: tuple[str, str] = ("column", "row"),
    columns: Sequence[str] = (),
    rows: Sequence[str] = (),
    limit: float | None = None,
) -> Chart:
    """A square for each entry, with the first row on top. Colours are full at ±`limit`."""
    matrix = np.atleast_2d(matrix)
    limit = limit or float(f"{abs(matrix[np.isfinite(matrix)]).max(initial=0):.2g}") or 1.0
    down, across = np.indices(matrix.shape) + 1
    height, width = matrix.shape
    x_names, y_names = columns or map(str, across[0]), rows or map(str, down[:, 0])
    x = Axis(labels[0], (0.5, width + 0.5), ticks=dict(enumerate(x_names, 1)))
    y = Axis(labels[1], (height + 0.5, 0.5), ticks=dict(enumerate(y_names, 1)))
    key = f"Red is {written(limit)}, blank is 0 and blue is {written(-limit)}."
    return Chart(x, y, [tiles(across, down, matrix, limit)], alt, key)
