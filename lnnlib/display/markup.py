"""HTML for legends and tables. All text passes through `tag`, so it stays text."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from lnnlib.charts import Chart, Mark
from lnnlib.explorers.explorer import Captioned, View
from lnnlib.text.wording import Rows

SWATCHES = {"line": "━", "dots": "●", "area": "■", "spans": "┃"}


class Markup(str):
    """Text that is already HTML."""


def join(parts: Sequence[str]) -> Markup:
    return Markup("".join(part if isinstance(part, Markup) else escape(part) for part in parts))


def tag(element: str, /, *children: str, **attributes: Any) -> Markup:
    """An element. In an attribute's name `_` stands for `-`, and a trailing one is dropped."""
    pairs = (
        f' {name.rstrip("_").replace("_", "-")}="{"" if value is True else escape(str(value))}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    closing = "" if element in ("img", "input") else f"</{element}>"
    return Markup(f"<{element}{''.join(pairs)}>{join(children)}{closing}")


def legend(charts: Sequence[Chart]) -> Markup:
    """Each label once. A chart's entries wrap as a group."""
    groups, seen = [], {""}
    for chart in charts:
        entries = []
        for mark in chart.marks:
            if mark.label not in seen:
                seen.add(mark.label)
                entries += [_entry(mark), Markup(" ")]
        groups.append(tag("span", *entries, style="display:inline-block"))
    return join(groups)


def _entry(mark: Mark) -> Markup:
    shape = "╍" if mark.dashed else SWATCHES[mark.kind]
    style = f"color:{mark.colour};opacity:{max(mark.opacity, 0.5)}"
    swatch = tag("span", shape, class_="lnn-swatch", style=style, aria_hidden="true")
    return tag("span", swatch, f" {mark.label}", style="white-space:nowrap;margin:0 0.3em")


def html_table(rows: Rows, caption: str = "") -> Markup:
    header, *body = rows
    element = tag(
        "table",
        tag("thead", tag("tr", *(tag("th", text, scope="col") for text in header))),
        tag("tbody", *(_row(*row) for row in body)),
        cellpadding=6,  # for widgets, which have no style sheet
    )
    label = caption or f"Table of {', '.join(header)}"
    return tag("div", element, class_="lnn-table", tabindex=0, role="group", aria_label=label)


def _row(first: str, *rest: str) -> Markup:
    return tag("tr", tag("th", first, scope="row"), *map(_cell, rest))


def _cell(text: str) -> Markup:
    """A range does not wrap, and a ± stays with its number."""
    parts = re.split(r"(± \S+|\d+–\d+)", text)
    parts[1::2] = [tag("span", part, style="white-space:nowrap") for part in parts[1::2]]
    return tag("td", *parts)


def details(view: View) -> Markup:
    """What follows an explorer's reading: its notes and tables."""
    tables = [
        _captioned(one, unfold=not view.charts) if isinstance(one, Captioned) else html_table(one)
        for one in view.tables
    ]
    return join([*(tag("p", note) for note in view.notes), *tables])


def _captioned(one: Captioned, unfold: bool) -> Markup:
    parts = tag("summary", one.caption), html_table(one.rows, one.caption)
    return tag("details", *parts, open=unfold or not one.folded)
