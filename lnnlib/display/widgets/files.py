"""Files between the browser and the kernel. files.mjs is the browser's side."""

from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from anywidget import AnyWidget
from traitlets import List, Unicode

from lnnlib.charts import Chart
from lnnlib.display.drawing import save
from lnnlib.display.widgets.status import Status
from lnnlib.explorers.controls import File, Upload

SCRIPT = Path(__file__).with_suffix(".mjs")
# Jupyter drops the connection at a message of 10 MiB, and ipywidgets sends a file as one message.
PIECE_BYTES = 4_000_000


class UploadInput(AnyWidget):
    """Asks for a file piece by piece. The last whole one stays in use until another is whole."""

    _esm = SCRIPT
    kind = Unicode("upload").tag(sync=True)
    label, in_use = Unicode().tag(sync=True), Unicode().tag(sync=True)

    def __init__(
        self, control: Upload, arrived: Callable[[], None], hold: Callable[[str, str], None]
    ) -> None:
        """`hold` takes a state and its reason, while the view waits for the file."""
        super().__init__(label=control.label)
        self.control, self.arrived, self.hold, self.widget = control, arrived, hold, self
        self.on_msg(self.receive)
        self.reset()

    def reset(self) -> None:
        self.value: File | None = None
        self.coming: dict[str, Any] = {}
        self.content, self.in_use = bytearray(), ""

    def receive(self, _: Any, message: dict[str, Any], pieces: list[memoryview]) -> None:
        if "name" in message:
            self.coming, self.content = message, bytearray()
            if message["size"] > self.control.limit:
                sizes = f"{message['size']:,} bytes, and the limit is {self.control.limit:,}"
                return self.refuse(f"has {sizes}")
        elif message["token"] != self.coming.get("token"):
            return None
        elif not any(map(len, pieces)):
            return self.refuse("could not be read; choose it again")
        self.content += b"".join(pieces)
        return self.ask() if len(self.content) < self.coming["size"] else self.finish()

    def ask(self) -> None:
        start = len(self.content)
        self.hold("loading", f"Reading {self.coming['name']}: {start / self.coming['size']:.0%}.")
        self.send({"token": self.coming["token"], "start": start, "end": start + PIECE_BYTES})

    def finish(self) -> None:
        file = File.named(self.coming["name"], self.content)
        self.reset()
        self.value, self.in_use = file, file.name
        self.arrived()

    def refuse(self, reason: str) -> None:
        self.hold("failed", f"{self.coming['name']} {reason}.")
        self.coming, self.content = {}, bytearray()


class Downloads(AnyWidget):
    """A button for each of a view's files."""

    _esm = SCRIPT
    kind = Unicode("downloads").tag(sync=True)
    names: Any = List().tag(sync=True)

    def __init__(self, status: Status) -> None:
        super().__init__()
        self.status = status
        self.on_msg(self.deliver)

    def offer(self, files: Mapping[str, Chart | Callable[[], str | bytes]]) -> None:
        self.files, self.names = files, list(files)

    def deliver(self, _: Any, wanted: dict[str, Any], __: Any) -> None:
        with self.status.showing_errors(old=False):
            self.send(wanted, [_content(wanted["name"], self.files[wanted["name"]])])


def _content(name: str, source: Chart | Callable[[], str | bytes]) -> bytes:
    if not isinstance(source, Chart):
        made = source()
        return made.encode() if isinstance(made, str) else made
    with TemporaryDirectory() as folder:
        save(source, Path(folder, name))
        return Path(folder, name).read_bytes()
