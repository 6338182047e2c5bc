"""Mark the cells that run in the page, and say of the others where they do run."""

import ast
import json
import re
from collections import Counter
from hashlib import sha256
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from sphinx.application import Sphinx

from lnnlib.display.markup import Markup, tag
from tools.chapters import read
from tools.exercises import part
from tools.page.cell import Cell
from tools.page.needs import plan
from tools.site.execution import notebooks

# What the page's Python lacks, and the words by which code asks for it.
ABSENT = {
    "PyTorch": {"torch", "LinearNetwork"},
    "pandas": {"pandas", "sweep", "read_sweep"},
    "matplotlib": {"matplotlib", "diagrams"},
    "ipywidgets": {"ipywidgets", "explore"},
}
UNSEEN = {"remove-cell", "remove-input"}
SERVICES = {"mybinder.org": "Binder", "colab.research.google.com": "Colab"}


def lacks(cells: list[Cell]) -> str | None:
    """What the last of these cells needs, itself or through a cell above, and the page lacks."""
    try:
        above = [cells[place].quiet() for place in list(plan(cells))[:-1]]
    except SyntaxError:
        return "IPython"
    nodes = (node for tree in (*above, cells[-1].shown()) for node in ast.walk(tree))
    words = {word for node in nodes for word in _words(node)}
    return next((name for name, signs in ABSENT.items() if signs & words), None)


def _words(node: ast.AST) -> list[str]:
    match node:
        case ast.alias(name) | ast.ImportFrom(str(name)) | ast.Attribute(attr=name):
            return name.split(".")
        case ast.Constant("torch"):  # the engine
            return ["torch"]
    return []


def listing(cells: list[NotebookNode]) -> list[dict[str, Any]]:
    """The cells as the page's script wants them.

    An id follows from the code, so that a reader's edit never lands in another cell.
    """
    listed, seen, shown = [], Counter[str](), 0
    for cell in cells:
        source = cell.source.strip()
        seen[source] += 1
        shown += _is_shown(cell)
        entry = {
            "id": sha256(source.encode() * seen[source]).hexdigest()[:10],
            "label": f"cell {shown}",
            "original": source,
            "private": part(cell) in ("exercise", "solution"),
        }
        listed.append(
            entry | ({"check": source.split("\n")[-1]} if part(cell) == "exercise" else {})
        )
    return listed


def _is_shown(cell: NotebookNode) -> bool:
    return not UNSEEN & set(cell.metadata.get("tags", ()))


def elsewhere(what: str, context: dict[str, Any]) -> Markup:
    """A note, with the links of the page's own launch menu or else of its download menu."""
    menus = {menu["label"]: menu.get("buttons", [menu]) for menu in context["header_buttons"]}
    addresses = [button.get("url", "") for menu in menus.values() for button in menu]
    links = [
        tag("a", name, href=address)
        for host, name in SERVICES.items()
        for address in addresses
        if address.startswith(f"https://{host}/")
    ]
    if links:
        advice = ["Run it on ", *[part for link in links for part in (" or ", link)][1:], "."]
    else:
        notebook = tag("a", "the notebook", href=menus["download-buttons"][0]["url"])
        advice = ["Run it in ", notebook, ", in Jupyter or Colab."]
    return tag(
        "p", f"This cell needs {what}, which a page lacks. ", *advice, class_="lnn-cell-elsewhere"
    )


def mark(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: object) -> None:
    if app.builder.name != "html" or page not in notebooks(app.env):
        return
    chapter = read(Path(app.env.doc2path(page)).with_suffix(".md"))
    code = {index: cell for index, cell in enumerate(chapter.cells) if cell.cell_type == "code"}
    listed, body = listing(list(code.values())), context["body"]
    cells = [Cell(entry["original"], entry["original"], entry["private"]) for entry in listed]
    for place, (index, cell) in enumerate(code.items()):
        if not _is_shown(cell):
            continue
        # The cell's opening tag, and then all up to the end of its code.
        pattern = rf'(<div class="cell [^"]*\bcell-{index} [^"]*")(.*?</pre></div>\s*</div>)'
        (found,) = re.finditer(pattern, body, re.DOTALL)
        if what := lacks(cells[: place + 1]):
            marked = found[0] + elsewhere(what, context)
        else:
            marked = f'{found[1]} data-cell="{listed[place]["id"]}"{found[2]}'
        body = body[: found.start()] + marked + body[found.end() :]
    data = Markup(json.dumps(listed).replace("<", r"\u003c"))
    context["body"] = body + tag("script", data, type="application/json", id="lnn-cells")
    app.add_js_file("cells/main.mjs", type="module")


def setup(app: Sphinx) -> None:
    app.add_css_file("cells/cells.css")
    app.connect("html-page-context", mark, priority=800)  # After the menus and the download.
