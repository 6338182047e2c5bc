"""Charts as plain data. matplotlib draws them in files and notebooks, and Plot in the page."""

from lnnlib.charts.chart import Axis, Chart, Mark, area, dots, level, line, spans, upright
from lnnlib.charts.colours import BLUE, GREEN, GREY, INK, ORANGE, PINK, RED, depth_colour

__all__ = [
    "BLUE",
    "GREEN",
    "GREY",
    "INK",
    "ORANGE",
    "PINK",
    "RED",
    "Axis",
    "Chart",
    "Mark",
    "area",
    "depth_colour",
    "dots",
    "level",
    "line",
    "spans",
    "upright",
]
