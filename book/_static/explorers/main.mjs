// Bring the page's explorers and figures to life. This file imports nothing at the top, so that
// it can tell the reader when the others do not load.

const explorers = document.querySelectorAll("[data-explorer]");

import("./figures.mjs").then(({ completeFigures }) => completeFigures(document.querySelector("article") ?? document.body));

if (explorers.length)
  import("./explorer.mjs").then(({ Explorer }) => explorers.forEach((element) => new Explorer(element)), offerReload);

/** A browser remembers that a module failed, so only a reload can fetch it again. */
function offerReload() {
  for (const element of explorers) {
    const retry = { type: "button", textContent: "Try again", onclick: () => location.reload() };
    const text = element.querySelector(".lnn-status p");
    text.textContent = "The page's scripts did not load.";
    text.after(Object.assign(document.createElement("button"), retry));
    element.dataset.state = "failed";
  }
}
