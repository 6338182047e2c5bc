"""What a running cell sends to the page: text, figures, remarks and errors, up to a limit."""

import io
import re
import traceback
from collections.abc import Callable, Sequence
from typing import Any

from lnnlib.display.notebook import Output
from lnnlib.results.showable import Showable
from tools.page.cell import Cell

CHARACTERS, LINES, FIGURES, FRAMES = 20_000, 500, 20, 6
FIGURE_CHARACTERS = 2_000_000
CUT = "There is more output than a page should hold, so the rest is left out."
FILE = re.compile(r"<cell (\d+)>")


def file_name(place: int) -> str:
    return f"<cell {place}>"


class Outputs(io.TextIOBase):
    """The standard output of the last of `cells`. While `muted`, all but an error is dropped."""

    def __init__(self, cells: Sequence[Cell], send: Callable[[dict[str, Any]], object]) -> None:
        self.cells, self.send = cells, send
        self.muted = self.cut = False
        self.characters = self.lines = self.figures = 0

    def write(self, text: str) -> int:
        if text and not (self.muted or self.cut):
            lines = text[: CHARACTERS - self.characters].splitlines(keepends=True)
            kept = "".join(lines[: LINES - self.lines])
            self.characters += len(kept)
            self.lines += kept.count("\n")
            if kept:
                self.send({"kind": "text", "text": kept})
            if kept != text:
                self._cut()
        return len(text)

    def display(self, *values: Any) -> None:
        """As a notebook's `display`. Only lnnlib's own figures and tables are more than text."""
        for value in values:
            if self.muted or self.cut:
                return
            if isinstance(value, Output):
                self._figure(value)
            elif isinstance(value, Showable):
                self._figure(Showable.display().as_output(value))
            else:
                self.write(f"{value!r}\n")

    def doubt(self, line: int) -> None:
        claim = self._code(len(self.cells) - 1, line)
        self._remark(f"Line {line} checks a result of the book's, and it does not hold: {claim}")

    def warn(self, message: Any, category: type, *place: Any, **_: Any) -> None:
        file, line = place[:2]
        mine = file == file_name(len(self.cells) - 1)
        self._remark(f"{f'Line {line}: ' if mine else ''}{category.__name__}: {message}")

    def error(self, error: BaseException) -> None:
        """The reader's own lines that led to an error, and none of the library's."""
        told = traceback.TracebackException.from_exception(error)
        frames = [(frame.filename, frame.lineno) for frame in told.stack]
        message = "".join(told.format_exception_only()).strip()
        if isinstance(error, SyntaxError) and FILE.fullmatch(error.filename or ""):
            frames, message = (
                [(str(error.filename), error.lineno)],
                f"{type(error).__name__}: {error.msg}",
            )
        places = [
            {"cell": int(found[1]), "line": line, "code": self._code(int(found[1]), line or 0)}
            for file, line in dict.fromkeys(frames)
            if (found := FILE.fullmatch(file))
        ]
        text = f"{message[:CHARACTERS]}\n{_advice(error)}".strip()
        self.send({"kind": "error", "text": text, "places": places[-FRAMES:]})

    def _code(self, place: int, line: int) -> str:
        return "".join(self.cells[place].source.split("\n")[line - 1 : line]).strip()[:200]

    def _figure(self, output: Output) -> None:
        self.figures += 1
        if self.figures > FIGURES:
            self._cut()
        elif len(output.html) > FIGURE_CHARACTERS or output.html.count("<tr") > LINES:
            self._remark("This figure or table is too large for a page, so here is its text.")
            self.write(f"{output.text}\n")
        else:
            self.send({"kind": "figure", "html": output.html})

    def _remark(self, text: str) -> None:
        if self.muted or self.cut:
            return
        self.lines += 1
        self.send({"kind": "remark", "text": text[:CHARACTERS]})
        if self.lines >= LINES:
            self._cut()

    def _cut(self) -> None:
        self.cut = True
        self.send({"kind": "remark", "text": CUT})


def _advice(error: BaseException) -> str:
    """For what works in a notebook, but not in a page."""
    match error:
        case ModuleNotFoundError():
            return "The page has only NumPy, lnnlib and Python's own modules, so use a notebook."
        case AttributeError(obj=Output()):
            return "The page has no matplotlib. Show the figure, and use its Save menu."
        case EOFError():
            return "A cell in the page cannot ask for input. Write the value in the code."
    return ""
