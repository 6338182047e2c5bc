"""The landing page and chapter 4: runs that wait on the plateau, and then leave it."""

from functools import lru_cache
from typing import Any

import numpy as np

from lnnlib.analysis.escape import by_ratio, escape_times
from lnnlib.analysis.statistics import quantile, share
from lnnlib.analysis.theory import saxe_slope
from lnnlib.charts import BLUE, GREEN, GREY, ORANGE, Axis, Chart, depth_colour, dots, line, upright
from lnnlib.charts.experiments import share_curve
from lnnlib.charts.runs import fit_chart, share_axis, steps_axis, straight
from lnnlib.data.dataset import Dataset
from lnnlib.data.generator import synthetic
from lnnlib.experiments.design import design
from lnnlib.experiments.experiment import conduct
from lnnlib.experiments.run import train
from lnnlib.explorers.controls import SEED, STEP_SIZE, Slider, evenly, one_two_five, powers_of_ten
from lnnlib.explorers.explorer import View, explorer
from lnnlib.explorers.memory import remembered
from lnnlib.jobs import Job
from lnnlib.models.regression import least_squares
from lnnlib.results.run import Run
from lnnlib.text.wording import count, number, percent, waiting
from lnnlib.training.runs import Runs

NOISE, VISIBLE_NOISE = 0.05, 0.3
PAPER_STEPS, LAST, FOREVER = 10_000, 10**32, 10**40
ONE_RUNS_RECORDS, MANY_RUNS_RECORDS = by_ratio(LAST), by_ratio(FOREVER, per_decade=10)
DEPTH = Slider("Depth (layers)", (*range(2, 11), 12, 15, 20, 30, 40, 50), 10)
TIMES = [*by_ratio(10**6, per_decade=10).tolist(), *powers_of_ten(10**7, LAST)]
TIME = Slider("Step", TIMES, PAPER_STEPS, plays=True, mark=PAPER_STEPS)
STEP_SIZES = one_two_five(1e-3, 1)
UNSETTLED = "diverged", "oscillating"
STOP = upright(PAPER_STEPS, "the paper stops")

FLOW = "This is gradient flow: descent with no rounding or overshoot, counted in steps of 0.001."
OUT_OF_REACH = 10**16  # a move spread over so many steps is below float64's rounding
TOO_LONG = (
    "A real computer would not get through a wait of much over 10¹⁶ steps, even given the time: "
    "its updates would be rounded away (Chapter 8)."
)
ONE_RUN = """
    import lnnlib
    from lnnlib.analysis.escape import by_ratio, escape_times

    data = lnnlib.synthetic(noise=0.3, seed=$seed)
    x, y, flow = data.x_train, data.y_train, {"engine": "flow", "seed": $seed}
    now = lnnlib.train(x, y, depth=$depth, steps=$step, **flow)
    whole = lnnlib.train(x, y, depth=$depth, steps=10**32, record=by_ratio(10**32), **flow)
    print(f"arrives at step {escape_times(whole.history):.2g}")
"""


@lru_cache(maxsize=32)  # moving through time then needs no training
def _run(depth: int, seed: int) -> tuple[Dataset, Run]:
    data = synthetic(VISIBLE_NOISE, seed)
    return data, train(
        data.x_train,
        data.y_train,
        depth,
        steps=LAST,
        seed=seed,
        engine="flow",
        record=ONE_RUNS_RECORDS,
        record_layers=True,
        progress=False,
    )


def _window(run: Run, step: int) -> tuple[Axis, slice, int]:
    """An axis that holds this step and the run's arrival, the records on it, and this step's."""
    steps = run.history.steps
    end = min(max(1e6, 10 * float(escape_times(run.history)), step), LAST)
    shown = slice(1, np.searchsorted(steps, float(end)) + 1)
    return steps_axis(end), shown, int(abs(steps - float(step)).argmin())


def _arrival(run: Run) -> str:
    time = escape_times(run.history)
    if np.isinf(time):
        return f"is still on its way at step {count(LAST)}"
    return f"reaches the best line at about step {number(time, 2)}"


