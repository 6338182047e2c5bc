"""Chapter 2: layers that collapse, and the gradients that pass through them."""

import numpy as np

from lnnlib.analysis.derivatives import gradient
from lnnlib.analysis.wording import number
from lnnlib.charts import (
    BLUE,
    GREEN,
    GREY,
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
from lnnlib.data.generator import synthetic
from lnnlib.explorers.controls import SEED, Menu, Slider, depth_slider, evenly, one_two_five
from lnnlib.explorers.explorer import View, explorer
from lnnlib.models.layers import collapse
from lnnlib.models.starts import start
from lnnlib.training.run import train

LANDSCAPE_STEPS = 400


@explorer("collapse", "Layers collapse to a line", depth=depth_slider(6), seed=SEED)
def collapsing(depth: int, seed: int) -> View:
    layers, across = start("default", depth, seed=seed), np.linspace(-3, 3, 13)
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
    y_axis = Axis("size of the slope so far", (min(1e-6, slopes[-1] / 2), 2), log=True)
    sizes = Chart(counting_axis("layer", range(1, 11)), y_axis, marks, alt)
    reading = (
        f"These {2 * depth} random weights and biases make one line, "
        f"with slope {number(partial[-1].slope[0])} and intercept {number(partial[-1].intercept)}."
    )
    return View([outputs, sizes], reading)


@explorer(
    "landscape",
    "The (w₁, w₂) landscape",
    w1=Slider("Starting w₁", evenly(-2, 2, 0.05), -1.5),
    w2=Slider("Starting w₂", evenly(-2, 2, 0.05), 1.55),
    lr=Slider("Step size α", one_two_five(0.005, 0.5), 0.02),
    step=Slider("Step", range(0, LANDSCAPE_STEPS + 1, 5), LANDSCAPE_STEPS, plays=True),
)
def landscape(w1: float, w2: float, lr: float, step: int) -> View:
    # On these two points the biases stay at 0, and the loss is exactly (w₁w₂ - 1)².
    begin = [([[w1]], [0]), ([[w2]], [0])]
    run = train(
        [-1, 1], [-1, 1], steps=LANDSCAPE_STEPS, lr=lr, init=begin, record=1, record_layers=True
    )
    first, second = (weights[: step + 1, 0, 0] for weights, _ in run.history.layers)
    loss, side, marks = run.history.train_mse, np.geomspace(0.04, 2.5, 40), []
    for product in (-3, -2, -1, -0.4, 0.4, 2, 3, 1):
        style = ("best: w₁w₂ = 1", GREEN) if product == 1 else ("equal loss", GREY)
        for sign in (-1, 1):
            marks.append(
                line(sign * side, sign * product / side, *style, size=2.5 if product == 1 else 0.7)
            )
    marks += [
        dots(0, 0, "the saddle", RED),
        line(first, second, "gradient descent", BLUE),
        dots(first[[0, -1]], second[[0, -1]], "", BLUE, size=4.5),
    ]
    note = "Diverged: the step size is too large for a start this steep."
    note = note if run.status == "diverged" else ""
    alt = "Contours of the loss over w₁ and w₂, two valleys, and the path of gradient descent."
    plane = Chart(Axis("w₁", (-2.4, 2.4)), Axis("w₂", (-2.4, 2.4)), marks, alt, note)
    curve = [
        line(run.history.steps, loss, "", BLUE),
        level(1, "", RED),
        dots(step, loss[step], "", BLUE, size=4.5),
    ]
    alt = "The loss against the step, with a level at the saddle's loss of 1."
    errors = Chart(
        Axis("step", (-8, LANDSCAPE_STEPS)), Axis("loss J", (1e-6, 100), log=True), curve, alt
    )
    reading = f"The slope w₁w₂ starts at {w1 * w2:.2f} and should be 1. "
    slope = number(run.history.slope[step, 0])
    reading += note or f"At step {step} it is {slope}, and the loss is {number(loss[step], 2)}."
    return View([plane, errors], reading)


@explorer(
    "gradients",
    "The size of the gradient, layer by layer",
    depth=depth_slider(10, most=12),
    init=Menu("Start", ("default", "normal", "identity")),
    seed=SEED,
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
