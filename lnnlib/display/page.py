"""What the page's worker calls, from Pyodide."""

import json
from typing import Any

from lnnlib.charts.layout import lay_out
from lnnlib.display import markup
from lnnlib.explorers import EXPLORERS
from lnnlib.jobs import Job


def answer(name: str, values: dict[str, Any]) -> Job[str]:
    """Run an explorer, and return all that the page shows of it, as JSON."""
    files = {key: bytes(value) for key, value in values.items() if isinstance(value, memoryview)}
    view = yield from EXPLORERS[name].run(values | files)
    shown = {
        "charts": [lay_out(chart) for chart in view.charts],
        "legend": markup.legend(view.charts),
        "reading": view.reading,
        "details": markup.details(view),
        "menus": view.menus,
    }
    return json.dumps(shown, allow_nan=False)
