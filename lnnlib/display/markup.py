"""HTML for legends, tables and controls. All text passes through `tag`, so it stays text."""

from collections.abc import Sequence
from html import escape
from typing import Any

from lnnlib.analysis.wording import Rows
from lnnlib.charts import Chart, Mark
from lnnlib.explorers.controls import Checks, Control, Menu, Slider, Upload
from lnnlib.explorers.explorer import View

SWATCHES = {"line": "━", "dots": "●", "band": "■", "spans": "┃"}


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


def table(rows: Rows, caption: str = "") -> Markup:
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
    cells = (tag("td", text.replace("–", "–\u2060")) for text in rest)  # a range does not wrap
    return tag("tr", tag("th", first, scope="row"), *cells)


def details(view: View) -> Markup:
    """What follows an explorer's reading: its notes and tables."""
    return join([*(tag("p", note) for note in view.notes), *map(table, view.tables)])


def control(identity: str, name: str, declared: Control) -> Markup:
    """A native input. It stays disabled until the page's script can answer it."""
    common = {"id": identity, "name": name, "disabled": True}
    label = tag("label", declared.label, for_=identity)
    match declared:
        case Slider():
            index = declared.values.index(declared.default)
            text = declared.texts[index]
            play = tag("button", "Play", type="button", class_="lnn-play", disabled=True)
            slider = tag(
                "input", type="range", min=0, max=len(declared.values) - 1, value=index,
                aria_valuetext=text, list=declared.mark and f"{identity}-mark", **common,
            )  # fmt: skip
            parts = [label, tag("span", text, class_="lnn-value", aria_hidden="true")]
            parts.append(
                tag("div", *([play] if declared.plays else []), slider, class_="lnn-track")
            )
            if declared.mark:
                below = sum(value <= declared.mark for value in declared.values) - 1
                parts.append(tag("datalist", tag("option", value=below), id=f"{identity}-mark"))
        case Menu():
            options = (
                tag("option", v, value=v, selected=v == declared.default) for v in declared.values
            )
            parts = [label, tag("select", *options, **common)]
        case Checks():
            boxes = (
                tag("label", _box(name, index, value in declared.default), f"{value:g}")
                for index, value in enumerate(declared.values)
            )
            return tag("fieldset", tag("legend", declared.label), *boxes, class_="lnn-control")
        case Upload():
            parts = [label, tag("input", type="file", **common)]
    return tag("div", *parts, class_="lnn-control")


def _box(name: str, index: int, checked: bool) -> Markup:
    return tag("input", type="checkbox", name=name, value=index, checked=checked, disabled=True)
