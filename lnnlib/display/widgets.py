"""An explorer as ipywidgets."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

import ipywidgets as widgets

from lnnlib.charts import Chart
from lnnlib.charts.layout import lay_out
from lnnlib.display import markup
from lnnlib.display.drawing import as_svg, draw, styled
from lnnlib.display.markup import Markup, tag
from lnnlib.explorers.controls import Checks, Control, Menu, Slider, Upload
from lnnlib.explorers.explorer import Explorer, View

FRAME_MILLISECONDS = 200
TIPS_PER_MARK = 25
ROW = {"flex_flow": "row wrap", "align_items": "center"}


class Panel:
    """The controls and the result. One thread does the work, always for the newest settings."""

    def __init__(self, explorer: Explorer, view: View) -> None:
        self.explorer, self.newest, self.quiet = explorer, 0, False
        self.worker = ThreadPoolExecutor(1)
        self.inputs = {name: _input(control) for name, control in explorer.controls.items()}
        self.progress = widgets.FloatProgress(max=1, layout={"visibility": "hidden"})
        # One element that is replaced whole never flickers, as a cleared output would.
        self.picture, self.reading, self.details = widgets.HTML(), widgets.HTML(), widgets.HTML()
        reset = widgets.Button(description="Reset")
        reset.on_click(self.reset)
        controls = [_labelled(explorer.controls[name], one) for name, one in self.inputs.items()]
        heading = widgets.HTML(tag("strong", explorer.title))
        top = widgets.HBox([heading, reset, self.progress], layout=ROW)
        rows = [top, widgets.HBox(controls, layout=ROW), self.picture, self.reading, self.details]
        self.box = widgets.VBox(rows)
        self.present(view)
        for one in self.inputs.values():
            one.observe(self.request, "value")

    def reset(self, _: Any = None) -> None:
        self.quiet = True
        for name, control in self.explorer.controls.items():
            if isinstance(control, Menu):
                self.inputs[name].options = control.values
            self.inputs[name].value = () if isinstance(control, Upload) else control.default
        self.quiet = False
        self.request()

    def request(self, _: Any = None) -> None:
        if not self.quiet:
            self.newest += 1
            values = {name: _value(one) for name, one in self.inputs.items()}
            self.pending = self.worker.submit(self.answer, self.newest, values)

    def answer(self, ticket: int, values: dict[str, Any]) -> None:
        try:
            with closing(self.explorer.run(values)) as job:
                while ticket == self.newest:
                    self.progress.value = next(job)
                    self.progress.layout.visibility = "visible"
        except StopIteration as end:
            self.present(end.value)
        except Exception as error:  # a thread's exception would otherwise vanish
            self.present(View([], f"This explorer failed: {error!r}"))
        self.progress.layout.visibility = "hidden"

    def present(self, view: View) -> None:
        if view.charts:
            legend = tag("div", markup.legend(view.charts), style="padding:0 4px")
            charts = map(_with_tips, view.charts)
            self.picture.value = tag("div", legend, *charts, style="background:white;color:#1f2430")
        self.picture.layout.display = None if view.charts else "none"
        self.reading.value = tag("p", view.reading, role="status", style="line-height:1.5")
        self.details.value = markup.details(view)
        self.quiet = bool(view.menus)
        for name, (options, chosen) in view.menus.items():
            self.inputs[name].options, self.inputs[name].value = options, chosen
        self.quiet = False


def _input(control: Control) -> Any:
    common = {"description": control.label, "style": {"description_width": "initial"}}
    common |= {"layout": {"width": "380px", "max_width": "100%"}}
    match control:
        case Slider():
            options = list(zip(control.texts, control.values, strict=True))
            return widgets.SelectionSlider(options=options, value=control.default, **common)
        case Menu():
            return widgets.Dropdown(options=control.values, value=control.default, **common)
        case Checks():
            return widgets.SelectMultiple(options=control.values, value=control.default, **common)
        case Upload():
            return widgets.FileUpload(description=control.label, layout=common["layout"])


def _labelled(control: Control, widget: Any) -> Any:
    if not (isinstance(control, Slider) and control.plays):
        return widget
    play = widgets.Play(widget.index, max=len(control.values) - 1, interval=FRAME_MILLISECONDS)
    widgets.link((play, "value"), (widget, "index"))
    return widgets.HBox([play, widget], layout=ROW)


def _value(widget: Any) -> Any:
    if isinstance(widget, widgets.FileUpload):
        return bytes(widget.value[0]["content"]) if widget.value else None
    return widget.value


def _with_tips(chart: Chart) -> Markup:
    """The chart as inline SVG, with unseen circles whose titles show values on hovering."""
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
    picture = Markup(svg.removesuffix("</svg>\n") + "".join(tips) + "</svg>")
    style = "display:inline-block;width:370px;max-width:100%"
    return tag("div", picture, role="img", aria_label=chart.alt, style=style)
