"""Chapter 9: a small start learns the strongest parts of the answer first."""

from functools import lru_cache
from typing import Any

import numpy as np

from lnnlib.charts import Axis, Chart, depth_colour, upright
from lnnlib.charts.structure import memberships, mode_curves, slopes_found
from lnnlib.checks import Array
from lnnlib.data.structured import hierarchy, sparse
from lnnlib.experiments.run import train
from lnnlib.explorers.controls import SEED, Slider, depth_slider, one_two_five, powers_of_ten
from lnnlib.explorers.explorer import View, explorer
from lnnlib.models.regression import least_squares
from lnnlib.text.wording import number

STEPS, EVERY, SPARSE_STEPS = 600, 10, 1_200


@lru_cache(maxsize=32)  # moving through time then needs no training
def _learning(depth: int, start: float, seed: int) -> tuple[Array, Array, Array]:
    options: Any = {"init": "orthogonal", "init_scale": start ** (1 / depth), "bias": False}
    path = train(*hierarchy(), depth, 16, STEPS, 1.0, seed=seed, record=EVERY, **options).history
    return path.steps, path.slope, path.singular_values


@explorer(
    "modes",
    "The modes of a hierarchy",
    depth=depth_slider(2, 1, 2),
    start=Slider("Starting strength", powers_of_ten(1e-6, 0.1), 1e-4),
    seed=SEED,
    step=Slider("Step", range(0, STEPS + 1, EVERY), 150, plays=True),
    python=f"""
    import numpy as np

    import lnnlib
    from lnnlib.data.structured import hierarchy

    x, y = hierarchy()
    depth, start, best = $depth, $start, np.linalg.svdvals(y)
    path = lnnlib.train(
        x, y, depth=depth, width=16, steps={STEPS}, lr=1, seed=$seed, record={EVERY},
        init="orthogonal", init_scale=start ** (1 / depth), bias=False,
    ).history
    halfway = path.singular_values > best / 2
    print(halfway[$step // {EVERY}].sum(), "of", len(best), "are past halfway")
    print("they get there by steps", path.steps[halfway.argmax(axis=0)])
    """,
)
def modes(depth: int, start: float, seed: int, step: int) -> View:
    both = {layers: _learning(layers, start, seed) for layers in (1, 2)}  # so a switch is instant
    (steps, slopes, strengths), now = both[depth], step // EVERY
    halfway = strengths > np.linalg.svdvals(hierarchy()[1]) / 2
    first, *_, last = steps[halfway.argmax(axis=0)]
    marks = [upright(step, "now"), *mode_curves(steps, strengths)]
    alt = "The strength of each of the eight modes against the step."
    curves = Chart(Axis("step", (0, STEPS)), Axis("strength of each mode", (-0.1, 4.1)), marks, alt)
    reading = (
        f"At step {step}, {halfway[now].sum()} of the 8 modes are past halfway. The strongest gets "
        f"there by step {first}, and the weakest by step {last}."
    )
    return View([curves, memberships(slopes[now], f"predictions at step {step}")], reading)


@lru_cache(maxsize=32)  # the size of the start does not change it
def _best_slope(rows: int, used: int, seed: int) -> Array:
    return least_squares(*sparse(rows, used, seed)[:2], bias=False).slope


@explorer(
    "sparse",
    "Sparse recovery",
    scale=Slider("Size of the start", one_two_five(1e-3, 1), 0.1),
    rows=Slider("Rows", range(10, 81, 5), 40),
    used=Slider("Features that matter", range(1, 31), 3),
    seed=SEED,
    python=f"""
    import numpy as np

    import lnnlib
    from lnnlib.data.structured import sparse

    x, y, truth = sparse(rows=$rows, used=$used, seed=$seed)
    line = lnnlib.least_squares(x, y, bias=False)
    run = lnnlib.train(
        x, y, depth=2, diagonal=True, bias=False, init_scale=$scale,
        steps={SPARSE_STEPS}, lr=0.05, seed=$seed,
    )
    for model in line, run:
        print("distance", np.linalg.norm(model.slope - truth))
    print(run.status)
    """,
)
def sparse_recovery(scale: float, rows: int, used: int, seed: int) -> View:
    x, y, truth = sparse(rows, used, seed)
    options: Any = {"diagonal": True, "bias": False, "init_scale": scale, "seed": seed}
    run = train(x, y, depth=2, steps=SPARSE_STEPS, lr=0.05, record=[], **options)
    slopes = _best_slope(rows, used, seed), run.slope
    names = "least squares", "the diagonal network"
    charts = [
        slopes_found(slope, truth, name, depth_colour(depth))
        for depth, (slope, name) in enumerate(zip(slopes, names, strict=True), 1)
    ]
    line, network = (number(np.linalg.norm(slope - truth), 2) for slope in slopes)
    reading = f"Least squares ends {line} from the true slopes, and the network {network}."
    if run.status != "converged":
        reading += f" The network does not fit the rows after {SPARSE_STEPS:,} steps."
    return View(charts, reading)
