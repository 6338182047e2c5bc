"""The built site in Chromium, and an explorer in JupyterLab. Run `make book` first."""

import inspect
import io
import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Locator, Page

from benchmarks.report import Row, measured
from lnnlib.explorers import EXPLORERS
from tools import ROOT, jupyterlab
from tools.built import pages
from tools.chromium import MISSING, find_chromium, launched
from tools.serve import serving

SITE = Path(os.environ.get("LNNLIB_SITE", ROOT / "_build/html"))
LOADS, MOVES = 3, 9
UPLOAD_SHAPE = 1000, 50
TABLE = "rerun"  # its defaults are the paper's whole table, which has a row of its own
# Milliseconds from the explorer's next input to the frame that shows its answer.
WATCH = """(explorer) => {
  explorer.took = new Promise((resolve) =>
    explorer.addEventListener("input", async () => {
      const began = performance.now();
      await new Promise((drawn) => explorer.addEventListener("drawn", drawn, { once: true }));
      requestAnimationFrame(() => resolve(performance.now() - began));
    }, { once: true, capture: true }));
}"""
# The ways to move an input by one stop: along a slider or a menu, or a tick.
WAYS = """(input) => {
  if (input.type === "checkbox") return [0];
  const [place, last] = input.options ? [input.selectedIndex, input.length - 1]
    : [+input.value, +input.max];
  return [-1, 1].filter((way) => 0 <= place + way && place + way <= last);
}"""
MOVE = """(input, way) => {
  if (input.type === "checkbox") return input.click();
  input[input.options ? "selectedIndex" : "valueAsNumber"] += way;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}"""
MOVE_IN_JUPYTER = """async (handle, key) => {
  const began = performance.now();
  const picture = document.querySelector(".jp-OutputArea [role=img]").closest(".widget-html");
  handle.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  await new Promise((drawn) =>
    new MutationObserver(drawn).observe(picture, { childList: true, subtree: true }));
  await new Promise(requestAnimationFrame);
  return performance.now() - began;
}"""
DOWNLOADED = """() => performance.getEntries().filter(({ name }) => !name.endsWith("runtime.json"))
  .reduce((bytes, entry) => bytes + (entry.decodedBodySize ?? 0), 0)"""
AT_REST = "!document.querySelector('[data-state=loading], [data-state=computing]')"


def rows() -> Iterator[Row]:
    if not (executable := find_chromium()):
        raise SystemExit(MISSING)
    book = pages(SITE)
    homes = {
        str(explorer["data-explorer"]): path
        for path, page in book.items()
        for explorer in page.select("[data-explorer]")
    }
    with serving(SITE) as site, launched(executable) as browser:
        seconds = min(_first_explorer(browser, site) for _ in range(LOADS))
        yield measured("Page: from opening to a live explorer, with no cache", seconds)
        megabytes = max(_weight(browser, site + path) for path in book)
        yield measured("Page: downloaded before Python starts, unzipped", megabytes, "MB")
        yield from _in_the_page(browser, {name: site + path for name, path in homes.items()})
        times = {name: _in_jupyter(browser, name) for name in homes if _has_one_run(name)}
        worst = max(times, key=times.__getitem__)
        yield measured("JupyterLab: slider to chart, median", median(times.values()), "ms")
        yield measured(f"JupyterLab: the slowest explorer ({worst})", times[worst], "ms")


def _has_one_run(name: str) -> bool:
    """An explorer of many runs is a job."""
    return not inspect.isgeneratorfunction(EXPLORERS[name].function)


def _first_explorer(browser: Browser, site: str) -> float:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{site}book/index.html", wait_until="commit")
        live = "document.querySelector('[data-state=current]') && performance.now()"
        return page.wait_for_function(live, polling=20).json_value() / 1000


def _weight(browser: Browser, address: str) -> float:
    with browser.new_context() as context:
        context.route("**/runtime.json", lambda route: route.abort())
        page = context.new_page()
        page.goto(address, wait_until="networkidle")
        return page.evaluate(DOWNLOADED) / 1e6


def _in_the_page(browser: Browser, homes: dict[str, str]) -> Iterator[Row]:
    """Each move is made once on each of several loads, so no answer is a remembered one."""
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    uploads = []
    with browser.new_context() as context:
        context.set_default_timeout(0)
        page = context.new_page()
        for name, address in LOADS * list(homes.items()):
            explorer = _open(page, address, name)
            for move, milliseconds in _moves(explorer):
                times[name][move].append(milliseconds)
            uploads += [_upload(explorer, box) for box in explorer.locator("[type=file]").all()]
    for name, moves in times.items():
        medians = {move: median(repeats) for move, repeats in moves.items()}
        worst = max(medians, key=medians.__getitem__)
        work = f"Page: `{name}`, the slowest move of one stop ({worst})"
        yield measured(work, medians[worst], "ms")
    yield measured("Page: the paper's whole table", median(times[TABLE]["seed up"]) / 1000)
    work = "Page: an upload of {:,} rows by {} columns".format(*UPLOAD_SHAPE)
    yield measured(work, median(uploads) / 1000)


def _open(page: Page, address: str, name: str) -> Locator:
    page.goto("about:blank")
    page.goto(f"{address}#explorer-{name}")
    page.locator(f"[data-explorer={name}][data-state=current]").wait_for()
    page.wait_for_function(AT_REST)
    return page.locator(f"[data-explorer={name}]")


def _moves(explorer: Locator) -> Iterator[tuple[str, float]]:
    for control in explorer.locator("[data-control]").all():
        one = control.locator("select, [type=range], [type=checkbox]").last
        for way in one.evaluate(WAYS) if one.count() else ():
            explorer.evaluate(WATCH)
            one.evaluate(MOVE, way)
            move = f"{control.get_attribute('data-control')} {('down', 'ticked', 'up')[way + 1]}"
            yield move, explorer.evaluate("explorer => explorer.took")
            explorer.locator(".lnn-reset").evaluate("button => button.click()")
            explorer.page.wait_for_function(AT_REST)


def _upload(explorer: Locator, box: Locator) -> float:
    rng, text = np.random.default_rng(0), io.BytesIO()
    table = rng.normal(size=UPLOAD_SHAPE)
    table[:, 0] += table[:, 1:] @ rng.normal(size=UPLOAD_SHAPE[1] - 1)
    names = ",".join(f"column{index}" for index in range(UPLOAD_SHAPE[1]))
    np.savetxt(text, table, "%.5f", ",", header=names, comments="")
    explorer.evaluate(WATCH)
    box.set_input_files({"name": "wide.csv", "mimeType": "text/csv", "buffer": text.getvalue()})
    milliseconds = explorer.evaluate("explorer => explorer.took")
    if explorer.get_attribute("data-state") != "current":
        raise SystemExit(explorer.locator(".lnn-status").inner_text())
    return milliseconds


def _in_jupyter(browser: Browser, name: str) -> float:
    with jupyterlab.running(browser, f"import lnnlib; lnnlib.explore({name!r})") as page:
        handle = page.locator(".jp-OutputArea .noUi-handle").first
        page.locator(".jp-OutputArea [role=img]").first.wait_for()
        keys = "ArrowLeft", "ArrowRight"
        return median(handle.evaluate(MOVE_IN_JUPYTER, keys[k % 2]) for k in range(MOVES))
