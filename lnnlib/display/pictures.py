"""Charts as images in HTML, which need no script to show."""

import base64
from collections.abc import Sequence

from lnnlib.charts import Chart
from lnnlib.charts.layout import HEIGHT, WIDTH, lay_out
from lnnlib.display import markup
from lnnlib.display.drawing import as_svg, draw, styled
from lnnlib.display.markup import Markup, tag


def image(svg: str, alt: str, width: int = WIDTH, height: int = HEIGHT) -> Markup:
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    style = "background:white;max-width:100%;height:auto"
    return tag("img", alt=alt, width=width, height=height, style=style, src=source)


def pictures(charts: Sequence[Chart]) -> Markup:
    with styled():
        images = [image(as_svg(draw(lay_out(chart))), chart.alt) for chart in charts]
    legend = tag("div", markup.legend(charts), class_="lnn-legend")
    return markup.join([legend, tag("div", *images, class_="lnn-charts")])
