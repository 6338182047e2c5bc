"""The built site in Chromium, and an explorer in JupyterLab. Run `make book` first."""

from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Browser, Locator

from benchmarks.report import Row, within
from tools import ROOT, jupyterlab
from tools.chromium import MISSING, find_chromium, launched
from tools.serve import serving

SINGLE_RUN = {
    "race": "index",
    "neuron": "1-neuron",
    "fit-by-hand": "1-neuron",
    "descent": "1-neuron",
    "collapse": "2-gradients",
    "gradients": "2-gradients",
    "landscape": "2-gradients",
    "generator": "3-experiment",
    "inside": "4-stuck-or-slow",
    "theory": "4-stuck-or-slow",
}
MOVES = 9
# Move a slider one notch towards its middle, and wait for the frame that shows the answer.
MOVE_IN_PAGE = """async (slider, way) => {
  const began = performance.now(), explorer = slider.closest("[data-explorer]");
  slider.value = slider.valueAsNumber + way;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((drawn) => explorer.addEventListener("drawn", drawn, { once: true }));
  await new Promise(requestAnimationFrame);
  return performance.now() - began;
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


def rows() -> Iterator[Row]:
    if not (executable := find_chromium()):
        raise SystemExit(MISSING)
    with serving(ROOT / "_build/html") as site, launched(executable) as browser:
        seconds = min(_first_explorer(browser, site) for _ in range(3))
        yield within("Page: from opening to a live explorer, with no cache", seconds, 5)
        megabytes = max(_weight(browser, site, page) for page in set(SINGLE_RUN.values()))
        yield within("Page: downloaded before an explorer starts, unzipped", megabytes, 2, "MB")
        yield from _in_the_page(browser, site)
        times = {name: _in_jupyter(browser, name) for name in SINGLE_RUN}
        yield from _spread("JupyterLab", times, 200)


def _first_explorer(browser: Browser, site: str) -> float:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{site}book/index.html", wait_until="commit")
        live = "document.querySelector('[data-state=current]') && performance.now()"
        return page.wait_for_function(live, polling=20).json_value() / 1000


def _weight(browser: Browser, site: str, name: str) -> float:
    with browser.new_context() as context:
        context.route("**/runtime.json", lambda route: route.abort())
        page = context.new_page()
        page.goto(f"{site}book/{name}.html", wait_until="networkidle")
        return page.evaluate(DOWNLOADED) / 1e6


def _in_the_page(browser: Browser, site: str) -> Iterator[Row]:
    with browser.new_context() as context:
        page = context.new_page()

        def reach(chapter: str, name: str) -> Locator:
            page.goto(f"{site}book/{chapter}.html#explorer-{name}")
            page.locator(f"[data-explorer={name}][data-state=current]").wait_for()
            page.wait_for_function("!document.querySelector('[data-state=loading]')")
            return page.locator(f"[data-explorer={name}]")

        times = {}
        for name, chapter in SINGLE_RUN.items():
            for slider in reach(chapter, name).locator("[type=range]").all():
                place, last = int(slider.input_value()), int(slider.get_attribute("max") or 0)
                way, room = (1, last - place) if 2 * place < last else (-1, place)
                moves = [slider.evaluate(MOVE_IN_PAGE, way) for _ in range(min(MOVES, room))]
                times[f"{name}, {slider.get_attribute('name')}"] = median(moves)
        yield from _spread("Page", times, 100)
        seed = reach("3-experiment", "rerun").get_by_label("Seed")
        table = median(seed.evaluate(MOVE_IN_PAGE, 1) for _ in range(3))
        yield within("Page: the paper's whole table", table / 1000, 3)


def _in_jupyter(browser: Browser, name: str) -> float:
    with jupyterlab.running(browser, f"import lnnlib; lnnlib.explore({name!r})") as page:
        handle = page.locator(".jp-OutputArea .noUi-handle").first
        page.locator(".jp-OutputArea [role=img]").first.wait_for()
        keys = "ArrowLeft", "ArrowRight"
        return median(handle.evaluate(MOVE_IN_JUPYTER, keys[k % 2]) for k in range(MOVES))


def _spread(where: str, times: dict[str, float], limit: int) -> Iterator[Row]:
    worst = max(times, key=times.__getitem__)
    yield within(f"{where}: slider to redrawn chart, median", median(times.values()), limit, "ms")
    yield within(f"{where}: the slowest slider's median ({worst})", times[worst], limit, "ms")
