"""The line beside an explorer's controls: loading, computing, current or failed."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets

from lnnlib.display.markup import tag

SECONDS_BETWEEN_GUESSES = 0.7


class Status:
    """In every state but "current", `result` is marked as old."""

    def __init__(self, result: Any) -> None:
        self.result, self.line = result, widgets.HTML()
        self.say("current")

    def say(self, state: str, text: str = "", *, old: bool = True) -> None:
        self.state, self.text = state, text
        old = old and state != "current"
        whole = f"{text} What is below is old." if old else text
        self.line.value = tag("p", whole, role="status", data_state=state)
        (self.result.add_class if old else self.result.remove_class)("lnn-old")

    def begin(self) -> None:
        self.began = self.guessed = time.monotonic()
        self.say("computing", "Computing.")

    def progress(self, share: float) -> None:
        now = time.monotonic()
        if share and now - self.guessed > SECONDS_BETWEEN_GUESSES:
            self.guessed, left = now, (now - self.began) * (1 - share) / share
            wait = f"{math.ceil(left)} s" if left < 90 else f"{math.ceil(left / 60):,} min"
            self.say("computing", f"Computing: about {wait} left.")

    @contextmanager
    def showing_errors(self, *, old: bool = True) -> Iterator[None]:
        """Jupyter shows the reader no exception from a thread or from a widget's handler."""
        try:
            yield
        except BaseException as error:  # a panic in a library written in Rust is no Exception
            self.say("failed", f"This explorer failed: {error!r}.", old=old)
