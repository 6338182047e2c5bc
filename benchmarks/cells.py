"""Every cell that runs in the page, in Chromium, with Python ready. Run `make book` first."""

import json
from collections.abc import Iterator
from heapq import nlargest
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page

from benchmarks.report import Row, measured
from tools import ROOT
from tools.cells import chapters_with_cells, press, start_python
from tools.chromium import MISSING, find_chromium, launched
from tools.page.cell import Cell
from tools.page.needs import plan
from tools.serve import serving

SITE = ROOT / "_build/html"
RETIMED = 8  # Python takes seconds to start, so only the likely slowest cells get a new one


def rows() -> Iterator[Row]:
    if not (executable := find_chromium()):
        raise SystemExit(MISSING)
    in_order, estimates, alone = [], {}, {}
    with serving(SITE) as site, launched(executable) as browser, browser.new_context() as context:
        context.set_default_timeout(0)
        page = context.new_page()
        for chapter in chapters_with_cells(SITE):
            _open(page, site + chapter)
            for identity, label, own, with_needs in _in_order(page):
                in_order.append(own)
                estimates[chapter, identity, label] = with_needs
        for chapter, identity, label in nlargest(RETIMED, estimates, estimates.__getitem__):
            _open(page, site + chapter)
            alone[f"{Path(chapter).stem}, {label}"] = _seconds(_cell(page, identity))
    worst = max(alone, key=alone.__getitem__)
    work = f"Page: Run to result, median of {len(in_order)} cells run in order"
    yield measured(work, 1000 * median(in_order), "ms")
    yield measured(f"Page: the slowest cell with all that it needs ({worst})", alone[worst])


def _in_order(page: Page) -> Iterator[tuple[str, str, float, float]]:
    """Each cell's id and label, its own time, and that time summed with its needs'."""
    cells, seconds = [], {}
    for place, listed in enumerate(json.loads(page.locator("#lnn-cells").text_content() or "")):
        cells.append(Cell(listed["original"], listed["original"], listed["private"]))
        if (cell := _cell(page, listed["id"])).count():
            seconds[place] = _seconds(cell)
            with_needs = sum(seconds.get(need, 0) for need in plan(cells))
            yield listed["id"], listed["label"], seconds[place], with_needs


def _cell(page: Page, identity: str) -> Locator:
    return page.locator(f'[data-cell="{identity}"]')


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
