"""Write each chapter as a notebook for students: its download, less the solutions and answers."""

import argparse
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

WITHHELD_CELLS = {"solution", "answer"}
WITHHELD_FOLDS = re.compile(r"<details>\s*<summary>(Solution|Answer)</summary>.*?</details>", re.S)


def is_withheld(cell: NotebookNode) -> bool:
    return bool(WITHHELD_CELLS & set(cell.metadata.get("tags", ())))


def handout(download: NotebookNode) -> NotebookNode:
    cells = [cell for cell in download.cells if not is_withheld(cell)]
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = WITHHELD_FOLDS.sub("", cell.source).strip()
        else:
            cell.outputs, cell.execution_count = [], None
    return nbformat.from_dict(download | {"cells": [cell for cell in cells if cell.source]})


def write_handouts(site: Path, folder: Path) -> list[Path]:
    downloads = sorted(site.glob("_downloads/book/[0-9]*.ipynb"))
    if not downloads:
        raise FileNotFoundError(f"there are no chapters in {site}: run `make book`")
    folder.mkdir(parents=True, exist_ok=True)
    for download in downloads:
        nbformat.write(handout(nbformat.read(download, as_version=4)), folder / download.name)
    # A book with no repository installs lnnlib from a wheel beside the notebook.
    for wheel in site.glob("_static/wheels/lnnlib-*.whl"):
        (folder / wheel.name).write_bytes(wheel.read_bytes())
    return [folder / download.name for download in downloads]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path, help="the built HTML")
    parser.add_argument("folder", type=Path, help="where to write the handouts")
    options = parser.parse_args()
    try:
        print(*write_handouts(options.site, options.folder), sep="\n")
    except FileNotFoundError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
