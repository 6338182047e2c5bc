"""An explorer as HTML: native inputs, and its view of the defaults."""

import json

from lnnlib.display import markup
from lnnlib.display.markup import Markup, tag
from lnnlib.display.pictures import pictures
from lnnlib.explorers.controls import Box, Checks, Control, Menu, Slider, Subset, Upload
from lnnlib.explorers.explorer import Explorer, View

NOT_LIVE = (
    "Not live yet. In Jupyter, run this cell; just after installing, save and reload the browser "
    "tab. In the built book, view the page from a server (make serve)."
)
# Until the page's script can answer an input it is disabled. The address sets its value, so the
# browser must not restore an older one.
INPUT = {"disabled": True, "autocomplete": "off"}


def form(explorer: Explorer, view: View) -> Markup:
    status = tag("div", tag("p", NOT_LIVE, aria_live="polite"), class_="lnn-status")
    folds = (_fold(explorer.name, *fold) for fold in explorer.folds.items())
    declared = {name: one.describe() for name, one in explorer.controls.items()}
    return tag(
        "div",
        tag("div", tag("strong", explorer.title), _button("Reset"), class_="lnn-heading"),
        tag("div", *folds, status, class_="lnn-settings"),
        pictures(view.charts),
        tag("p", view.reading, class_="lnn-reading", role="status"),
        tag("div", markup.details(view), class_="lnn-details"),
        class_="lnn-explorer tex2jax_ignore mathjax_ignore",
        role="group",
        aria_label=explorer.title,
        id=f"explorer-{explorer.name}",
        data_explorer=explorer.name,
        data_controls=json.dumps(declared, ensure_ascii=False),
        data_python=bool(explorer.python),
    )


def _fold(explorer: str, title: str, controls: dict[str, Control]) -> Markup:
    grid = tag(
        "div", *(_control(explorer, *one) for one in controls.items()), class_="lnn-controls"
    )
    return tag("details", tag("summary", title), grid) if title else grid


def _control(explorer: str, name: str, declared: Control) -> Markup:
    identity = f"{explorer}-{name}"
    common = INPUT | {"id": identity, "name": name}
    element, parts = "div", [tag("label", declared.label, for_=identity)]
    match declared:
        case Slider():
            parts += _slider(identity, name, declared)
        case Menu():
            options = (
                tag("option", v, value=v, selected=v == declared.default) for v in declared.values
            )
            parts.append(tag("select", *options, **common))
        case Checks():
            element, parts = "fieldset", [tag("legend", declared.label)]
            for index, value in enumerate(declared.values):
                ticked = value in declared.default
                box = tag("input", type="checkbox", name=name, value=index, checked=ticked, **INPUT)
                parts.append(tag("label", box, f"{value:g}"))
        case Subset():
            element, parts = "fieldset", [tag("legend", declared.label)]
            parts += [_button("All"), Markup(" "), _button("None"), tag("div", class_="lnn-names")]
        case Box():
            common |= {"spellcheck": "false", "autocapitalize": "off"}
            parts.append(tag("input", type="text", placeholder=declared.placeholder, **common))
        case Upload():
            chooser = tag("input", type="file", aria_describedby=f"{identity}-name", **common)
            button = tag("span", "Choose a file", chooser, class_="lnn-chooser")
            chosen = tag("span", id=f"{identity}-name", class_="lnn-file")
            parts.append(tag("div", button, chosen, class_="lnn-track"))
    return tag(element, *parts, class_="lnn-control", data_control=name)


def _slider(identity: str, name: str, declared: Slider) -> list[Markup]:
    index, last = declared.values.index(declared.default), len(declared.values) - 1
    text, marked = declared.texts[index], None if declared.mark is None else f"{identity}-mark"
    slider = tag(
        "input", type="range", min=0, max=last, value=index, aria_valuetext=text, list=marked,
        id=identity, name=name, **INPUT,
    )  # fmt: skip
    parts = [
        tag("span", text, class_="lnn-value", aria_hidden="true"),
        tag("div", *([_button("Play")] if declared.plays else []), slider, class_="lnn-track"),
    ]
    if declared.mark is not None:
        below = sum(value <= declared.mark for value in declared.values) - 1
        parts.append(tag("datalist", tag("option", value=below), id=marked))
    return parts


def _button(text: str) -> Markup:
    return tag("button", text, type="button", class_=f"lnn-{text.lower()}", disabled=True)