def _engine(arrival: float) -> list[str]:
    return [FLOW if arrival < OUT_OF_REACH else f"{FLOW} {TOO_LONG}"]


@explorer(
    "race",
    "Race a deep network against a line",
    python=ONE_RUN
    + """    regression = lnnlib.train(x, y, depth=1, steps=$step, **flow)
    print(f"errors at step {$step:.3g}: {regression.mse(x, y):.3g} and {now.mse(x, y):.3g}")
    """,
    depth=DEPTH,
    seed=SEED,
    step=TIME,
)
def race(depth: int, seed: int, step: int) -> View:
    data, deep = _run(depth, seed)
    (axis, shown, now), lines, curves, errors = _window(deep, step), [], [STOP], []
    for layers, name in (1, "linear regression"), (depth, f"{depth} layers"):
        path, how = _run(layers, seed)[1].history, (name, depth_colour(layers))
        style: Any = {"dashed": layers == 1, "size": 2.5}  # depths 1 and 50 are both dark
        lines.append(straight(data.x_train, path.slope[now], path.intercept[now], *how, **style))
        curves += [
            line(path.steps[shown], path.train_mse[shown], *how, **style),
            dots(step, path.train_mse[now], "", how[1], size=5),
        ]
        errors.append(number(path.train_mse[now], 2))
    fit = fit_chart(data.x_train, data.y_train, lines, "Noisy points, and the two models' lines.")
    alt = "Each model's training error against the step, on logarithmic axes."
    reading = (
        f"At step {count(step)} linear regression's error is {errors[0]} and the deep network's "
        f"is {errors[1]}. The deep network {_arrival(deep)}."
    )
    charts = [fit, Chart(axis, Axis("training error (MSE)", log=True), curves, alt)]
    return View(charts, reading, _engine(float(escape_times(deep.history))))


@explorer(
    "inside",
    "Inside one run",
    python=ONE_RUN
    + """    print(f"at step {$step:.3g}: slope {now.slope[0]:.3g}, intercept {now.intercept:.3f}")
    print(f"best slope {lnnlib.least_squares(x, y).slope[0]:.3f}, mean of y {y.mean():.3f}")
    """,
    depth=DEPTH,
    seed=SEED,
    step=TIME,
)
def inside(depth: int, seed: int, step: int) -> View:
    data, run = _run(depth, seed)
    path, best = run.history, least_squares(data.x_train, data.y_train)
    axis, shown, now = _window(run, step)
    steps, cursor = path.steps[shown], upright(step, "now")
    shades = np.linspace(1, 10, depth).round().astype(int).tolist()
    named = {1: "first weight", depth: "last weight"}
    weights = [
        line(steps, w[shown, 0, 0], named.get(k, ""), depth_colour(shade))
        for k, (w, _), shade in zip(range(1, depth + 1), path.layers, shades, strict=True)
    ]
    alt = "Each layer's weight against the step, on a logarithmic axis of steps."
    left = Chart(axis, Axis("each layer's weight"), [cursor, *weights], alt)
    marks = [cursor]
    for name, colour, values, goal in (
        ("slope", GREEN, path.slope[shown, 0], best.slope[0]),
        ("intercept", BLUE, path.intercept[shown], best.intercept),
    ):
        marks += [
            line(steps[[0, -1]], goal, "", colour, dashed=True, size=1),
            line(steps, values, name, colour),
        ]
    alt = "The network's slope and intercept against the step, with their best values dashed."
    right = Chart(axis, Axis("the line (dashed: the best one)"), marks, alt)
    reading = (
        f"At step {count(step)} the slope is {number(path.slope[now, 0], 2)} "
        f"(best: {best.slope[0]:z.2f}) and the intercept is {path.intercept[now]:z.2f} "
        f"(the mean of y is {data.y_train.mean():z.2f}). This run {_arrival(run)}."
    )
    return View([left, right], reading, _engine(float(escape_times(path))))


