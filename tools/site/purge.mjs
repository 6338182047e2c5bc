// Drop the rules of the theme's style sheets that name nothing in a page or a script.
// Run in the built site's folder.
import { writeFileSync } from "node:fs";
import { PurgeCSS } from "purgecss";

const sheets = await new PurgeCSS().purge({
  content: ["**/*.html", "_static/*.js", "_static/scripts/*.js", "_static/*/*.mjs"],
  css: ["styles/pydata-sphinx-theme", "sphinx-design", "mystnb"].map((s) => `_static/${s}*.css`),
  // Scripts set these attributes, and MathJax makes its elements in the page.
  dynamicAttributes: ["data-mode", "data-popper-placement", "data-theme", "open"],
  safelist: { greedy: [/^mjx-/i, /^MathJax/] },
});
for (const { file, css } of sheets) writeFileSync(file, css);
