"""What the tests of explorers do as a reader would, and how they read a drawn chart."""

import json
import re
from contextlib import contextmanager, suppress

import numpy as np
from playwright.sync_api import expect

from lnnlib.charts.layout import lay_out
from lnnlib.explorers import EXPLORERS
from lnnlib.jobs import finish
from tests.explorers.test_as_python import missing
from tools import ROOT

PATIENCE = 120_000
PHONE = {"viewport": {"width": 360, "height": 740}}
VIOLATIONS = """async (part) => (await axe.run(part ?? document, {resultTypes: ["violations"]}))
  .violations
  .filter(({impact}) => ["serious", "critical"].includes(impact))
  .map(({id, nodes}) => `${id} (${nodes.length}): ${nodes[0].html.slice(0, 200)}`)"""
# Much of a page's work comes after its "load" event, and moves what a test is about to touch.
AT_REST = """async () => {
  const main = document.querySelector("script[src*='explorers/main.mjs']").src;
  await import(new URL("figures.mjs", main));
  await window.MathJax?.startup.promise;
  await document.fonts.ready;
}"""

# What is painted, in the SVG's own units. Nothing here looks at the data behind it.
PAINTED = """(svg) => {
  const all = (selector, within = svg) => [...within.querySelectorAll(selector)];
  const [back, known] = [svg.getScreenCTM().inverse(), new Map()];
  const into = (node) =>
    known.get(node) ?? known.set(node, back.multiply(node.getScreenCTM())).get(node);
  const at = (node, x, y) => {
    const point = new DOMPoint(x, y).matrixTransform(into(node));
    return [point.x, point.y];
  };
  const points = (node) => {
    const { x, y, width, height } = node.getBBox();
    if (node.tagName === "line") return [at(node, x, y), at(node, x, y + height)];
    if (node.tagName !== "path") return [at(node, x + width / 2, y + height / 2)];
    const pairs = [...(node.getAttribute("d") ?? "").matchAll(/[ML]([^,]+),([^MLZ]+)/g)];
    return pairs.map(([, x, y]) => at(node, +x, +y));
  };
  const paint = (node) => {
    const { stroke, fill } = getComputedStyle(node);
    const seen = node.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    return seen && (stroke === "none" ? fill : stroke);
  };
  const box = (node) => {
    const { x, y, width, height } = node.getBBox();
    return [...at(node, x, y), ...at(node, x + width, y + height)];
  };
  const shapes = (mark) => all("path, circle, line, rect", mark);
  // One string crosses to Python far sooner than thousands of numbers do.
  return JSON.stringify({
    marks: all(".lnn-mark").map((mark) => ({
      points: shapes(mark).flatMap(points),
      paints: shapes(mark).map(paint),
    })),
    ticks: all(".lnn-ticks").map((axis) =>
      all("text", axis).map((text) => ({ text: text.textContent, box: box(text) }))),
    notes: all(".lnn-note text").map(box),
  });
}"""


def visit(page, address):
    """Open a page, and wait until its scripts have set it up."""
    page.goto(address)
    page.evaluate(AT_REST)
    expect(page.locator("[data-explorer]:not([data-state])")).to_have_count(0)


@contextmanager
def visiting(browser, site, address, **options):
    """A page that must log no error, and only fetch, and only from the site."""
    with browser.new_context(**options) as context:
        page, errors, requests = context.new_page(), [], []
        context.on("request", lambda request: requests.append(request))
        context.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        visit(page, f"{site}book/{address}")
        page.requests = requests
        yield page
        assert errors == []
        own = site, "data:", "blob:"
        assert [r.url for r in requests if not r.url.startswith(own) or r.method != "GET"] == []


def settled(explorer):
    expect(explorer).to_have_attribute("data-state", re.compile("current|failed"))
    assert explorer.get_attribute("data-state") == "current", status(explorer).inner_text()
    return explorer


def reach(page, name):
    explorer = page.locator(f"[data-explorer={name}]")
    explorer.scroll_into_view_if_needed()
    return settled(explorer)


def status(explorer):
    return explorer.locator(".lnn-status")


def charts(explorer):
    return explorer.locator("> .lnn-charts > svg")


def assert_shows(explorer, **values):
    """The page has drawn what the library computes here for these values."""
    view = finish(EXPLORERS[explorer.get_attribute("data-explorer")].run(values))
    expect(settled(explorer).locator(".lnn-reading")).to_have_text(view.reading)
    drawn = charts(settled(explorer)).all()
    assert explorer.locator(".lnn-reading").text_content() == view.reading
    assert explorer.locator(".lnn-old").count() == 0
    for svg, chart in zip(drawn, view.charts, strict=True):
        assert_draws(svg, chart)
    return view


