"""Put MathJax, Pyodide, the chart library, the editor and the wheels where pages load them."""

import json
import shutil
import subprocess
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging

from tools import ROOT
from tools.site import npm, wheels

# What the site needs of each package.
FILES = {
    "@observablehq/plot": ["LICENSE", "dist/plot.umd.min.js"],
    "d3": ["LICENSE", "dist/d3.min.js"],
    "mathjax": [
        "LICENSE",
        "es5/a11y/assistive-mml.js",
        "es5/core.js",
        "es5/input/tex.js",
        "es5/input/tex/extensions/*",
        "es5/output/chtml.js",
        "es5/output/chtml/**/*.*",
        "es5/startup.js",
    ],
    "minisearch": ["LICENSE.txt", "dist/umd/index.js"],
    "pyodide": ["pyodide-lock.json", "pyodide.asm.*", "pyodide.mjs"],
}
# Half the size of the bundle, whose other half is mostly a context menu.
MATHJAX_COMPONENTS = ["input/tex", "output/chtml", "a11y/assistive-mml"]
EDITOR = "vendor/codemirror/editor.mjs"


def address(package: str, file: str) -> str:
    """Relative to _static, or absolute."""
    return f"vendor/{package}/{file}" if npm.available() else f"{npm.cdn_url(package)}/{file}"


def configure_mathjax(app: Sphinx, config: Config) -> None:
    config.mathjax_path = address("mathjax", "es5/startup.js")
    config.mathjax3_config = {
        "loader": {"load": MATHJAX_COMPONENTS},
        **(config.mathjax3_config or {}),
    }


def copy_packages(vendor: Path) -> None:
    npm.install()
    for package, patterns in FILES.items():
        for pattern in patterns:
            for source in (npm.MODULES / package).glob(pattern):
                target = vendor / source.relative_to(npm.MODULES)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)


def bundle_editor(target: Path) -> None:
    subprocess.run(["node", Path(__file__).with_name("bundle.mjs"), target], cwd=ROOT, check=True)


def write_runtime(app: Sphinx) -> None:
    if app.builder.format != "html":
        return
    static = app.outdir / "_static"
    folder = static / "wheels"
    folder.mkdir(parents=True, exist_ok=True)
    numpy = wheels.numpy()
    if npm.available():
        copy_packages(static / "vendor")
        bundle_editor(static / EDITOR)
        stdlib, numpy = wheels.precompiled()
        shutil.copyfile(stdlib, static / "vendor/pyodide" / stdlib.name)
    else:
        logging.getLogger(__name__).info("npm is not on PATH, so the site will use a CDN")

    def shipped(wheel: Path) -> str:
        shutil.copyfile(wheel, folder / wheel.name)
        return f"wheels/{wheel.name}"

    ours = wheels.build_library(folder), wheels.build_page_code(folder)
    runtime = {
        "pyodide": address("pyodide", "pyodide.mjs"),
        "charts": [
            address("d3", "dist/d3.min.js"),
            address("@observablehq/plot", "dist/plot.umd.min.js"),
        ],
        "editor": [EDITOR] if npm.available() else [],
        "python": [shipped(numpy), *(f"wheels/{archive.name}" for archive in ours)],
        "tables": [shipped(wheel) for wheel in wheels.table_readers()],
    }
    (static / "runtime.json").write_text(json.dumps(runtime, indent=2) + "\n", "utf-8")


def setup(app: Sphinx) -> None:
    app.connect("config-inited", configure_mathjax)
    app.connect("builder-inited", write_runtime)
