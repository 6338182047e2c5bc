"""Chapter 2: layers that collapse, and the gradients that pass through them."""

import numpy as np

from lnnlib.analysis.derivatives import gradient
from lnnlib.charts import (
    BLUE,
    GREEN,
    GREY,
    INK,
    RED,
    Axis,
    Chart,
    depth_colour,
    dots,
    level,
    line,
    spans,
)
from lnnlib.charts.runs import counting_axis
from lnnlib.checks import Array
from lnnlib.data.generator import synthetic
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
from lnnlib.models.blueprint import start
from lnnlib.models.layers import collapse
from lnnlib.results.run import Run
from lnnlib.text.wording import number

MOST_LAYERS = 10
LANDSCAPE_STEPS, LEAST_LOSS = 400, 1e-6


@explorer(
    "collapse",
    "Layers collapse to a line",
    depth=depth_slider(6, most=MOST_LAYERS),
    seed=SEED,
    python=f"""
    import lnnlib

    layers = lnnlib.start(depth={MOST_LAYERS}, seed=$seed)[:$depth]
    line = lnnlib.collapse(layers)
    print(2 * len(layers), "parameters; the last weight is", layers[-1][0].item())
    print("slope", line.slope[0], "intercept", line.intercept)
    """,
)
def collapsing(depth: int, seed: int) -> View:
    # One deep start, cut short, so that adding a layer keeps those before it.
    layers, across = start("default", MOST_LAYERS, seed=seed), np.linspace(-3, 3, 13)
    partial = [collapse(layers[:count]) for count in range(1, depth + 1)]
    counts, slopes = range(1, depth + 1), [abs(one.slope[0]) for one in partial]
    lines = [
        line(
            across,
            one.predict(across),
            f"after layer {k}",
            depth_colour(k),
            size=1.5 + 2 * (k == depth),
        )
        for k, one in zip(counts, partial, strict=True)
    ]
    alt = "The output of each layer against the input x. Every one is a straight line."
    outputs = Chart(Axis("input x", (-3, 3)), Axis("the layer's output", (-3, 3)), lines, alt)
    marks = [line(counts, slopes, "", GREY)]
    marks += [dots(k, slopes[k - 1], "", depth_colour(k), size=4.5) for k in counts]
    alt = "The size of the slope after each layer, on a logarithmic axis."
    floor = min(1e-6, abs(collapse(layers).slope[0]) / 2)
    y_axis = Axis("size of the slope so far", (floor, 2), log=True)
    sizes = Chart(counting_axis("layer", range(1, MOST_LAYERS + 1)), y_axis, marks, alt)
    reading = (
        f"These {2 * depth} random weights and biases make one line, "
        f"with slope {number(partial[-1].slope[0])} and intercept {number(partial[-1].intercept)}. "
        f"Layer {depth} multiplied the slope by {number(layers[depth - 1][0].item())}."
    )
    return View([outputs, sizes], reading)


