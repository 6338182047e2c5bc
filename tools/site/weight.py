"""Cut the theme down to what the pages use, so that a page stays under 2 MB."""

import re
import subprocess
from pathlib import Path

from fontTools import subset
from sphinx.application import Sphinx

from tools.site import npm


def subset_icon_fonts(static: Path) -> None:
    """Keep the icons that the style sheets still name."""
    sheets = "".join(sheet.read_text("utf-8") for sheet in static.rglob("*.css"))
    escaped = re.findall(r"\\([0-9a-f]{2,4})\b", sheets)
    literal = [f"{ord(icon):x}" for icon in re.findall("[\ue000-\uf8ff]", sheets)]
    icons = ",".join(escaped + literal)
    for font in (static / "vendor/fontawesome/webfonts").glob("*.ttf"):
        subset.main([str(font), f"--output-file={font}", f"--unicodes={icons}"])
        font.with_suffix(".woff2").unlink(missing_ok=True)
    theme = static / "styles/pydata-sphinx-theme.css"
    css = theme.read_text("utf-8")
    theme.write_text(re.sub(r'url\([^)]*\.woff2\) format\("woff2"\),', "", css), "utf-8")


def trim(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    static = app.outdir / "_static"
    # The theme always links this script: 1.5 MB to draw the icons that its fonts also hold.
    (static / "scripts/fontawesome.js").write_text("")
    if npm.available():
        subprocess.run(["node", Path(__file__).with_name("purge.mjs")], cwd=app.outdir, check=True)
        subset_icon_fonts(static)


def setup(app: Sphinx) -> None:
    app.connect("build-finished", trim, priority=900)  # After other extensions copy their files.
