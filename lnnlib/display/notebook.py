"""Figures, tables and explorers as a notebook's outputs, which the book's pages keep."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lnnlib import checks
from lnnlib.charts import Chart
from lnnlib.display import markup
from lnnlib.display.form import form
from lnnlib.display.markup import Markup, tag
from lnnlib.display.pictures import pictures
from lnnlib.display.theme import DARK_THEME
from lnnlib.explorers import EXPLORERS
from lnnlib.jobs import finish
from lnnlib.text.wording import as_text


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
        return live | {"text/html": DARK_THEME + self.html, "text/plain": self.text}


def show(*charts: Chart, caption: str = "") -> Output:
    """Charts side by side, under one legend."""
    return figure(pictures(charts), caption, " ".join(chart.alt for chart in charts))


def table(rows: Sequence[Sequence[Any]], caption: str = "") -> Output:
    """Rows as a table, with the header first."""
    texts = [[text if isinstance(text, str) else str(text) for text in row] for row in rows]
    return figure(markup.html_table(texts, caption), caption, as_text(texts))


def explore(name: str) -> Output:
    """The explorer of this name: ipywidgets in Jupyter, and native inputs in the book's pages."""
    from lnnlib.display.widgets import Panel

    explorer = EXPLORERS[checks.one_of("name", name, EXPLORERS)]
    view = finish(explorer.run({}), progress=False)
    return Output(form(explorer, view), view.reading, Panel(explorer, view).box)


def figure(content: Markup, caption: str, text: str) -> Output:
    parts = [content, tag("figcaption", caption)] if caption else [content]
    return Output(tag("figure", *parts, class_="lnn-figure tex2jax_ignore mathjax_ignore"), text)
