"""Chapter 7: the experiment on a reader's file."""

from functools import lru_cache
from typing import TYPE_CHECKING

from lnnlib.analysis.statistics import share
from lnnlib.analysis.wording import percent
from lnnlib.charts.comparisons import charts
from lnnlib.data.published import AUTO_MPG
from lnnlib.experiments import report
from lnnlib.experiments.comparison import comparing
from lnnlib.explorers.controls import SEED, Menu, Slider, Upload, one_two_five
from lnnlib.explorers.explorer import View, explorer
from lnnlib.jobs import IN_BROWSER, Job

if TYPE_CHECKING:
    from lnnlib.data.table import Table

DEPTHS, STARTS = (1, 2, 4, 6, 8, 10), 16
MAX_BYTES, MAX_FEATURES_IN_PAGE = 250_000_000, 50
FIRST, ALL, AUTOMATIC = "the first column", "all the other columns", "automatic"
DECIMALS = {AUTOMATIC: None, "point (1.5)": ".", "comma (1,5)": ","}


@lru_cache(maxsize=1)
def _read(file: bytes | None, decimal: str, sheet: str) -> "Table":
    from lnnlib.data.table import read_table

    source = AUTO_MPG if file is None else file
    return read_table(
        source, decimal=DECIMALS[decimal], sheet=None if sheet == AUTOMATIC else int(sheet)
    )


@explorer(
    "your-data",
    "Bring a file",
    file=Upload("Your table", MAX_BYTES),
    y=Menu("Predict", (FIRST,), private=True),
    x=Menu("From", (ALL,), private=True),
    decimal=Menu("Decimal mark", tuple(DECIMALS)),
    sheet=Menu("Sheet", (AUTOMATIC, *map(str, range(1, 21)))),
    steps=Slider("Steps", one_two_five(1_000, 100_000), 10_000),
    seed=SEED,
)
def your_data(
    file: bytes | None, y: str, x: str, decimal: str, sheet: str, steps: int, seed: int
) -> Job[View]:
    menus: dict[str, tuple[list[str], str]] = {}
    try:
        table = _read(file, decimal, sheet)
        if not table.numeric:
            raise ValueError("no column holds numbers")
        y = y if y in table.numeric else table.numeric[0]
        x = x if x in table.numeric and x != y else ALL
        others = [name for name in table.numeric if name != y]
        menus = {"y": (list(table.numeric), y), "x": ([ALL, *others], x)}
        chosen = table.select(y, None if x == ALL else [x])
        if IN_BROWSER and len(chosen.x_names) > MAX_FEATURES_IN_PAGE:
            raise ValueError(
                f"this page fits up to {MAX_FEATURES_IN_PAGE} columns at once, and the table has "
                f"{len(chosen.x_names)}; choose one, or run `lnnlib compare` on your computer"
            )
        result = yield from comparing(
            chosen.x, chosen.y, DEPTHS, starts=STARTS, steps=steps, seed=seed,
            names=chosen.x_names, target=chosen.y_name,
        )  # fmt: skip
    except ValueError as error:
        return View([], f"This table cannot be used yet: {error}.", menus=menus)
    shallow, deep = (percent(share(result.converged[index])) for index in (0, -1))
    reading = (
        f"On {'your table' if file else 'Auto MPG'}, {shallow} of starts reach the optimum at "
        f"depth 1, and {deep} at depth {DEPTHS[-1]}."
    )
    notes = [" ".join(str(chosen).splitlines()), *report.notes(result)]
    tables = [report.line_rows(result), report.depth_rows(result)]
    return View(list(charts(result).values()), reading, notes, tables, menus)
