"""Charts as images in HTML. Each carries its numbers, so that a page can save them."""

import base64
import json
from collections.abc import Sequence
from typing import Any

from lnnlib.charts import Chart
from lnnlib.charts.layout import HEIGHT, WIDTH, lay_out
from lnnlib.display import markup
from lnnlib.display.markup import Markup, tag
from lnnlib.jobs import IN_BROWSER


def image(svg: str, alt: str, width: int = WIDTH, height: int = HEIGHT, **more: Any) -> Markup:
    style = "background:white;max-width:100%;height:auto;vertical-align:top"
    source = _embedded("image/svg+xml", svg)
    return tag("img", alt=alt, width=width, height=height, style=style, src=source, **more)


def pictures(charts: Sequence[Chart]) -> Markup:
    legend = tag("div", markup.legend(charts), class_="lnn-legend")
    return markup.join([legend, tag("div", *map(_picture, charts), class_="lnn-charts")])


def _picture(chart: Chart) -> Markup:
    plan = lay_out(chart)
    numbers = _embedded("application/json", json.dumps(plan, separators=(",", ":")))
    if IN_BROWSER:  # there is no matplotlib, so the page draws it
        return tag("div", data_chart=numbers)
    from lnnlib.display.drawing import as_svg, draw, styled

    with styled():
        svg = as_svg(draw(plan))
    alt = " ".join([chart.alt, *plan["note"].splitlines()])
    return image(svg, alt, *plan["size"], data_chart=numbers)


def _embedded(kind: str, text: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(text.encode()).decode()}"
