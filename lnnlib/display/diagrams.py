"""Drawings of nodes and networks."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.transforms import IdentityTransform

from lnnlib.charts import BLUE, GREY, INK, RED
from lnnlib.display.drawing import as_svg, canvas, styled
from lnnlib.display.markup import tag
from lnnlib.display.notebook import Output, figure
from lnnlib.display.pictures import image

Point = tuple[float, float]
WIDTH, RADIUS = 360, 19
PIXELS = IdentityTransform()


def node(inputs: Sequence[str], weights: Sequence[str], inside: str, caption: str) -> Output:
    """One node, with labelled inputs and weights."""
    height, centre = 55 * len(inputs), (215, 55 * len(inputs) / 2)
    with styled():
        sheet = canvas(WIDTH, height)
        for row, (name, weight) in enumerate(zip(inputs, weights, strict=True)):
            place = (45, height - 27.5 - 55 * row)
            _shape(sheet, place, name, GREY)
            _arrow(sheet, place, centre, weight, head=32)
        _shape(sheet, centre, inside, BLUE, radius=30)
        _arrow(sheet, centre, (325, centre[1]), tail=32)
        _shape(sheet, (325, centre[1]), "ŷ", GREY)
        alt = f"Inputs {', '.join(inputs)} feed one node by arrows weighted {', '.join(weights)}."
        return _output(sheet, f"{alt} The node is marked {inside}, and its output is ŷ.", caption)


def network(sizes: Sequence[int], caption: str) -> Output:
    """Layers of nodes. With one node a layer, the weights and biases are named."""
    height, narrow = 48 * max(sizes) + 26, max(sizes) == 1
    columns = [
        [(25 + 310 * k / (len(sizes) - 1), height / 2 + 48 * (i - (n - 1) / 2)) for i in range(n)]
        for k, n in enumerate(sizes)
    ]
    with styled():
        sheet = canvas(WIDTH, height)
        for place in columns[0]:
            _shape(sheet, place, "x", GREY)
        for layer, (sources, targets) in enumerate(pairwise(columns), 1):
            index = _subscript(layer)
            for target in targets:
                _shape(sheet, target, f"+b{index}" if narrow else "φ", BLUE)
                for source in sources:
                    _arrow(sheet, source, target, f"×w{index}" if narrow else "")
        alt = f"Columns of {', '.join(map(str, sizes))} circles, each joined to the next by arrows."
        return _output(sheet, alt, caption)


def two_passes(caption: str) -> Output:
    """The moment shortcut at depth 3: h goes forwards, δ goes backwards, and they meet."""
    with styled():
        sheet = canvas(WIDTH, 255)
        _text(sheet, (WIDTH / 2, 243), "forwards, from h₀ = $g_m$", weight="bold")
        _text(sheet, (WIDTH / 2, 12), "backwards, from δ₃ = 1", weight="bold")
        for number, x in enumerate((50, 180, 310), 1):
            before, layer, after = (_subscript(number + k) for k in (-1, 0, 1))
            _shape(sheet, (x, 198), f"h{before}", BLUE)
            _shape(sheet, (x, 50), f"δ{layer}", RED)
            _text(sheet, (x, 124), f"∂J/∂w{layer}\n= δ{layer} h{before}")
            for y in (198, 50):
                _arrow(sheet, (x, y), (x, 124))
            if number < 3:
                _arrow(sheet, (x, 198), (x + 130, 198), f"×w{layer}")
                _text(sheet, (x + 60, 184), f"+ b{layer} $g_c$")
                _arrow(sheet, (x + 130, 50), (x, 50), f"×w{after}")
        alt = (
            "A row of three h's with arrows to the right, above a row of three δ's with arrows to "
            "the left. Between the rows, each weight's gradient is an h times the δ below it."
        )
        return _output(sheet, alt, caption)


def training_and_testing(caption: str) -> Output:
    rows = {
        125: ("Training", "inputs and\ntargets", "adjust the\nweights", "trained\nnetwork"),
        35: ("Testing", "unseen\ninputs", "trained\nnetwork", "predictions\nto score"),
    }
    with styled():
        sheet = canvas(WIDTH, 175)
        for y, (title, *stages) in rows.items():
            _text(sheet, (WIDTH / 2, y + 36), title, weight="bold")
            for x, stage in zip((50, 180, 310), stages, strict=True):
                edge = BLUE if "network" in stage else GREY
                box = {"boxstyle": "round,pad=0.5", "facecolor": "none", "edgecolor": edge}
                _text(sheet, (x, y), stage, bbox=box | {"linewidth": 1.5})
            for x in (50, 180):
                _arrow(sheet, (x, y), (x + 130, y), tail=45, head=45)
        alt = (
            "Two flows. In training, inputs and targets adjust the weights to give a trained "
            "network. In testing, unseen inputs go through it to give predictions to score."
        )
        return _output(sheet, alt, caption)


def _subscript(digit: int) -> str:
    return chr(ord("₀") + digit)


def _text(sheet: Figure, place: Point, text: str, **style: Any) -> None:
    style |= {"ha": "center", "va": "center", "size": 14, "parse_math": True}
    sheet.text(*place, text, transform=PIXELS, **style)


def _shape(sheet: Figure, place: Point, text: str, colour: str, radius: float = RADIUS) -> None:
    sheet.add_artist(Circle(place, radius, fill=False, color=colour, linewidth=2, transform=PIXELS))
    _text(sheet, place, text)


def _arrow(
    sheet: Figure, start: Point, end: Point, label: str = "", tail: float = 21, head: float = 21
) -> None:
    ends: Any = {"shrinkA": tail, "shrinkB": head, "arrowstyle": "-|>", "mutation_scale": 12}
    sheet.add_artist(FancyArrowPatch(start, end, color=INK, transform=PIXELS, **ends))
    _text(sheet, (0.55 * start[0] + 0.45 * end[0], 0.55 * start[1] + 0.45 * end[1] + 12), label)


def _output(sheet: Figure, alt: str, caption: str) -> Output:
    picture = image(as_svg(sheet), alt, WIDTH, round(sheet.bbox.height))
    return figure(tag("div", picture, class_="lnn-charts"), caption, alt)
