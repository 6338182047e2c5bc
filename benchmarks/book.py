"""The book's build, and the memory that its chapters need. The build replaces `_build/html`."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import jupytext

from benchmarks.report import Row, measured
from benchmarks.timing import python
from tools import ROOT

BUILD = "from jupyter_book.cli.main import main; main()"


def rows() -> Iterator[Row]:
    shutil.rmtree(ROOT / "_build", ignore_errors=True)
    with TemporaryDirectory() as folder:
        build = python("-c", BUILD, "build", ROOT, "-q", repeats=1)
        yield measured("The whole book's build", build.seconds)
        peaks = {}
        for chapter in sorted(ROOT.glob("book/*.ipynb")):
            script = Path(folder, "chapter.py")
            jupytext.write(jupytext.read(chapter), script, fmt="py:percent")
            peaks[chapter.stem] = python(script, repeats=1).megabytes
    worst = max(peaks, key=peaks.__getitem__)
    yield measured(f"Peak memory of the largest chapter ({worst})", peaks[worst], "MB")
