"""Chapter 7: the experiment on a reader's file."""

import re
from dataclasses import fields
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from lnnlib.analysis.statistics import share
from lnnlib.charts import Chart
from lnnlib.data.hints import Hints
from lnnlib.data.published import AUTO_MPG
from lnnlib.experiments.comparison import comparing
from lnnlib.explorers.controls import SEED, Box, File, Menu, Slider, Subset, Upload, one_two_five
from lnnlib.explorers.explorer import Captioned, View, explorer
from lnnlib.jobs import IN_BROWSER, Job
from lnnlib.saved import comparison_files
from lnnlib.text.wording import percent

if TYPE_CHECKING:
    from lnnlib.data.table import Table

DEPTHS, STARTS = (1, 2, 4, 6, 8, 10), 16
MAX_BYTES, MAX_FEATURES_IN_PAGE = 250_000_000, 50
HINTS = {
    hint.name: Box(hint.metadata["label"], hint.metadata["example"], fold="How to read the file")
    for hint in fields(Hints)
}


@lru_cache(maxsize=1)
def _read(file: File | None, **hints: Any) -> "Table":
    from lnnlib.data.table import read_table  # the other chapters start sooner without it

    return read_table(AUTO_MPG if file is None else file, **hints)


def _given(hints: dict[str, str]) -> dict[str, str]:
    return {name: text.strip() for name, text in hints.items() if text.strip()}


def _choose(table: "Table", y: str, x: list[str] | None) -> tuple[list[str], str, list[str] | None]:
    """The columns on offer, and y and x among them. A name may be left over from another header."""
    usable = [name for name, kind in table.kinds.items() if kind not in ("text", "empty")]
    if y not in usable:
        y = [*table.features(), *table.numeric, *table.names][0]
    if x is None or not set(x) <= set(usable):
        return usable, y, None
    return usable, y, [name for name in x if name != y] or (None if x else [])


def _as_python(file: File | None, y: str, x: Any, steps: int, seed: int, **hints: str) -> str:
    _, y, x = _choose(_read(file, **_given(hints)), y, x)
    source = "lnnlib.data.published.AUTO_MPG" if file is None else repr(file.name)
    options = "".join(f", {name}={text!r}" for name, text in _given(hints).items())
    return f"""
        import lnnlib
        from lnnlib.data.table import read_table

        chosen = read_table({source}{options}).select({y!r}{f", {x!r}" if x else ""})
        result = lnnlib.compare(
            chosen.x, chosen.y, depths={list(DEPTHS)}, starts={STARTS}, steps={steps}, seed={seed},
            names=chosen.x_names, target=chosen.y_name,
        )
        print(chosen, result, sep="\\n\\n")
        """


@explorer(
    "your-data",
    "Bring a file",
    python=_as_python,
    file=Upload("Your table", MAX_BYTES),
    y=Menu("Predict", ("the first measurement",), private=True),
    x=Subset("From"),
    steps=Slider("Steps", one_two_five(1_000, 100_000), 10_000),
    seed=SEED,
    **HINTS,
)
def your_data(
    file: File | None, y: str, x: list[str] | None, steps: int, seed: int, **hints: str
) -> Job[View]:
    menus: dict[str, Any] = {"y": ([], ""), "x": ([], [])}
    preview = []
    try:
        table = _read(file, **_given(hints))
        usable, y, x = _choose(table, y, x)
        others = [name for name in usable if name != y]
        menus = {"y": (usable, y), "x": (others, list(table.features(y)) if x is None else x)}
        preview = [Captioned("The table as it was read", table.preview(), folded=file is None)]
        if x == []:
            raise ValueError("tick at least one column under “From”")
        chosen = table.select(y, x)
        if IN_BROWSER and len(chosen.x_names) > MAX_FEATURES_IN_PAGE:
            raise ValueError(
                f"this page fits up to {MAX_FEATURES_IN_PAGE} columns at once, not "
                f"{len(chosen.x_names)}; tick fewer, or run `lnnlib compare` on your computer"
            )
        training: dict[str, Any] = {"starts": STARTS, "steps": steps, "seed": seed}
        result = yield from comparing(
            chosen.x, chosen.y, DEPTHS, names=chosen.x_names, target=chosen.y_name, **training
        )
    except ValueError as error:
        reading = f"This table cannot be used yet: {_in_our_words(str(error))}."
        return View([], reading, tables=preview, menus=menus)

    shallow, deep = (percent(share(result.converged[index])) for index in (0, -1))
    reading = (
        f"On {'your table' if file else 'Auto MPG'}, {shallow} of starts reach the optimum at "
        f"depth 1, and {deep} at depth {DEPTHS[-1]}."
    )
    notes = [_in_our_words(" ".join(chosen.sentences())), *result.notes()]
    account = Captioned("What became of each line", chosen.lines.rows(), folded=file is None)
    tables: list[Any] = [result.line_table(), result.table(), *preview, account]
    given = {"file": getattr(file, "name", AUTO_MPG.name), "depths": DEPTHS, **_given(hints)}
    files = comparison_files(result, chosen, given | training)
    charts = [chart for chart in files.values() if isinstance(chart, Chart)]
    return View(charts, reading, notes, tables, menus, files)


def _in_our_words(message: str) -> str:
    """The reader names the command's flags, and here each of them is a control."""
    labels = {name: box.label for name, box in HINTS.items()} | {"x": "From"}
    flags = rf"(?<= )--({'|'.join(labels)})\b(=?)"
    return re.sub(flags, lambda flag: f"“{labels[flag[1]]}”{' ' * len(flag[2])}", message)
