"""Chapters 3 and 6: the paper's data, its table, and how much that table wobbles."""

from collections.abc import Sequence

import numpy as np

from lnnlib.analysis.statistics import summarise
from lnnlib.charts import GREEN, RED, Axis, Chart, depth_colour, dots, level, line
from lnnlib.charts.experiments import curves, error_by_depth
from lnnlib.charts.runs import counting_axis, fit_chart, padded, straight
from lnnlib.checks import Array
from lnnlib.data.generator import synthetic
from lnnlib.data.published import PAPER_DEPTHS, PAPER_NOISE, paper_table
from lnnlib.experiments.design import design
from lnnlib.explorers.controls import (
    SEED,
    STEP_SIZE,
    Checks,
    Slider,
    depth_slider,
    evenly,
    one_two_five,
)
from lnnlib.explorers.explorer import View, explorer
from lnnlib.explorers.memory import extended, remembered
from lnnlib.jobs import Job
from lnnlib.models.regression import least_squares
from lnnlib.results.experiment import Experiment
from lnnlib.text.wording import number

RECORDS = 50  # evenly spaced, so that twice the steps can go on from the end
REPEATS, REPEAT_SIZES = 20, one_two_five(10, 500)


@explorer(
    "generator",
    "The paper's data",
    noise=Slider("Noise β", evenly(0, 1, 0.05), 0.3),
    seed=SEED,
    python="""
    import lnnlib

    data = lnnlib.synthetic(noise=$noise, seed=$seed)
    best = lnnlib.least_squares(data.x_train, data.y_train)
    print("slope", best.slope[0], "intercept", best.intercept)
    print("noise scale", abs(lnnlib.synthetic(noise=0, seed=$seed).y_train.mean()))
    print("test MSE", best.mse(data.x_test, data.y_test))
    """,
)
def generator(noise: float, seed: int) -> View:
    data, clean = synthetic(noise, seed), synthetic(0, seed)
    best = least_squares(data.x_train, data.y_train)
    marks = [straight(data.x_train, best.slope, best.intercept, "least squares", GREEN)]
    fit = fit_chart(data.x_train, data.y_train, marks, "One synthetic data set and its best line.")
    loudest = Axis("y", padded(synthetic(1, seed).y_train))  # so the axis holds still
    reading = (
        f"The best line has slope {best.slope[0]:z.3f} and intercept {best.intercept:z.3f}. "
        f"The noise has standard deviation {noise:g} × {abs(clean.y_train.mean()):.3f}, "
        f"and the line's test MSE is {best.mse(data.x_test, data.y_test):.4f}."
    )
    return View([Chart(fit.x, loudest, fit.marks, fit.alt)], reading)


@explorer(
    "rerun",
    "Rerun the whole paper",
    depths=Checks("Depths", PAPER_DEPTHS, PAPER_DEPTHS),
    noise=Checks("Noise β", (0, *PAPER_NOISE, 1), PAPER_NOISE),
    trials=Slider("Trials", one_two_five(5, 1_000), 100),
    steps=Slider("Steps", one_two_five(100, 200_000), 10_000),
    lr=Slider(STEP_SIZE, one_two_five(1e-4, 2), 1e-3),
    seed=SEED,
    python="""
    import lnnlib

    result = lnnlib.run_experiment(
        depths=$depths,
        noise=$noise,
        trials=$trials, steps=$steps, lr=$lr, seed=$seed,
    )
    print(result.test_mse.size, "networks")
    print(result)
    """,
)
def rerun(
    depths: Sequence[int], noise: Sequence[float], trials: int, steps: int, lr: float, seed: int
) -> Job[View]:
    if not depths or not noise:
        return View([], "Choose at least one depth and one noise level.")
    plan = design(sorted(depths), sorted(noise), trials, steps, lr, seed)
    result = yield from extended(plan, steps // RECORDS)
    ends = dict.fromkeys([result.depths[0], result.depths[-1]])
    reading = (
        f"{result.test_mse.size:,} networks, {steps:,} steps each. At β = {result.noise[0]:g}, "
        f"{', and '.join(_outcome(result, depth) for depth in ends)}."
    )
    notes = [note] if (note := result.explain({"lr": STEP_SIZE})) else []
    return View([curves(result), error_by_depth(result)], reading, notes, [result.table()])


def _outcome(result: Experiment, depth: int) -> str:
    mean, _, lost = summarise(result.at(depth=depth, noise=result.noise[0]).test_mse)
    if np.isnan(mean):
        return f"every run of depth {depth} diverged"
    rest = f" (without the {lost} that diverged)" if lost else ""
    return f"depth {depth} has a mean test MSE of {number(mean)}{rest}"


@remembered
def _errors(depth: int, trials: int, seed: int) -> Job[Array]:
    """The test MSEs of all the repeats."""
    result = yield from extended(design(depth, PAPER_NOISE[0], REPEATS * trials, seed=seed), [])
    return result.test_mse


@explorer(
    "wobble",
    "How much one cell of the table wobbles",
    depth=depth_slider(5),
    trials=Slider("Trials in each repeat", REPEAT_SIZES, 100),
    seed=SEED,
    python=f"""
    import lnnlib

    depth, repeats, trials = $depth, {REPEATS}, $trials
    result = lnnlib.run_experiment(depth, 0.05, repeats * trials, seed=$seed, record=[])
    means = result.test_mse.reshape(repeats, trials).mean(axis=1)
    print("from", means.min(), "to", means.max())
    print("the paper's", lnnlib.paper_table()[0][depth - 1, 0])
    """,
)
def wobble(depth: int, trials: int, seed: int) -> Job[View]:
    errors = yield from _errors(depth, trials, seed)
    means, printed = errors.reshape(REPEATS, trials).mean(axis=1), paper_table()[0][depth - 1, 0]
    repeats = np.arange(1, REPEATS + 1)
    marks = [
        level(printed, "the paper's value", RED),
        line([0, REPEATS + 1], means.mean(), "all repeats together", GREEN),
        dots(repeats, means, "one repeat", depth_colour(depth)),
    ]
    alt = (
        f"The mean test MSE in each of {REPEATS} repeats, beside their mean and the paper's value."
    )
    y_axis = Axis("mean test MSE, β = 0.05", (0, 1.1 * max(means.max(), printed)))
    reading = (
        f"Over {REPEATS} repeats of {trials} trials, the mean test MSE at depth {depth} runs from "
        f"{number(means.min(), 2)} to {number(means.max(), 2)}. The paper printed {printed:g}."
    )
    return View(
        [Chart(counting_axis("repeat", range(1, REPEATS + 1)), y_axis, marks, alt)], reading
    )
