"""Every cell that runs in the page, in Chromium, with Python ready. Run `make book` first."""

from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Locator, Page

from benchmarks.report import Row, measured
from tools import ROOT
from tools.cells import chapters_with_cells, press, start_python
from tools.chromium import MISSING, find_chromium, launched
from tools.serve import serving

SITE = ROOT / "_build/html"


def rows() -> Iterator[Row]:
    if not (executable := find_chromium()):
        raise SystemExit(MISSING)
    in_order, alone = [], {}
    with serving(SITE) as site, launched(executable) as browser, browser.new_context() as context:
        context.set_default_timeout(0)
        page = context.new_page()
        for chapter in chapters_with_cells(SITE):
            _open(page, site + chapter)
            cells = page.locator("[data-cell]").all()
            in_order += [_seconds(cell) for cell in cells]
            for number, cell in enumerate(cells, 1):
                _open(page, site + chapter)
                alone[f"{chapter}, no. {number}"] = _seconds(cell)
    worst = max(alone, key=alone.__getitem__)
    work = f"Page: Run to result, median of {len(in_order)} cells run in order"
    yield measured(work, 1000 * median(in_order), "ms")
    yield measured(f"Page: the slowest cell with all that it needs ({worst})", alone[worst])


def _open(page: Page, address: str) -> None:
    """A new Python, which has run none of the chapter, once the explorers in sight are done."""
    page.goto(address)
    start_python(page)
    page.wait_for_function(
        "!document.querySelector('[data-state=loading], [data-state=computing]')"
    )


def _seconds(cell: Locator) -> float:
    seconds = press(cell)
    if cell.get_attribute("data-cell-state") != "done":
        raise SystemExit(f"A cell of {cell.page.url} failed:\n{cell.inner_text()}")
    return seconds