def assert_draws(svg, chart):
    plan, painted = lay_out(chart), json.loads(svg.evaluate(PAINTED))
    marks = [mark for mark in plan["marks"] if any(x is not None for x in mark["x"])]
    drawn = [mark for mark in painted["marks"] if mark["points"]]
    for mark, seen in zip(marks, drawn, strict=True):
        ends = ["y", "top"] if mark["kind"] in ("area", "spans") else ["y"]
        wanted = np.concatenate([pixels(plan, mark["x"], mark[end]) for end in ends])
        wanted = wanted[~np.isnan(wanted).any(axis=1)]
        apart = abs(wanted[:, None] - np.array(seen["points"])).max(axis=2)
        assert max(apart.min(axis=0).max(), apart.min(axis=1).max()) < 1, (chart.alt, mark)
        assert set(seen["paints"]) == set(map(rgb, mark.get("fills", [mark["colour"]])))
    _assert_legible(plan, painted)


def _assert_legible(plan, painted):
    """Each tick's name is at its tick and clear of the others, and a note is clear of all."""
    for side, (axis, ticks) in enumerate(
        zip((plan["x"], plan["y"]), painted["ticks"], strict=True)
    ):
        assert [tick["text"] for tick in ticks] == axis["names"]
        if axis.get("slanted"):
            continue
        extents = np.array([tick["box"][side::2] for tick in ticks])
        assert abs(extents.mean(axis=1) - _along(plan, "xy"[side], axis["ticks"])).max() < 3
        in_order = np.sort(extents, axis=0)
        assert (in_order[1:, 0] > in_order[:-1, 1] - 3 * side).all()  # a line's box has leading
    assert len(painted["notes"]) == bool(plan["note"])
    for left, top, right, _ in painted["notes"]:
        assert 0 < left < right < plan["size"][0]
        assert top > max(tick["box"][3] for tick in painted["ticks"][0])


def pixels(plan, x, y):
    return np.column_stack([_along(plan, "x", x), _along(plan, "y", y)])


def _along(plan, name, values):
    (width, height), margin, axis = plan["size"], plan["margins"], plan[name]
    first, last = {
        "x": (margin["left"], width - margin["right"]),
        "y": (height - margin["bottom"], margin["top"]),
    }[name]
    scale = np.log if axis["log"] else np.positive
    low, high = scale(axis["limits"])
    return first + (last - first) * (scale(np.array(values, float)) - low) / (high - low)


def rgb(colour):
    return f"rgb{tuple(bytes.fromhex(colour[1:]))}"


def run_as_python(explorer):
    """Run "Show as Python", which must print the numbers of the reading. Returns the output."""
    explorer.get_by_role("button", name="Show as Python").click()
    cell = explorer.locator("[data-cell]")
    cell.get_by_role("button", name="Run", exact=True).click()
    expect(cell).to_have_attribute("data-cell-state", re.compile("done|failed"))
    printed = cell.locator(".cell_output").inner_text()
    assert cell.get_attribute("data-cell-state") == "done", printed
    reading, lines = explorer.evaluate("({view}) => [view.reading, view.python]")
    assert not missing(reading, lines, printed), printed
    return printed


def faults_of_access(page, part=None):
    """What axe finds serious, in the page or in the parts that a selector names."""
    if not page.evaluate("'axe' in window"):
        page.add_script_tag(path=ROOT / "node_modules/axe-core/axe.min.js")
    return page.evaluate(VIOLATIONS, part)


def unfold(explorer):
    explorer.locator(".lnn-settings details").evaluate("fold => fold.open = true")


def saved(figure, what):
    """The name and the content of the file that "Save" gives."""
    if not figure.locator(".lnn-save[open]").count():
        figure.locator(".lnn-save summary").first.click()
    page, button = figure.page, figure.get_by_role("button", name=f"Save {what}", exact=True)
    folder = getattr(page.context.browser, "downloads", None)
    if folder is None:
        with page.expect_download() as download:
            button.click()
        return download.value.suggested_filename, download.value.path().read_bytes()
    button.click()  # Playwright does not hear of Firefox's downloads, so watch their folder
    for _ in range(PATIENCE // 50):
        page.wait_for_timeout(50)
        files = list(folder.iterdir())
        # An empty file holds the name until the finished ".part" takes its place.
        with suppress(FileNotFoundError):
            if len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size:
                content = files[0].read_bytes()
                files[0].unlink()
                return files[0].name, content
    raise TimeoutError(f"no file came for {what}")
