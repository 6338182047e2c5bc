"""Run each chapter with other seeds, to show that what it asserts is no accident of seed 0."""

import argparse
import re
import sys
from pathlib import Path

from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from tools.chapters import chapters, read
from tools.execute import execute

SEED_LINE = re.compile(r"^SEED = 0\b", re.MULTILINE)


def reseeded(chapter: Path, seed: int) -> NotebookNode:
    notebook = read(chapter)
    for cell in notebook.cells:
        cell.source = SEED_LINE.sub(f"SEED = {seed}", cell.source)
    return notebook


def holds(chapter: Path, seed: int) -> bool:
    try:
        execute(reseeded(chapter, seed), chapter.parent)
    except CellExecutionError as error:
        print(f"{chapter.stem}, seed {seed}: FAILS\n{error}", flush=True)
        return False
    print(f"{chapter.stem}, seed {seed}: holds", flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapters", nargs="*", type=Path, help=".md files (default: all)")
    parser.add_argument("--seeds", nargs="+", type=int, required=True)
    options = parser.parse_args()
    outcomes = []
    for chapter in options.chapters or chapters():
        if SEED_LINE.search(chapter.read_text("utf-8")):
            outcomes += [holds(chapter, seed) for seed in options.seeds]
        else:
            print(f"{chapter.stem}: not run, as it has no line `SEED = 0`", flush=True)
    if not all(outcomes):
        sys.exit(f"{outcomes.count(False)} of {len(outcomes)} runs failed")


if __name__ == "__main__":
    main()
