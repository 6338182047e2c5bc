"""Each kind of control as widgets. An input has a `value`, and calls `changed` when that moves."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from anywidget import AnyWidget
from traitlets import Bool, List, Unicode

from lnnlib.explorers.controls import Box, Checks, Menu, Slider, Subset

Changed = Callable[..., None]
ROW = {"flex_flow": "row wrap", "align_items": "center", "max_width": "100%"}
WHOLE_LABEL = {"description_width": "initial"}
FIELD = {"style": WHOLE_LABEL, "layout": {"width": "380px", "max_width": "100%"}}


class SliderInput:
    """While it plays, the panel calls `advance` after each answer, so it never runs ahead."""

    def __init__(self, control: Slider, changed: Changed) -> None:
        self.control, self.playing = control, False
        self.slider = widgets.SelectionSlider(
            options=list(zip(control.texts, control.values, strict=True)),
            value=control.default,
            description=control.label,
            **FIELD,
        )
        self.slider.observe(changed, "index")
        self.button = widgets.Button(description="Play", layout={"width": "5.5em"})
        self.button.on_click(self.toggle)
        parts = [self.button, self.slider] if control.plays else [self.slider]
        self.widget = widgets.HBox(parts, layout=ROW)

    @property
    def value(self) -> Any:
        return self.slider.value

    def reset(self) -> None:
        self.stop()
        self.slider.value = self.control.default

    def toggle(self, _: Any = None) -> None:
        if self.playing:
            self.stop()
        else:
            self.playing, self.button.description = True, "Pause"
            self.slider.index = (self.slider.index + 1) % len(self.control.values)

    def advance(self) -> None:
        if self.slider.index + 1 < len(self.control.values):
            self.slider.index += 1
        else:
            self.stop()

    def stop(self) -> None:
        self.playing, self.button.description = False, "Play"


class MenuInput:
    def __init__(self, control: Menu, changed: Changed) -> None:
        self.control = control
        self.widget = widgets.Dropdown(options=control.values, description=control.label, **FIELD)
        self.widget.observe(changed, "value")

    @property
    def value(self) -> str:
        return self.widget.value or self.control.default

    def reset(self) -> None:
        self.fill(self.control.values, self.control.default)

    def fill(self, options: Sequence[str], chosen: str) -> None:
        self.widget.options = tuple(options)
        self.widget.value = chosen if options else None


class BoxInput:
    def __init__(self, control: Box, changed: Changed) -> None:
        self.control = control
        text = {"description": control.label, "placeholder": control.placeholder}
        self.widget = widgets.Text(control.default, continuous_update=False, **text, **FIELD)
        self.widget.observe(changed, "value")

    @property
    def value(self) -> str:
        return self.widget.value

    def reset(self) -> None:
        self.widget.value = self.control.default


class TicksInput(AnyWidget):
    """`Checks`, or a `Subset`. ipywidgets' own boxes would read a column's name as TeX."""

    _esm = Path(__file__).with_name("ticks.mjs")
    label, touched = Unicode().tag(sync=True), Bool().tag(sync=True)
    names: Any = List().tag(sync=True)
    ticked: Any = List().tag(sync=True)

    def __init__(self, control: Checks | Subset, changed: Changed) -> None:
        super().__init__(label=control.label, layout={"width": "100%"})
        self.control, self.widget = control, self
        self.reset()
        self.observe(changed, "ticked")

    @property
    def value(self) -> Any:
        ticked = [option for option in self.options if _name(option) in self.ticked]
        return ticked if self.touched else self.control.default

    def reset(self) -> None:
        self.touched = False
        options = self.control.values if isinstance(self.control, Checks) else ()
        self.fill(options, self.control.default or ())

    def fill(self, options: Sequence[Any], chosen: Sequence[Any]) -> None:
        self.options = options
        self.names, self.ticked = list(map(_name, options)), list(map(_name, chosen))


def _name(option: Any) -> str:
    return option if isinstance(option, str) else f"{option:g}"