@explorer(
    "landscape",
    "The (w₁, w₂) landscape",
    w1=Slider("Starting w₁", evenly(-2, 2, 0.05), -1.5),
    w2=Slider("Starting w₂", evenly(-2, 2, 0.05), 1.55),
    lr=Slider(STEP_SIZE, one_two_five(0.005, 0.5), 0.02),
    step=Slider("Step", range(0, LANDSCAPE_STEPS + 1, 5), LANDSCAPE_STEPS, plays=True),
    python="""
    import lnnlib

    w1, w2, points = $w1, $w2, [-1, 1]
    start = [([[w1]], [0]), ([[w2]], [0])]
    slope = lnnlib.train(points, points, steps=$step, lr=$lr, init=start).slope[0]
    print("first slope", w1 * w2, "slope now", slope, "loss", (slope - 1) ** 2)
    """,
)
def landscape(w1: float, w2: float, lr: float, step: int) -> View:
    # On these two points the biases stay at 0, and the loss is exactly (w₁w₂ - 1)².
    begin = [([[w1]], [0]), ([[w2]], [0])]
    run = train(
        [-1, 1], [-1, 1], steps=LANDSCAPE_STEPS, lr=lr, init=begin, record=1, record_layers=True
    )
    path, loss = np.hstack([w[:, 0] for w, _ in run.history.layers]), run.history.train_mse
    marks = [
        line(*_contours([-3, -2, -1, -0.4, 0.4, 2, 3]), label="equal loss", colour=GREY, size=0.7),
        line(*_contours([1]), label="best: w₁w₂ = 1", colour=GREEN, size=2.5),
        dots(0, 0, "the saddle", RED),
        line(path[: step + 1, 0], path[: step + 1, 1], "gradient descent", BLUE),
        dots(w1, w2, "the start", INK, size=4.5),
        dots(path[step, 0], path[step, 1], "", BLUE, size=4.5),
    ]
    note = "Diverged: the path leaves the plane." if run.status == "diverged" else ""
    alt = "Contours of the loss over w₁ and w₂, two valleys, and the path of gradient descent."
    plane = Chart(Axis("w₁", (-2.4, 2.4)), Axis("w₂", (-2.4, 2.4)), marks, alt, note, ("w1", "w2"))
    curve = [
        line(run.history.steps, loss, "", BLUE),
        level(1, "", RED),
        dots(step, loss[step], "", BLUE, size=4.5),
    ]
    alt = "The loss against the step, with a level at the saddle's loss of 1."
    y_axis = Axis("loss J", (LEAST_LOSS, 100), log=True)
    errors = Chart(Axis("step", (-8, LANDSCAPE_STEPS + 8)), y_axis, curve, alt)
    reading = f"The slope w₁w₂ starts at {w1 * w2:zg} and should be 1. "
    if np.isfinite(loss[step]):
        size = "almost nothing" if loss[step] < LEAST_LOSS else number(loss[step], 2)
        slope = number(run.history.slope[step, 0] + 0)
        reading += f"At step {step} it is {slope}, and the loss is {size}. "
    # No step size helps a run that stays on the diagonal.
    helpable = run.status != "converged" and path[-1].sum() != 0
    advice = [run.explain({"lr": STEP_SIZE})] if helpable else []
    return View([plane, errors], reading + _ending(run, path), advice)


def _contours(products: list[float]) -> tuple[Array, Array]:
    """Both branches of each curve w₁w₂ = product, with a NaN to break the line between them."""
    side = np.r_[np.geomspace(0.04, 2.5, 40), np.nan]
    across = np.r_[-side, side]
    return np.tile(across, len(products)), np.ravel([product / across for product in products])


def _ending(run: Run, path: Array) -> str:
    """What the whole path does, which is [step, weight]."""
    if run.status == "diverged":
        return "The run diverges."
    before, last = np.diff(path[-3:], axis=0)
    if before @ last < 0 and np.hypot(*last) > 1e-3:
        return "The run ends bouncing from side to side."
    if run.status == "converged":
        return "The run ends on a green curve."
    if path[-1].sum() == 0:  # each step multiplies w₁ + w₂ by some number
        return "The run ends in the saddle: on the diagonal w₂ = −w₁, nothing pulls it to a side."
    return "The run is still on its way at the last step."


@explorer(
    "gradients",
    "The size of the gradient, layer by layer",
    depth=depth_slider(10, most=12),
    init=Menu("Start", ("default", "normal", "identity")),
    seed=SEED,
    python="""
    import lnnlib
    from lnnlib.analysis.derivatives import gradient

    data, layers = lnnlib.synthetic(seed=$seed), lnnlib.start($init, $depth, seed=$seed)
    for layer, (weight, _) in enumerate(gradient(layers, data.x_train, data.y_train), 1):
        print("layer", layer, abs(weight.item()))
    """,
)
def gradients(depth: int, init: str, seed: int) -> View:
    data, layers = synthetic(seed=seed), start(init, depth, seed=seed)
    slopes = [abs(w.item()) for w, _ in gradient(layers, data.x_train, data.y_train)]
    floor, counts = min(1e-8, min(slopes) / 10), range(1, depth + 1)
    bars = [spans(k, floor, slopes[k - 1], "", depth_colour(k), size=16) for k in counts]
    alt = "A bar for each layer, showing the size of its weight's gradient on a logarithmic axis."
    y_axis = Axis("size of ∂J/∂w at the start", (floor, max(100, 2 * max(slopes))), log=True)
    reading = (
        f"The first layer's weight has a gradient of size {number(slopes[0], 2)}, "
        f"and the last layer's has {number(slopes[-1], 2)}."
    )
    return View(
        [Chart(counting_axis("layer (1 is next to the input)", range(1, 13)), y_axis, bars, alt)],
        reading,
    )
