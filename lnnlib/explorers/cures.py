"""Chapter 5: what helps a deep network, and what more features do."""

from lnnlib.analysis.escape import by_ratio, escape_times
from lnnlib.analysis.statistics import quantile, share
from lnnlib.charts import BLUE, GREEN, GREY, Chart, depth_colour, dots
from lnnlib.charts.experiments import failed, share_curve, with_interval
from lnnlib.charts.runs import counting_axis, share_axis, steps_axis
from lnnlib.experiments.design import design
from lnnlib.experiments.experiment import conduct
from lnnlib.explorers.controls import SEED, Menu, Slider, depth_slider, evenly, one_two_five
from lnnlib.explorers.explorer import View, explorer
from lnnlib.jobs import Job, in_turn
from lnnlib.models.starts import STARTS
from lnnlib.text.wording import percent, waiting
from lnnlib.training.update import OPTIMIZERS

TRIALS, STEPS, NOISE = 48, 10_000, 0.05
DEPTHS = (1, 2, 4, 6, 8, 10)


@explorer(
    "cures",
    "Try a cure",
    depth=depth_slider(10, 2),
    width=Slider("Width", range(1, 5), 1),
    init=Menu("Start", STARTS),
    optimizer=Menu("Optimiser", tuple(OPTIMIZERS)),
    lr=Slider("Step size α", one_two_five(1e-4, 1), 1e-3),
    seed=SEED,
)
def cures(depth: int, width: int, init: str, optimizer: str, lr: float, seed: int) -> Job[View]:
    plans = {
        ("linear regression", depth_colour(1), 2): design(1, NOISE, TRIALS, seed=seed),
        ("the paper's network", depth_colour(depth), 5): design(depth, NOISE, TRIALS, seed=seed),
        ("yours", GREEN, 2): design(
            depth, NOISE, TRIALS, STEPS, lr, seed, width=width, init=init, optimizer=optimizer
        ),
    }
    results = yield from in_turn([conduct(plan, by_ratio(STEPS)) for plan in plans.values()])
    marks = []
    for style, result in zip(plans, results, strict=True):
        marks += share_curve(result, 0, *style)
    _, plain, yours = results
    alt = "The share of runs converged against the step, for three models, with 95% bands."
    chart = Chart(steps_axis(STEPS, 10), share_axis(), marks, alt, failed(yours.diverged))
    reading = (
        f"In {TRIALS} trials of {STEPS:,} steps, {percent(share(yours.converged[0, 0]))} of your "
        f"networks converge, against {percent(share(plain.converged[0, 0]))} of the paper's. Your "
        f"median step is {waiting(quantile(escape_times(yours.history)[0, 0]), STEPS)}."
    )
    return View([chart], reading, [yours.message] if yours.message else [])


@explorer(
    "features",
    "Several features",
    features=Slider("Features", (2, 3, 4, 6, 8, 12, 16), 8),
    correlation=Slider("Correlation ρ", [*evenly(0, 0.9, 0.1), 0.95], 0.0),
    seed=SEED,
)
def several_features(features: int, correlation: float, seed: int) -> Job[View]:
    plans = {
        ("1 feature", GREY): design(DEPTHS, NOISE, TRIALS, seed=seed),
        (f"{features} features", BLUE): design(
            DEPTHS, NOISE, TRIALS, seed=seed, features=features, correlation=correlation
        ),
    }
    results = yield from in_turn([conduct(plan, record=[]) for plan in plans.values()])
    marks = []
    for (label, colour), result in zip(plans, results, strict=True):
        shares = share(result.converged[:, 0])
        marks += [
            *with_interval(DEPTHS, shares, label, colour),
            dots(DEPTHS, shares.value, "", colour),
        ]
    alt = "The share of runs converged against depth, for one feature and for several."
    chart = Chart(
        counting_axis("depth (layers)", DEPTHS), share_axis(), marks, alt, failed(result.diverged)
    )
    first, middle, last = (percent(share(result.converged[DEPTHS.index(k), 0])) for k in (1, 4, 10))
    reading = (
        f"With {features} features, {first} of runs converge at depth 1, {middle} at depth 4 "
        f"and {last} at depth 10."
    )
    return View([chart], reading)
