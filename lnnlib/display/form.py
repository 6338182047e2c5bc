"""An explorer as HTML: native inputs, and its view of the defaults."""

import json

from lnnlib.display import markup
from lnnlib.display.markup import Markup, tag
from lnnlib.display.pictures import pictures
from lnnlib.explorers.controls import Box, Checks, Control, Menu, Slider, Subset, Upload
from lnnlib.explorers.explorer import Explorer, View


def form(explorer: Explorer, view: View) -> Markup:
    declared = explorer.controls.items()
    controls = [_control(f"{explorer.name}-{name}", name, one) for name, one in declared]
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
        pictures(view.charts),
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


def _control(identity: str, name: str, declared: Control) -> Markup:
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
        case Subset():
            return tag("fieldset", tag("legend", declared.label), class_="lnn-control")
        case Box():
            parts = [label, tag("input", type="text", placeholder=declared.hint, **common)]
        case Upload():
            parts = [label, tag("input", type="file", **common)]
    return tag("div", *parts, class_="lnn-control")


def _box(name: str, index: int, checked: bool) -> Markup:
    return tag("input", type="checkbox", name=name, value=index, checked=checked, disabled=True)
