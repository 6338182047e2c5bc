"""The code in README.md and docs/ runs as written.

Each `python` block runs as a script of its own, and so does each line of an `sh` block that
calls lnnlib. A page's snippets share a folder that starts as a copy of snippet_files/.
The line `<!-- not run: the reason -->` before a block leaves it out.
"""

import os
import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tools import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NOT_RUN = re.compile(r"<!-- not run: \S.*-->")
CALLS_LNNLIB = re.compile(r"^ *(?:\.venv/bin/)?((?:python -m )?lnnlib .*)", re.MULTILINE)


def snippets(text):
    """The line, language and code of each snippet."""
    tokens = MarkdownIt().parse("Start.\n\n" + text)
    for before, block in pairwise(tokens):
        if block.type != "fence" or NOT_RUN.search(before.content):
            continue
        line = block.map[0] - 1
        if block.info == "python":
            yield line, "python", block.content
        elif block.info in ("sh", "bash", "shell"):
            for command in CALLS_LNNLIB.findall(block.content.replace("\\\n", "")):
                yield line, "sh", command


def run_snippets(text, folder):
    shutil.copytree(Path(__file__).with_name("snippet_files"), folder, dirs_exist_ok=True)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "MPLBACKEND": "agg"}
    for line, language, code in snippets(text):
        (folder / "snippet").write_text(code, "utf-8")
        command = [language, "snippet"]
        result = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
        assert result.returncode == 0, f"line {line}:\n{code}\n{result.stderr.decode()}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_snippets_of_a_page_run(page, tmp_path):
    run_snippets(page.read_text("utf-8"), tmp_path)


@pytest.mark.parametrize(
    "block", ["```python\n1 / 0\n```", "```sh\nmake book\nlnnlib experiment \\\n  --nothing\n```"]
)
def test_a_broken_snippet_fails_unless_it_is_marked(block, tmp_path):
    with pytest.raises(AssertionError, match="line 3"):
        run_snippets(f"Try it:\n\n{block}", tmp_path)
    run_snippets(f"Try it:\n\n<!-- not run: it is broken -->\n{block}", tmp_path)
