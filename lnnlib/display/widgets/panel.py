"""The controls, the status and the result, and the thread that keeps them in step."""

import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from contextvars import copy_context
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from lnnlib.display import markup
from lnnlib.display.markup import Markup, tag
from lnnlib.display.theme import DARK_THEME
from lnnlib.display.widgets.files import Downloads, UploadInput
from lnnlib.display.widgets.inputs import ROW, BoxInput, MenuInput, SliderInput, TicksInput
from lnnlib.display.widgets.picture import picture
from lnnlib.display.widgets.status import Status
from lnnlib.explorers.controls import Box, Checks, Control, Menu, Slider, Subset, Upload
from lnnlib.explorers.explorer import Explorer, View

FRAME_SECONDS = 0.2
STYLE = tag("style", Markup(Path(__file__).with_suffix(".css").read_text("utf-8")))


class _Frame(widgets.VBox):
    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """As in ipywidgets 8. Version 7, which Colab has, lacks it."""
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {"application/vnd.jupyter.widget-view+json": view}


class Panel:
    """One thread does the work, always for the newest settings, whose ticket is `newest`."""

    def __init__(self, explorer: Explorer, view: View) -> None:
        self.explorer, self.newest, self.quiet = explorer, 0, False
        self.worker, self.lock = ThreadPoolExecutor(1), threading.RLock()
        self.inputs = {name: self._input(control) for name, control in explorer.controls.items()}
        # One element that is replaced whole never flickers, as a cleared output would.
        self.shown, self.result = widgets.HTML(), widgets.VBox()
        self.status = Status(self.result)
        self.downloads = Downloads(self.status)
        self.result.children = [self.shown, self.downloads]
        reset = widgets.Button(description="Reset")
        reset.on_click(self.reset)
        heading = widgets.HTML(markup.join([STYLE, DARK_THEME, tag("strong", explorer.title)]))
        top = widgets.HBox([heading, reset], layout=ROW)
        folds = (self._fold(*fold) for fold in explorer.folds.items())
        self.box = _Frame([top, *folds, self.status.line, self.result])
        self.box.add_class("lnn-panel")
        self._present(view, _html(view))

    def reset(self, _: Any = None) -> None:
        with self._quietly():
            for one in self.inputs.values():
                one.reset()
        self.request()

    def request(self, _: Any = None) -> None:
        with self.lock, self.status.showing_errors():
            if not self.quiet:
                self.newest += 1
                self.status.begin()
                values = {name: one.value for name, one in self.inputs.items()}
                # ipykernel 7.0 can send nothing from a thread that lacks the caller's context.
                in_context = copy_context().run
                self.pending = self.worker.submit(in_context, self._answer, self.newest, values)

    def _input(self, control: Control) -> Any:
        match control:
            case Slider():
                return SliderInput(control, self.request)
            case Menu():
                return MenuInput(control, self.request)
            case Box():
                return BoxInput(control, self.request)
            case Checks() | Subset():
                return TicksInput(control, self.request)
            case Upload():
                return UploadInput(control, self._new_file, self._hold)

    def _fold(self, title: str, names: Iterable[str]) -> Any:
        row = widgets.HBox([self.inputs[name].widget for name in names], layout=ROW)
        if not title:
            return row
        fold = widgets.Accordion([row], selected_index=None)
        fold.set_title(0, title)
        return fold

    def _hold(self, state: str, reason: str) -> None:
        with self.lock:
            self.newest += 1
            self.status.say(state, reason)

    def _new_file(self) -> None:
        with self._quietly():
            for name, control in self.explorer.controls.items():
                if control.describe().get("private") and not isinstance(control, Upload):
                    self.inputs[name].reset()
        self.request()

    def _answer(self, ticket: int, values: dict[str, Any]) -> None:
        next_frame = time.monotonic() + FRAME_SECONDS
        with self.status.showing_errors():
            if view := self._compute(ticket, values):
                html = _html(view)
                with self.lock:
                    if ticket == self.newest:
                        self._present(view, html)
                    elif view.charts:  # a drag shows its way, still marked as old
                        self.shown.value = html
        for one in self.inputs.values():
            if isinstance(one, SliderInput) and one.playing and ticket == self.newest:
                time.sleep(max(0, next_frame - time.monotonic()))
                with self.lock:
                    if one.playing and ticket == self.newest:
                        one.advance() if self.status.state == "current" else one.stop()

    def _compute(self, ticket: int, values: dict[str, Any]) -> View | None:
        """None if newer settings came first."""
        with closing(self.explorer.run(values)) as job:
            while ticket == self.newest:
                try:
                    share = next(job)
                except StopIteration as end:
                    return end.value
                with self.lock:
                    if ticket == self.newest:
                        self.status.progress(share)
        return None

    def _present(self, view: View, html: Markup) -> None:
        with self._quietly():
            for name, (options, chosen) in view.menus.items():
                self.inputs[name].fill(options, chosen)
        self.shown.value = html
        self.downloads.offer(view.files)
        if view.charts:
            self.status.say("current")
        else:
            self.status.say("failed", view.reading, old=False)

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        """Set controls without asking for an answer. The reader's own changes wait their turn."""
        with self.lock:
            self.quiet = True
            try:
                yield
            finally:
                self.quiet = False


def _html(view: View) -> Markup:
    """A refusal has no charts, and its reading goes beside the controls."""
    answer = [picture(view.charts), tag("p", view.reading, role="status")] if view.charts else []
    return markup.join([*answer, markup.details(view)])
