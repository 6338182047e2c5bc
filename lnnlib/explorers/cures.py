"""Chapter 5: what helps a deep network, and what more features do."""

import numpy as np

from lnnlib.analysis.escape import by_ratio, escape_times
from lnnlib.analysis.statistics import quantile, share
from lnnlib.charts import BLUE, GREEN, GREY, Chart, depth_colour, dots
from lnnlib.charts.experiments import failed, share_curve, with_interval
from lnnlib.charts.runs import counting_axis, share_axis, steps_axis
from lnnlib.experiments.design import design
from lnnlib.experiments.experiment import conduct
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
from lnnlib.explorers.memory import remembered
from lnnlib.jobs import Job
from lnnlib.models.starts import STARTS
from lnnlib.text.wording import percent, waiting
from lnnlib.training.runs import Runs
from lnnlib.training.update import OPTIMIZERS

TRIALS, STEPS, NOISE = 48, 10_000, 0.05
DEPTHS = (1, 2, 4, 6, 8, 10)
CHANGES: dict[str, Slider | Menu] = {
    "width": Slider("Width", range(1, 5), 1),
    "init": Menu("Start", STARTS),
    "optimizer": Menu("Optimiser", tuple(OPTIMIZERS)),
    "lr": Slider(STEP_SIZE, one_two_five(1e-4, 1), 1e-3),
}
BASELINES = (
    "The other two models keep the paper's settings, whatever you choose: width 1, the default "
    "start, and plain descent with α = 0.001."
)


@remembered
def _as_in_the_paper(depth: int, seed: int) -> Job[Runs]:
    result = yield from conduct(design(depth, NOISE, TRIALS, seed=seed), by_ratio(STEPS))
    return result.at(depth=depth, noise=NOISE)


@explorer(
    "cures",
    "Try a cure",
    python="""
        import lnnlib
        from lnnlib.analysis.escape import by_ratio, escape_times
        from lnnlib.analysis.statistics import quantile, share

        same = {"trials": 48, "steps": 10_000, "seed": $seed, "record": by_ratio(10_000)}
        cure = {"width": $width, "init": $init, "optimizer": $optimizer, "lr": $lr}
        for name, change in ("the paper's", {}), ("yours", cure):
            result = lnnlib.run_experiment($depth, 0.05, **same, **change)
            runs = result.at(depth=$depth, noise=0.05)
            print(name, "converged: {:.3f} ({:.3f} to {:.3f})".format(*share(runs.converged)))
        print("median step {:g} ({:g} to {:g})".format(*quantile(escape_times(runs.history))))
    """,
    depth=depth_slider(10, 2),
    **CHANGES,
    seed=SEED,
)
def cures(depth: int, width: int, init: str, optimizer: str, lr: float, seed: int) -> Job[View]:
    regression = yield from _as_in_the_paper(1, seed)
    plain = yield from _as_in_the_paper(depth, seed)
    plan = design(
        depth, NOISE, TRIALS, STEPS, lr, seed, width=width, init=init, optimizer=optimizer
    )
    result = yield from conduct(plan, by_ratio(STEPS))
    yours = result.at(depth=depth, noise=NOISE)
    marks = [
        *share_curve(regression, "linear regression", depth_colour(1)),
        *share_curve(plain, "the paper's network", depth_colour(depth), size=5),
        *share_curve(yours, "yours", GREEN),
    ]
    alt = "The share of runs converged against the step, for three models, with 95% bands."
    chart = Chart(steps_axis(STEPS, 10), share_axis(), marks, alt, failed(yours.diverged))
    arrivals = escape_times(yours.history)
    reading = (
        f"After {STEPS:,} steps in {TRIALS} trials, {percent(share(yours.converged))} of your "
        f"networks are at the best line, against {percent(share(plain.converged))} of the paper's. "
        f"Your median arrival step is {waiting(quantile(arrivals), STEPS)}."
    )
    notes = [
        _departures(int(np.sum(np.isfinite(arrivals) & ~yours.converged)), optimizer),
        result.explain({name: control.label for name, control in CHANGES.items()}),
        BASELINES,
    ]
    return View([chart], reading, list(filter(None, notes)))


def _departures(runs: int, optimizer: str) -> str:
    why = " Adam enlarges small gradients, so it can jump off the best line." * (
        optimizer == "adam"
    )
    return f"{runs} of your networks arrived and then left again.{why}" if runs else ""


@remembered
def _by_depth(features: int, correlation: float, seed: int) -> Job[Runs]:
    plan = design(DEPTHS, NOISE, TRIALS, seed=seed, features=features, correlation=correlation)
    return (yield from conduct(plan, record=[])).at(noise=NOISE)


@explorer(
    "features",
    "Several features",
    python="""
        import lnnlib
        from lnnlib.analysis.statistics import share

        data = {"features": $features, "correlation": $correlation, "seed": $seed}
        result = lnnlib.run_experiment([1, 4, 10], 0.05, trials=48, **data)
        for depth in result.depths:
            converged = result.at(depth=depth, noise=0.05).converged
            print("depth", depth, "converged: {:.3f} ({:.3f} to {:.3f})".format(*share(converged)))
    """,
    features=Slider("Features", (2, 3, 4, 6, 8, 12, 16), 8),
    correlation=Slider("Correlation ρ", [*evenly(0, 0.9, 0.1), 0.95], 0.0),
    seed=SEED,
)
def several_features(features: int, correlation: float, seed: int) -> Job[View]:
    one = yield from _by_depth(1, 0.0, seed)
    several = yield from _by_depth(features, correlation, seed)
    marks = []
    for runs, label, colour in (one, "1 feature", GREY), (several, f"{features} features", BLUE):
        shares = share(runs.converged)
        marks += [
            *with_interval(DEPTHS, shares, label, colour),
            dots(DEPTHS, shares.value, "", colour),
        ]
    alt = "The share of runs converged against depth, for one feature and for several."
    chart = Chart(
        counting_axis("depth (layers)", DEPTHS), share_axis(), marks, alt, failed(several.diverged)
    )
    first, middle, last = (percent(share(several.at(depth=k).converged)) for k in (1, 4, 10))
    reading = (
        f"With {features} features, {first} of runs converge at depth 1, {middle} at depth 4 "
        f"and {last} at depth 10."
    )
    return View([chart], reading)
