"""Figures, tables and explorers as a notebook's outputs, which the book's pages keep."""

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lnnlib import checks
from lnnlib.analysis.wording import as_text
from lnnlib.charts import Chart
from lnnlib.charts.layout import HEIGHT, WIDTH, lay_out
from lnnlib.display import markup
from lnnlib.display.drawing import as_svg, draw, styled
from lnnlib.display.markup import Markup, tag
from lnnlib.explorers import EXPLORERS
from lnnlib.explorers.explorer import Explorer, View
from lnnlib.jobs import finish


@dataclass(frozen=True, repr=False)
class Output:
    """Something that a notebook shows as HTML, or as a live `widget` where there is a kernel."""

    html: str
    text: str
    widget: Any = None

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        live = self.widget._repr_mimebundle_() if self.widget else {}
        return live | {"text/html": str(self.html), "text/plain": self.text}


def show(*charts: Chart, caption: str = "") -> Output:
    """Charts side by side, under one legend."""
    return figure(_pictures(charts), caption, " ".join(chart.alt for chart in charts))


def table(rows: Sequence[Sequence[Any]], caption: str = "") -> Output:
    """Rows as a table, with the header first."""
    texts = [[text if isinstance(text, str) else str(text) for text in row] for row in rows]
    return figure(markup.table(texts, caption), caption, as_text(texts))


def explore(name: str) -> Output:
    """The explorer of this name: ipywidgets in Jupyter, and native inputs in the book's pages."""
    from lnnlib.display.widgets import Panel

    explorer = EXPLORERS[checks.one_of("name", name, EXPLORERS)]
    view = finish(explorer.run({}), progress=False)
    return Output(_for_the_page(explorer, view), view.reading, Panel(explorer, view).box)


def figure(content: Markup, caption: str, text: str) -> Output:
    parts = [content, tag("figcaption", caption)] if caption else [content]
    return Output(tag("figure", *parts, class_="lnn-figure tex2jax_ignore mathjax_ignore"), text)


def image(svg: str, alt: str, width: int = WIDTH, height: int = HEIGHT) -> Markup:
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    style = "background:white;max-width:100%;height:auto"
    return tag("img", alt=alt, width=width, height=height, style=style, src=source)


def _pictures(charts: Sequence[Chart]) -> Markup:
    with styled():
        images = [image(as_svg(draw(lay_out(chart))), chart.alt) for chart in charts]
    legend = tag("div", markup.legend(charts), class_="lnn-legend")
    return markup.join([legend, tag("div", *images, class_="lnn-charts")])


def _for_the_page(explorer: Explorer, view: View) -> Markup:
    declared = explorer.controls.items()
    controls = [markup.control(f"{explorer.name}-{name}", name, one) for name, one in declared]
    return tag(
        "div",
        tag(
            "div",
            tag("strong", explorer.title),
            tag("button", "Reset", type="button", class_="lnn-reset", disabled=True),
            class_="lnn-heading",
        ),
        tag("div", *controls, class_="lnn-controls"),
        tag("progress", max=1, value=0, aria_label="Progress", style="visibility:hidden"),
        _pictures(view.charts),
        tag("p", view.reading, class_="lnn-reading", role="status"),
        tag("div", markup.details(view), class_="lnn-details"),
        tag(
            "p",
            "Not live yet: run this cell, or view the page from a server (make serve).",
            class_="lnn-status",
        ),
        class_="lnn-explorer tex2jax_ignore mathjax_ignore",
        role="group",
        aria_label=explorer.title,
        id=f"explorer-{explorer.name}",
        data_explorer=explorer.name,
        data_controls=json.dumps({name: one.describe() for name, one in declared}),
    )
