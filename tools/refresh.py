"""Rewrite each chapter's notebook from its text, with fresh outputs."""

import argparse
import sys
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError

from tools.chapters import chapters, read
from tools.execute import execute


def refresh(chapter: Path) -> bool:
    """Returns whether the notebook changed."""
    notebook, target = read(chapter), chapter.with_suffix(".ipynb")
    execute(notebook, chapter.parent)
    text = nbformat.writes(notebook) + "\n"
    changed = not target.exists() or target.read_text("utf-8") != text
    if changed:
        target.write_text(text, "utf-8")
    return changed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapters", nargs="*", type=Path, help=".md files (default: all)")
    for chapter in parser.parse_args().chapters or chapters():
        try:
            changed = refresh(chapter.with_suffix(".md"))
        except (CellExecutionError, FileNotFoundError) as error:
            sys.exit(f"{chapter}: {error}")
        print(f"{chapter.stem}: {'rewritten' if changed else 'unchanged'}", flush=True)


if __name__ == "__main__":
    main()
