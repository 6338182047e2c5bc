"""Chapter 1: one node, and a line through the cars."""

from functools import cache

import numpy as np

from lnnlib.charts import BLUE, GREEN, GREY, RED, Axis, Chart, dots, level, line, spans
from lnnlib.charts.runs import fit_chart, straight
from lnnlib.checks import Array
from lnnlib.data.published import auto_mpg
from lnnlib.experiments.run import train
from lnnlib.explorers.controls import Menu, Slider, evenly
from lnnlib.explorers.explorer import View, explorer
from lnnlib.models.line import Line
from lnnlib.models.node import node
from lnnlib.models.regression import least_squares
from lnnlib.text.wording import number

CARS, EPOCHS = 392, 100
LABELS = "pounds (standardised)", "miles per gallon"
LOAD_CARS = """
    import lnnlib

    cars = lnnlib.auto_mpg()
    x, y = (cars.weight - cars.weight.mean()) / cars.weight.std(), cars.mpg"""


@cache
def _cars() -> tuple[Array, Array, Line]:
    cars = auto_mpg()
    x = (cars.weight - cars.weight.mean()) / cars.weight.std()
    return x, cars.mpg, least_squares(x, cars.mpg)


@explorer(
    "neuron",
    "A neuron",
    activation=Menu("Activation φ", ("tanh", "sigmoid", "identity")),
    weight=Slider("Weight w", evenly(-3, 3, 0.1), 1.5),
    bias=Slider("Bias b", evenly(-3, 3, 0.1), 0.0),
    x=Slider("Input x", evenly(-3, 3, 0.1), 0.5),
    python="""
    import lnnlib

    x, w, b = $x, $weight, $bias
    print("sum", w * x + b, "output", lnnlib.node([x], w, b, $activation)[0])
    """,
)
def neuron(activation: str, weight: float, bias: float, x: float) -> View:
    across, output = np.linspace(-3, 3, 121), node([x], weight, bias, activation)[0]
    marks = [
        line(across, node(across, weight, bias), "the sum, wx + b", GREY, dashed=True),
        line(across, node(across, weight, bias, activation), "the output, φ(wx + b)", BLUE),
        dots(x, output, "your input", RED, size=5),
    ]
    alt = f"A node's weighted sum and its {activation} output, against its input."
    reading = (
        f"At x = {x:g} the sum is {weight * x + bias:z.2f}, "
        f"and the {activation} activation turns it into {output:z.2f}."
    )
    return View([Chart(Axis("input x", (-3, 3)), Axis("output", (-3, 3)), marks, alt)], reading)


@explorer(
    "fit-by-hand",
    "Fit the line by hand",
    slope=Slider("Weight w", evenly(-12, 4, 0.1), -2.0),
    intercept=Slider("Bias b", evenly(10, 35, 0.1), 28.0),
    python=f"""{LOAD_CARS}
    print("your MSE", (($slope * x + $intercept - y) ** 2).mean())
    print("least possible", lnnlib.least_squares(x, y).mse(x, y))
    """,
)
def fit_by_hand(slope: float, intercept: float) -> View:
    x, y, best = _cars()
    yours = Line(np.array([slope]), intercept)
    misses = spans(x[::6], y[::6], yours.predict(x[::6]), "some errors", RED, size=1, opacity=0.6)
    marks = [misses, straight(x, slope, intercept, "your line", BLUE)]
    fit = fit_chart(x, y, marks, "The cars, your line, and strokes from some cars to it.", LABELS)
    slopes, error = np.linspace(-12, 4, 41), yours.mse(x, y)
    bowl = [
        line(slopes, [np.mean((w * x + intercept - y) ** 2) for w in slopes], "", GREY),
        level(best.mse(x, y), "least possible", GREEN),
        dots(slope, error, "", BLUE, size=5),
    ]
    alt = "A parabola of mean squared error against the weight, with a dot at your line."
    loss = Chart(Axis("weight w"), Axis("mean squared error, at your b", (0, 220)), bowl, alt)
    reading = (
        f"Your line, ŷ = {slope:g}x + {intercept:g}, has a mean squared error of {error:.2f}. "
        f"The least possible is {best.mse(x, y):.2f}."
    )
    return View([fit, loss], reading)


@explorer(
    "descent",
    "Gradient descent, epoch by epoch",
    eta=Slider(
        f"Step size η (limit {1 / CARS:.5f})",
        [2e-5, 5e-5, *evenly(0.0001, 0.003, 0.0001)],
        0.001,
        mark=1 / CARS,
    ),
    epoch=Slider("Epoch", [*range(30), *range(30, EPOCHS + 1, 5)], 2, plays=True),
    python=f"""{LOAD_CARS}
    w = b = 0.0
    for epoch in range($epoch):
        miss = w * x + b - y
        w, b = w - $eta * 2 * miss @ x, b - $eta * 2 * miss.sum()
    print("w", w, "b", b, "MSE", ((w * x + b - y) ** 2).mean())
    """,
)
def descent(eta: float, epoch: int) -> View:
    x, y, best = _cars()
    # A step of η on the summed error is a step of Nη on the mean.
    path = train(x, y, steps=EPOCHS, lr=eta * CARS, init="zeros", record=1).history
    # From the lines, since a history marks a diverged run by an infinite last error.
    errors = np.mean((path.slope * x + path.intercept[:, None] - y) ** 2, axis=1)
    marks = [
        *(straight(x, path.slope[k], path.intercept[k], "", BLUE, opacity=0.2, size=1)
          for k in range(max(0, epoch - 8), epoch)),
        straight(x, best.slope, best.intercept, "least squares", GREEN, dashed=True),
        straight(x, path.slope[epoch], path.intercept[epoch], "the node", BLUE),
    ]  # fmt: skip
    fit = fit_chart(x, y, marks, "The cars, with the node's line at this epoch and before.", LABELS)
    marks = [
        line(path.steps, errors, "", BLUE),
        level(best.mse(x, y), "", GREEN),
        dots(epoch, errors[epoch], "", BLUE, size=5),
    ]
    alt = "The mean squared error against the epoch, with a dot at this epoch."
    y_axis = Axis("mean squared error", (10, max(1e3, 2 * errors.max())), log=True)
    diverging = errors[-1] > errors[0]
    note = "Diverging: each step overshoots by more than the last." if diverging else ""
    reading = (
        f"After epoch {epoch}, w = {number(path.slope[epoch, 0], 4)} and "
        f"b = {number(path.intercept[epoch], 4)}, and the mean squared error is "
        f"{number(errors[epoch], 4)}."
    )
    if diverging:
        reading += " The step size is above the limit, so the line never settles."
    elif path.intercept[1] > best.intercept:
        reading += " Each step overshoots, but by less than the last."
    return View([fit, Chart(Axis("epoch", (-2, EPOCHS + 2)), y_axis, marks, alt, note)], reading)
