"""Chapter 8: runs that more steps cannot help."""

from typing import Any

import numpy as np

from lnnlib.charts import (
    GREEN,
    GREY,
    RED,
    Axis,
    Chart,
    area,
    depth_colour,
    dots,
    level,
    line,
    spans,
)
from lnnlib.charts.endings import COLOURS, ends
from lnnlib.charts.runs import share_axis
from lnnlib.experiments.design import design
from lnnlib.experiments.experiment import conduct
from lnnlib.experiments.run import train
from lnnlib.explorers.controls import (
    SEED,
    STEP_SIZE,
    Menu,
    Slider,
    depth_slider,
    evenly,
    one_two_five,
)
from lnnlib.explorers.explorer import View, explorer
from lnnlib.jobs import Job
from lnnlib.text.endings import tally
from lnnlib.text.wording import number

STEPS, LAST_STEPS, TRIALS = 100, 20, 100
STEP_SIZES = [0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5]
LABELS = {"lr": STEP_SIZE, "weight_decay": "Weight decay λ"}


def _largest_step(slope: Any, depth: int) -> Any:
    """Above this no minimum is stable, if x has variance 1."""
    return 1 / (depth * slope ** (2 - 2 / depth))


@explorer(
    "step-size",
    "Step size against slope",
    slope=Slider("Best slope a*", evenly(0.5, 3, 0.1), 1.2),
    lr=Slider(LABELS["lr"], STEP_SIZES, 0.1),
    depth=depth_slider(5),
    python=f"""
    import lnnlib

    a, depth = $slope, $depth
    start = dict(init="identity", init_scale=0.9, bias=False)
    run = lnnlib.train([-1, 1], [-a, a], depth=depth, steps={STEPS}, lr=$lr, record=1, **start)
    last = run.history.slope[-{LAST_STEPS}:]
    print("in the last", len(last), "steps, from", last.min(), "to", last.max())
    print("the largest stable step", 1 / (depth * a ** (2 - 2 / depth)))
    """,
)
def step_size(slope: float, lr: float, depth: int) -> View:
    start = [([[0.9]], [0])] * depth
    run = train([-1, 1], [-slope, slope], steps=STEPS, lr=lr, init=start, bias=False, record=1)
    path, colour = run.history.slope[:, 0], depth_colour(depth)

    slopes = np.linspace(0.4, 3.1, 55)
    limits = _largest_step(slopes, depth)
    marks = [
        area(slopes, limits, np.maximum(limits, 2), "no minimum is stable", RED),
        line(slopes, limits, "", RED, size=1.5),
        dots(slope, lr, "this run", colour, size=5.5),
    ]
    alt = "The plane of best slope and step size, shaded where no minimum is stable."
    axes = Axis("best slope a*", (0.4, 3.1)), Axis("step size α", (0.008, 2), log=True)
    plane = Chart(*axes, marks, alt, picks=("slope", "lr"))

    marks = [level(slope, "best slope", GREEN), line(run.history.steps, path, "", colour, size=1.2)]
    alt, note = "The network's slope at each step, and the best slope.", ""
    low, high = path[-LAST_STEPS:].min(), path[-LAST_STEPS:].max()
    if run.status == "diverged":
        outcome = note = "The run diverged."
    elif max(high - slope, slope - low) < 0.005:
        outcome = f"The run has settled at {slope:g}."
    else:
        outcome = (
            f"In its last {LAST_STEPS} steps, the run's slope is between {number(low)} "
            f"and {number(high)}."
        )
    swings = Chart(Axis("step", (0, STEPS)), Axis("slope m", (-0.2, 4)), marks, alt, note)
    limit = number(_largest_step(slope, depth))
    return View([plane, swings], f"At this slope no minimum is stable above α = {limit}. {outcome}")


@explorer(
    "endings",
    "Where runs end",
    depth=Slider("Depth (layers)", [1, 2, 3, 5, 10, 15, 20, 30, 40, 50], 20),
    dtype=Menu("Numbers", ["float64", "float32"]),
    steps=Slider("Steps", one_two_five(1_000, 10**6), 20_000, mark=10_000),
    lr=Slider(LABELS["lr"], one_two_five(1e-3, 0.2), 1e-3),
    decay=Slider(LABELS["weight_decay"], [0.0, *one_two_five(1e-3, 0.1)], 0.0),
    seed=SEED,
    python=f"""
    import lnnlib

    result = lnnlib.run_experiment(
        depths=$depth, noise=0.05, trials={TRIALS}, steps=$steps, lr=$lr,
        dtype=$dtype, weight_decay=$decay, seed=$seed, record=[],
    )
    for status in "converged", "unfinished", "oscillating", "stuck", "diverged":
        print(status, (result.status == status).sum())
    """,
)
def endings(depth: int, dtype: str, steps: int, lr: float, decay: float, seed: int) -> Job[View]:
    plan = design(depth, 0.05, TRIALS, steps, lr, seed, dtype=dtype, weight_decay=decay)
    result = yield from conduct(plan, record=[])
    counts = {name: (result.status == name).sum() for name in [*COLOURS, "diverged"]}
    bars = [
        spans(place, 0, count / TRIALS, "", COLOURS.get(name, GREY), size=30)
        for place, (name, count) in enumerate(counts.items())
    ]
    names = Axis("status", (-0.6, len(counts) - 0.4), ticks=dict(enumerate(counts)))
    shares = Chart(names, share_axis("share of runs"), bars, "A bar for each way that runs end.")
    found = ", ".join(f"{count} {name}" for name, count in counts.items() if count)
    reading = f"Of {TRIALS} runs of depth {depth}, after {steps:,} steps: {found}."
    return View([shares, ends(result)], reading, tally(result, plan.recipe, LABELS))
