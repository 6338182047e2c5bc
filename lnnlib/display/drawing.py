"""Draw a chart with matplotlib. One point is one pixel of the page."""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lnnlib.charts import INK, Chart
from lnnlib.charts.layout import FONT, NOTE_FONT, NOTE_LINE, lay_out

STYLE: Any = {
    "font.size": FONT,
    "font.family": ["sans-serif", "DejaVu Sans"],  # the second has the superscripts
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "text.color": INK,
    "text.parse_math": False,  # a column called "$ per $" stays text
    "text.usetex": False,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.spines.bottom": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "lnnlib",
    "savefig.bbox": "standard",
}
SLANTED = {"ha": "right", "rotation": 45, "rotation_mode": "anchor"}
ARROWHEADS = {"above": "^", "below": "v", "left": "<", "right": ">"}
_styling = threading.RLock()  # matplotlib's settings are global, and explorers draw on threads


@contextmanager
def styled() -> Iterator[None]:
    with _styling, matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser picks SVG's fonts
        yield


def canvas(width: float, height: float) -> Figure:
    return Figure((width / 72, height / 72), dpi=72)


def as_svg(figure: Figure) -> str:
    text = io.StringIO()
    empty = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    figure.savefig(text, format="svg", transparent=True, metadata=empty)
    svg = text.getvalue()[text.getvalue().index("<svg") :]
    return re.sub(r"<(path|use) [^>]*>", _coarser, svg)


def _coarser(shape: re.Match[str]) -> str:
    """Millionths of a pixel would be a third of a picture's weight."""
    return re.sub(r"(?<=\.\d\d)\d+", "", shape[0]).replace(" \n", " ")


def save(chart: Chart, path: str | Path) -> None:
    """Write a chart, with its legend, in the format that the file's name ends in."""
    with styled():
        figure = draw(lay_out(chart))
        add_legend(figure.axes[0], loc="upper left", bbox_to_anchor=(1, 1.05))
        figure.savefig(path, dpi=216, bbox_inches="tight", facecolor="white")


def add_legend(axes: Axes, **place: Any) -> None:
    """Each label once, as plain text."""
    handles, labels = axes.get_legend_handles_labels()
    if entries := dict(zip(labels, handles, strict=True)):
        for text in axes.legend(entries.values(), entries, frameon=False, **place).get_texts():
            text.set_parse_math(False)


def draw(plan: dict[str, Any]) -> Figure:
    """Draw a chart that `lay_out` has settled."""
    (width, height), margin, x, y = plan["size"], plan["margins"], plan["x"], plan["y"]
    left, bottom = margin["left"] / width, margin["bottom"] / height
    right, top = 1 - margin["right"] / width, 1 - margin["top"] / height
    figure = canvas(width, height)
    axes = figure.add_axes((left, bottom, right - left, top - bottom))
    axes.set(xscale="log" if x["log"] else "linear", yscale="log" if y["log"] else "linear")
    axes.set(xlim=x["limits"], ylim=y["limits"])
    # Plain text and two sets of lines draw three times as fast as matplotlib's own ticks.
    axes.set_axis_off()
    grid: Any = {"colors": INK, "alpha": 0.12, "linewidth": 1, "zorder": 0}
    axes.vlines(x["ticks"], *y["limits"], **grid)
    axes.hlines(y["ticks"], *x["limits"], **grid)
    lean: Any = SLANTED if x["slanted"] else {"ha": "center"}
    for tick, name in zip(x["ticks"], x["names"], strict=True):
        axes.text(tick, -0.04, name, transform=axes.get_xaxis_transform(), va="top", **lean)
    for tick, name in zip(y["ticks"], y["names"], strict=True):
        axes.text(-0.02, tick, name, transform=axes.get_yaxis_transform(), ha="right", va="center")
    figure.text((left + right) / 2, (margin["note"] + 5) / height, x["label"], ha="center")
    figure.text(2 / width, 1 - 13 / height, y["label"], weight="bold")
    draw_marks(axes, plan)
    for row, text in enumerate(reversed(plan["note"].splitlines())):
        place = 0.5, (4 + NOTE_LINE * row) / height
        figure.text(*place, text, ha="center", size=NOTE_FONT, style="italic")
    return figure


def draw_marks(axes: Axes, plan: dict[str, Any]) -> None:
    for order, mark in enumerate(plan["marks"], 1):
        _draw_mark(axes, mark, order)
    for stray in plan["strays"]:
        style: Any = {"color": stray["colour"], "markersize": 6, "clip_on": False, "zorder": 1e6}
        axes.plot(stray["x"], stray["y"], ARROWHEADS[stray["side"]], **style)


def _draw_mark(axes: Axes, mark: dict[str, Any], order: int) -> None:
    x, y, top = (np.array(mark[name], float) for name in ("x", "y", "top"))  # a gap becomes NaN
    size = mark["size"]
    style = {"color": mark["colour"], "alpha": mark["opacity"], "label": mark["label"]}
    style["zorder"] = order
    match mark["kind"]:
        case "line":
            axes.plot(x, y, linewidth=size, linestyle="--" if mark["dashed"] else "-", **style)
        case "dots":
            axes.plot(x, y, "o", markersize=2 * size, markeredgewidth=0, **style)
        case "area":
            axes.fill_between(x, y, top, linewidth=0, **style)
        case "spans":
            axes.vlines(x, y, top, linewidth=size, **style)
        case "tiles":
            axes.bar(x, 1, 1, y - 0.5, **style | {"color": mark["fills"]})
