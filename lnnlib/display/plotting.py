"""Charts as an ordinary matplotlib figure, with real axes, for a reader to restyle and save."""

import io
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.axis import Axis as Ruler
from matplotlib.figure import Figure

from lnnlib.charts import Axis, Chart
from lnnlib.charts.layout import lay_out
from lnnlib.display.drawing import add_legend, draw_marks

INCHES = 4.8, 4.0


class Plot(Figure):
    """A figure that a notebook shows even where pyplot has never been imported."""

    def _repr_png_(self) -> bytes:
        self.savefig(picture := io.BytesIO(), format="png")
        return picture.getvalue()


def as_figure(charts: Sequence[Chart]) -> Figure:
    """Two charts to a row, each over its own legend."""
    columns, rows = min(len(charts), 2), (len(charts) + 1) // 2
    figure = Plot((INCHES[0] * columns, INCHES[1] * rows), layout="constrained")
    for place, chart in enumerate(charts, 1):
        _draw(figure.add_subplot(rows, columns, place), chart)
    return figure


def _draw(axes: Axes, chart: Chart) -> None:
    plan = lay_out(chart)
    axes.set(xscale="log" if chart.x.log else "linear", yscale="log" if chart.y.log else "linear")
    draw_marks(axes, plan)
    _rule(axes.xaxis, chart.x)
    _rule(axes.yaxis, chart.y)
    axes.set(xlim=plan["x"]["limits"], ylim=plan["y"]["limits"])
    axes.set_title(plan["note"], size="small", style="italic", parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)
    axes.set_axisbelow(True)
    columns = 3 if all(len(mark.label) < 16 for mark in chart.marks) else 2
    add_legend(
        axes, loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=columns, fontsize="small"
    )


def _rule(ruler: Ruler, axis: Axis) -> None:
    ruler.set_label_text(axis.label, parse_math=False)  # a column called "$ per $" stays text
    if axis.ticks:
        ruler.set_ticks(list(axis.ticks), list(axis.ticks.values()), parse_math=False)
