// Repairs to the theme's behaviour.
"use strict";

// The theme blurs a header button at every click, to put its tooltip away. A key's click has no
// count, and a reader at the keyboard would lose their place.
document.addEventListener(
  "click",
  ({ target, detail }) => {
    const button = target.closest(".bd-header-article button");
    if (button) button.blur = detail ? HTMLElement.prototype.blur : () => {};
  },
  true,
);

// A link to a place in this page would leave the phone's drawer open over it.
document.addEventListener(
  "click",
  ({ target }) => target.closest("dialog a[href]")?.closest("dialog").close(),
  true,
);

// A printer leaves out the dark theme's background, and keeps its pale text.
addEventListener("beforeprint", () => {
  const { dataset } = document.documentElement;
  const onScreen = dataset.theme;
  dataset.theme = "light";
  addEventListener("afterprint", () => (dataset.theme = onScreen), { once: true });
});
