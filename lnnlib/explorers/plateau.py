"""The landing page and chapter 4: runs that wait on the plateau, and then leave it."""

from functools import lru_cache
from typing import Any

import numpy as np

from lnnlib.analysis.escape import by_ratio, escape_times
from lnnlib.analysis.statistics import share
from lnnlib.analysis.theory import saxe_slope
from lnnlib.charts import BLUE, GREEN, GREY, ORANGE, Axis, Chart, depth_colour, dots, line, upright
from lnnlib.charts.experiments import share_by_steps
from lnnlib.charts.runs import fit_chart, steps_axis, straight
from lnnlib.data.dataset import Dataset
from lnnlib.data.generator import synthetic
from lnnlib.experiments.design import design
from lnnlib.experiments.experiment import conduct
from lnnlib.experiments.run import train
from lnnlib.explorers.controls import SEED, Checks, Slider, depth_slider, evenly, one_two_five
from lnnlib.explorers.explorer import View, explorer
from lnnlib.jobs import Job
from lnnlib.results.run import Run
from lnnlib.text.wording import number, percent

VISIBLE_NOISE = 0.3
PAPER_STEPS, LAST = 10_000, 10**6
TIMES = by_ratio(LAST, per_decade=12).tolist()
TIME = Slider("Step", TIMES, PAPER_STEPS, plays=True, mark=PAPER_STEPS)
STOP = upright(PAPER_STEPS, "the paper stops")


@lru_cache(maxsize=32)  # moving through time then needs no training
def _run(depth: int, seed: int) -> tuple[Dataset, Run]:
    data = synthetic(VISIBLE_NOISE, seed)
    options: Any = {"seed": seed, "record": TIMES, "record_layers": True, "progress": False}
    return data, train(data.x_train, data.y_train, depth, steps=LAST, **options)


def _arrival(run: Run) -> str:
    time = escape_times(run.history)
    if np.isinf(time):
        return f"is still on its way at step {LAST:,}"
    return f"reaches the best line at about step {number(time, 2)}"


@explorer(
    "race", "Race a deep network against a line", depth=depth_slider(10, 2), seed=SEED, step=TIME
)
def race(depth: int, seed: int, step: int) -> View:
    now, lines, curves, errors = TIMES.index(step) + 1, [], [STOP], []
    for layers, name, colour in (1, "linear regression", 1), (depth, f"{depth} layers", depth):
        data, run = _run(layers, seed)
        path, how = run.history, (name, depth_colour(colour))
        lines.append(straight(data.x_train, path.slope[now], path.intercept[now], *how, size=2.5))
        curves += [
            line(path.steps[1:], path.train_mse[1:], *how),
            dots(step, path.train_mse[now], "", how[1], size=5),
        ]
        errors.append(number(path.train_mse[now], 2))
    fit = fit_chart(data.x_train, data.y_train, lines, "Noisy points, and the two models' lines.")
    alt = "Each model's training error against the step, on logarithmic axes."
    reading = (
        f"At step {step:,} linear regression's error is {errors[0]} and the deep network's is "
        f"{errors[1]}. The deep network {_arrival(run)}."
    )
    return View(
        [fit, Chart(steps_axis(LAST), Axis("training error (MSE)", log=True), curves, alt)], reading
    )


@explorer("inside", "Inside one run", depth=depth_slider(10, 2), seed=SEED, step=TIME)
def inside(depth: int, seed: int, step: int) -> View:
    (data, run), now = _run(depth, seed), TIMES.index(step) + 1
    path, best = run.history, _run(1, seed)[1]
    steps, cursor = path.steps[1:], upright(step, "now")
    weights = [
        line(steps, w[1:, 0, 0], f"w{k}", depth_colour(k))
        for k, (w, _) in enumerate(path.layers, 1)
    ]
    alt = "Each layer's weight against the step, on a logarithmic axis of steps."
    left = Chart(steps_axis(LAST), Axis("each layer's weight"), [cursor, *weights], alt)
    marks = [cursor]
    for name, colour, values, goal in (
        ("slope", GREEN, path.slope[1:, 0], best.slope[0]),
        ("intercept", BLUE, path.intercept[1:], best.intercept),
    ):
        marks += [
            line([1, LAST], goal, "", colour, dashed=True, size=1),
            line(steps, values, name, colour),
        ]
    alt = "The network's slope and intercept against the step, with their best values dashed."
    right = Chart(steps_axis(LAST), Axis("the line (dashed: the best one)"), marks, alt)
    reading = (
        f"At step {step:,} the slope is {number(path.slope[now, 0], 2)} "
        f"(best: {best.slope[0]:.2f}) and the intercept is {path.intercept[now]:.2f} "
        f"(the mean of y is {data.y_train.mean():.2f}). This run {_arrival(run)}."
    )
    return View([left, right], reading)