@remembered
def _to_the_end(depth: int, trials: int, seed: int) -> Job[Runs]:
    plan = design(depth, NOISE, trials, FOREVER, seed=seed, engine="flow")
    result = yield from conduct(plan, MANY_RUNS_RECORDS)
    return result.at(depth=depth, noise=NOISE)


@explorer(
    "share",
    "Follow every run to its end",
    python="""
        import lnnlib
        from lnnlib.analysis.escape import by_ratio, escape_times
        from lnnlib.analysis.statistics import quantile, share

        flow = {"engine": "flow", "steps": 10**40, "record": by_ratio(10**40, per_decade=10)}
        result = lnnlib.run_experiment($depth, 0.05, trials=$trials, seed=$seed, **flow)
        waits = escape_times(result.at(depth=$depth, noise=0.05).history)
        print(result.converged.sum(), f"arrive, the slowest at step {waits.max():.2g}")
        print("median step {:.2g} ({:.2g} to {:.2g})".format(*quantile(waits)))
        print("by step 10,000: {:.3f} ({:.3f} to {:.3f})".format(*share(waits <= 10_000)))
    """,
    depth=DEPTH,
    trials=Slider("Trials", one_two_five(10, 500), 50),
    seed=SEED,
)
def shares(depth: int, trials: int, seed: int) -> Job[View]:
    regression = yield from _to_the_end(1, trials, seed)
    runs = yield from _to_the_end(depth, trials, seed)
    waits = escape_times(runs.history)
    end = min(max(1e6, 10 * waits.max()), FOREVER)
    marks = [
        STOP,
        *share_curve(regression, "linear regression", depth_colour(1), until=end),
        *share_curve(runs, f"{depth} layers", depth_colour(depth), until=end),
    ]
    alt = "The share of runs converged against the step, for regression and a deep network."
    reading = (
        f"By step {PAPER_STEPS:,}, {percent(share(waits <= PAPER_STEPS))} of the depth-{depth} "
        f"runs have arrived. In the end {runs.converged.sum()} of {trials} do. The median step is "
        f"{waiting(quantile(waits), FOREVER)}, and the slowest {number(waits.max(), 2)}."
    )
    return View(
        [Chart(steps_axis(end, 100), share_axis(), marks, alt)], reading, _engine(waits.max())
    )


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
    lr=Slider(STEP_SIZE, STEP_SIZES, 1e-3),
)
def theory(start: float, ratio: float, bias: float, lr: float) -> View:
    layers = [([[np.sqrt(start * ratio)]], [bias]), ([[np.sqrt(start / ratio)]], [0])]
    run = _learn_y_equals_x(layers, lr)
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
        chart = Chart(Axis("step"), Axis("slope m", (-0.1, 1.4)), marks, alt, "Descent diverged.")
        return View([chart], _too_large(layers, lr))
    ours, theirs = (
        f"at step {np.argmax(slope >= 0.5):,}" if slope.max() >= 0.5 else "at no step shown"
        for slope in (simulated, formula)
    )
    reading = (
        f"Descent is halfway {ours}, and Saxe's solution {theirs}. Over all the steps, the "
        f"largest gap between their slopes is {number(abs(simulated - formula).max(), 2)}."
    )
    limits = min(-0.1, 1.1 * simulated.min()), max(1.4, 1.1 * simulated.max())
    notes = [_too_large(layers, lr)] if run.status in UNSETTLED else []
    return View([Chart(Axis("step"), Axis("slope m", limits), marks, alt)], reading, notes)


def _learn_y_equals_x(layers: Any, lr: float) -> Run:
    return train([-1, 1], [-1, 1], steps=round(6 / lr), lr=lr, init=layers, record=1)


def _too_large(layers: Any, lr: float) -> str:
    """`run.advice` would keep the number of steps, and could name a size that the slider lacks."""
    smaller = (size for size in reversed(STEP_SIZES) if size < lr)
    calm = next(size for size in smaller if _learn_y_equals_x(layers, size).status not in UNSETTLED)
    return (
        f"Descent cannot settle: the step is too large for this start. With {STEP_SIZE} = "
        f"{calm:g} it neither diverges nor oscillates."
    )
