"""Where runs end, and how."""

from collections.abc import Sequence

import numpy as np

from lnnlib.charts.chart import Axis, Chart, Mark, dots, line
from lnnlib.charts.colours import BLUE, GREEN, GREY, ORANGE, RED
from lnnlib.results.experiment import Experiment

COLOURS = {"converged": GREEN, "unfinished": BLUE, "oscillating": ORANGE, "stuck": RED}


def ends(result: Experiment, marks: Sequence[Mark] = ()) -> Chart:
    """Each run's last D against its best slope, at the last depth and the first noise level.

    A flat line misses the whole slope, so it lies on the diagonal.
    """
    best = result.design.problem(result.design.trials).goal.slope
    slopes = abs(best).sum(axis=(1, 2))[:: len(result.noise)]
    deviation, status = result.deviation[-1, 0], result.status[-1, 0]
    most = float(np.ceil(slopes.max()))
    runs = [
        dots(slopes[status == name], deviation[status == name], name, colour, size=2.8, opacity=0.8)
        for name, colour in COLOURS.items()
        if name in status
    ]
    lost = (status == "diverged").sum()
    return Chart(
        Axis("size of the best slope |a*|", (0, most)),
        Axis(f"deviation D at the end, depth {result.depths[-1]}", (-0.05 * most, most)),
        [line([0, most], [0, most], "a flat line", GREY, size=1), *marks, *runs],
        "A dot for each run: on the floor at the best line, and on the diagonal if it is flat.",
        f"Not drawn: {lost} of {len(status)} runs, which diverged." if lost else "",
    )
