"""Charts are drawn for white paper. A notebook has no style sheet of ours, so this goes along."""

from lnnlib.display.markup import Markup

# How JupyterLab, VS Code and Colab say that they are dark.
_DARK = "body[data-jp-theme-light=false], body.vscode-dark, html[theme=dark]"
_DRAWN = ".lnn-figure img, .lnn-charts > *, .lnn-swatch"

# Keeps each hue and reverses its lightness.
DARK_THEME = Markup(
    f"<style>:is({_DARK}) :is({_DRAWN}) "
    "{ background: none !important; filter: invert(0.85) hue-rotate(180deg) saturate(1.9); }"
    "</style>"
)
