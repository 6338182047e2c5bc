"""An explorer's view, or one of its files, for the page."""

import base64
import gc
import json
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from lnnlib.charts import Chart
from lnnlib.charts.layout import lay_out
from lnnlib.display import markup
from lnnlib.explorers import EXPLORERS
from lnnlib.explorers.controls import Checks, File, Slider
from lnnlib.explorers.explorer import Explorer, View
from lnnlib.jobs import IN_BROWSER, Job

_latest: dict[str, tuple[dict[str, Any], View]] = {}  # so that saving a file trains nothing

if IN_BROWSER:  # or a collection, in the middle of some answer, would go through every module
    gc.freeze()


def answer(request: str, given: Mapping[str, Any]) -> Job[str]:
    """As JSON, all that the page shows of an explorer or, for "explorer/name", one of its files."""
    name, _, file = request.partition("/")
    explorer = EXPLORERS[name]
    values = {key: _value(explorer, key, given) for key in explorer.controls if key in given}
    if not (file and name in _latest and _latest[name][0] == values):
        _latest[name] = values, (yield from explorer.run(values))
    view = _latest[name][1]
    found = _file(view, file) if file else _shown(explorer, values, view)
    return json.dumps(found, allow_nan=False, separators=(",", ":"))


def _value(explorer: Explorer, key: str, given: Mapping[str, Any]) -> Any:
    """JavaScript has one kind of number, which cannot tell 1 from 1.0 or hold 10**30."""
    control, value = explorer.controls[key], given[key]
    if isinstance(control, Slider | Checks):
        own = {float(one): one for one in control.values}
        if isinstance(control, Slider):
            return own.get(float(value), value)
        return [own.get(float(one), one) for one in value]
    if isinstance(value, memoryview | bytes):
        return _received(given.get(f"{key}.name", "upload"), bytes(value))
    return value


@lru_cache(maxsize=1)
def _received(name: str, content: bytes) -> File:
    if IN_BROWSER:  # cells can then open it by its name; this folder exists only in the page
        Path(name).write_bytes(content)
    return File.named(name, content)


def _shown(explorer: Explorer, values: Mapping[str, Any], view: View) -> dict[str, Any]:
    return {
        "charts": [lay_out(chart) for chart in view.charts],
        "legend": markup.legend(view.charts),
        "reading": view.reading,
        "details": markup.details(view),
        "menus": view.menus,
        "files": list(view.files),
        "python": explorer.as_python(values) if view.charts else "",
    }


def _file(view: View, name: str) -> dict[str, Any]:
    source = view.files[name]
    if isinstance(source, Chart):
        return {"chart": lay_out(source)}
    content = source()
    content = content.encode() if isinstance(content, str) else content
    return {"base64": base64.b64encode(content).decode()}
