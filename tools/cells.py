"""Work a built page's cells as a reader does, for the tests and the benchmark."""

from pathlib import Path

from playwright.sync_api import Locator, Page

from tools.built import pages

PRESS = """async (cell, name) => {
  cell.querySelector(".cell_input").closest("details")?.setAttribute("open", "");
  const began = performance.now();
  [...cell.querySelectorAll("button")].find((button) => button.textContent === name).click();
  const patience = setTimeout(() => cell.querySelector(".lnn-cell-stop").click(), 120_000);
  await new Promise((ended) =>
    new MutationObserver(() => cell.dataset.cellState === "running" || ended())
      .observe(cell, { attributeFilter: ["data-cell-state"] }));
  clearTimeout(patience);
  await new Promise(requestAnimationFrame);
  return (performance.now() - began) / 1000;
}"""
# A chart counts by the words that describe it, which the book's image and the page's share.
SHOWN = """(outputs) => outputs.flatMap((output) =>
  [...output.querySelectorAll(`pre, th, td, figcaption, .lnn-legend, .lnn-cell-remark,
                               .lnn-cell-error p, .lnn-charts img, .lnn-charts svg[role=img]`)]
    .flatMap((part) => (part.alt ?? part.ariaLabel ?? part.textContent).trimEnd().split("\\n")))"""
START = """async () => {
  const main = document.querySelector("script[src*='cells/main.mjs']").src;
  const { runCell } = await import(new URL("../explorers/python.mjs", main));
  await runCell([{ source: "" }], () => {});
}"""


def chapters_with_cells(site: Path) -> list[str]:
    return [name for name, page in pages(site).items() if page.select("[data-cell]")]


def start_python(page: Page) -> None:
    page.evaluate(START)


def press(cell: Locator, button: str = "Run") -> float:
    """Wait for the result, and return the seconds that it took to show."""
    return cell.evaluate(PRESS, button)


def write(cell: Locator, code: str) -> None:
    """Replace a cell's code."""
    cell.evaluate("cell => cell.querySelector('details')?.setAttribute('open', '')")
    if (edit := cell.get_by_role("button", name="Edit", exact=True)).is_visible():
        edit.click()
    cell.get_by_role("textbox").press("ControlOrMeta+a")
    cell.page.keyboard.insert_text(code)


def shown(cell: Locator) -> list[str]:
    """The lines, table cells, captions and charts of the last run."""
    return cell.locator(".lnn-cell-output").evaluate_all(SHOWN)


def printed_in_the_book(cell: Locator) -> list[str]:
    return cell.locator(".cell_output:not(.lnn-cell-output)").evaluate_all(SHOWN)
