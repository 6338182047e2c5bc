// Figures and tables outside the explorers, whether the book or a reader's cell made them.

import { draw, loadCharts } from "./chart.mjs";
import { chartOf, SaveMenu } from "./save.mjs";

/** Draw the charts under `root` that have no picture, and let each figure and table be saved. */
export async function completeFigures(root) {
  for (const place of root.querySelectorAll("div[data-chart]")) {
    const [chart] = await Promise.all([chartOf(place), loadCharts()]);
    place.replaceWith(draw(chart));
  }
  const figures = [...root.querySelectorAll(".lnn-charts, table")]
    .filter((part) => !part.closest(".lnn-explorer") || root.closest(".lnn-explorer"))
    .map((part) => part.closest(".lnn-figure, .pst-scrollable-table-container") ?? part);
  for (const figure of new Set(figures)) {
    if (figure.saving) continue;
    figure.saving = new SaveMenu(figure);
    if (figure.saving.things.length) figure.after(figure.saving.element);
  }
}
