"""Charts as inline SVG, with unseen circles whose titles show values on hovering."""

import re
from collections.abc import Sequence
from typing import Any

from lnnlib.charts import Chart
from lnnlib.charts.layout import lay_out
from lnnlib.display import markup
from lnnlib.display.drawing import as_svg, draw, styled
from lnnlib.display.markup import Markup, tag

TIPS_PER_MARK = 25


def picture(charts: Sequence[Chart]) -> Markup:
    drawn = tag("div", *map(_with_tips, charts), class_="lnn-charts")
    return markup.join([tag("div", markup.legend(charts)), drawn])


def _with_tips(chart: Chart) -> Markup:
    plan, tips = lay_out(chart), []
    with styled():
        figure = draw(plan)
        svg = as_svg(figure)
    for mark in plan["marks"]:
        points = [
            (x, y) for x, y, ok in zip(mark["x"], mark["y"], mark["inside"], strict=True) if ok
        ]
        points = points[:: 1 + len(points) // TIPS_PER_MARK]
        places: Any = figure.axes[0].transData.transform(points) if points else []
        for (x, y), (left, up) in zip(points, places, strict=True):
            text = f"{mark['label']}\n{chart.x.label}: {x:.4g}\n{chart.y.label}: {y:.4g}".strip()
            centre = {"cx": f"{left:.0f}", "cy": f"{plan['size'][1] - up:.0f}"}
            tips.append(tag("circle", tag("title", text), r=8, fill="transparent", **centre))
    svg = re.sub(r"<style.*?</style>", "", svg, count=1, flags=re.S)  # it would restyle the page
    svg = svg.replace("<svg ", '<svg style="width:100%;height:auto" ', 1)
    whole = Markup(svg.removesuffix("</svg>\n") + "".join(tips) + "</svg>")
    return tag("div", whole, role="img", aria_label=chart.alt, style="background:white")