@explorer(
    "share",
    "The share converged, by steps",
    depths=Checks("Depths", range(1, 11), (1, 4, 7, 10)),
    steps=Slider("Steps", one_two_five(1_000, 10**7), 100_000, mark=PAPER_STEPS),
    trials=Slider("Trials", one_two_five(10, 500), 50),
    seed=SEED,
)
def shares(depths: list[int], steps: int, trials: int, seed: int) -> Job[View]:
    if not depths:
        return View([], "Choose at least one depth.")
    result = yield from conduct(
        design(sorted(depths), 0.05, trials, steps, seed=seed), by_ratio(steps)
    )
    reading = (
        f"After {steps:,} steps, {percent(share(result.converged[-1, 0]))} of the "
        f"depth-{max(depths)} runs have converged. Brackets and bands are 95% intervals."
    )
    return View([share_by_steps(result)], reading)


@explorer(
    "theory",
    "Saxe's solution against a simulation",
    python="""
        import numpy as np

        import lnnlib
        from lnnlib.analysis.theory import saxe_slope

        start, ratio, lr = $start, $ratio, $lr
        layers = [([[np.sqrt(start * ratio)]], [$bias]), ([[np.sqrt(start / ratio)]], [0])]
        run = lnnlib.train([-1, 1], [-1, 1], steps=round(6 / lr), lr=lr, init=layers, record=1)
        simulated, formula = run.history.slope[:, 0], saxe_slope(run.history.steps, start, 1, lr)
        print("halfway at steps", np.argmax(simulated >= 0.5), "and", np.argmax(formula >= 0.5))
        print("largest gap", abs(simulated - formula).max())
    """,
    start=Slider("Starting slope m(0)", one_two_five(1e-6, 0.5), 1e-3),
    ratio=Slider("Starting w₁/w₂", one_two_five(1, 1_000), 1, mark=1),
    bias=Slider("Starting b₁", evenly(0, 1, 0.05), 0.0),
    lr=Slider("Step size α", one_two_five(1e-3, 1), 1e-3),
)
def theory(start: float, ratio: float, bias: float, lr: float) -> View:
    layers = [([[np.sqrt(start * ratio)]], [bias]), ([[np.sqrt(start / ratio)]], [0])]
    run = train([-1, 1], [-1, 1], steps=round(6 / lr), lr=lr, init=layers, record=1)
    steps, simulated = run.history.steps, run.history.slope[:, 0]
    formula, smooth = saxe_slope(steps, start, 1, lr), np.linspace(0, steps[-1], 121)
    shown = slice(None, None, len(steps) // 60 | 1)  # an even stride would hide a zigzag
    marks = [
        line(smooth, saxe_slope(smooth, start, 1, lr), "Saxe's solution", ORANGE, size=3),
        dots(steps[shown], simulated[shown], "gradient descent", depth_colour(2), size=2.5),
        line(smooth[[0, -1]], 1, "", GREY, dashed=True, size=1),
    ]
    alt = "An S-shaped curve of the slope against the step, with dots from a simulated run."
    if run.status == "diverged":
        note = "The simulation diverged: the step size is too large for this start."
        return View([Chart(Axis("step"), Axis("slope m", (-0.1, 1.4)), marks, alt, note)], note)
    ours, theirs = (
        f"at step {np.argmax(slope >= 0.5):,}" if slope.max() >= 0.5 else "at no step shown"
        for slope in (simulated, formula)
    )
    reading = (
        f"Descent is halfway {ours}, and Saxe's solution {theirs}. Over all the steps, the "
        f"largest gap between their slopes is {number(abs(simulated - formula).max(), 2)}."
    )
    limits = min(-0.1, 1.1 * simulated.min()), max(1.4, 1.1 * simulated.max())
    return View([Chart(Axis("step"), Axis("slope m", limits), marks, alt)], reading)
