// Give the chapter's cells their buttons. tools/site/runnable.py lists them, hidden ones too.

import { Cell } from "./cell.mjs";

const above = [];
for (const listed of JSON.parse(document.getElementById("lnn-cells").textContent)) {
  const element = document.querySelector(`[data-cell="${listed.id}"]`);
  above.push(element ? new Cell(element, listed, [...above]) : { ...listed, source: listed.original });
}
