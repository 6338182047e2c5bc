"""Builds of a toy book, with the real book's settings."""

import json
import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from tools import ROOT
from tools.built import parse
from tools.page.cell import Cell
from tools.site.runnable import lacks

BINDER = "https://mybinder.org/v2/gh/Someone/a-book/main?urlpath=lab/tree/book/toy.ipynb"


def run(command, folder, **settings):
    environment = os.environ | {"GITHUB_REPOSITORY": "", "PYTHONPATH": str(ROOT)} | settings
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def jupyter_book(folder, **settings):
    result = run([f"{sys.prefix}/bin/jupyter-book", "build", "-W", "."], folder, **settings)
    assert result.returncode == 0, result.stderr
    return folder / "_build/html"


@pytest.fixture(scope="module")
def bare(copy_of_toy):
    """The site from a machine with no npm, no git and no repository."""
    return jupyter_book(copy_of_toy(), PATH="")


@pytest.fixture(scope="module")
def on_github(copy_of_toy):
    folder = copy_of_toy()
    git(folder, "init")
    git(folder, "-c", "user.name=a", "-c", "user.email=", "commit", "--allow-empty", "-m", "First")
    return jupyter_book(folder, GITHUB_REPOSITORY="Someone/a-book")


def git(folder, *words):
    return subprocess.check_output(["git", *words], cwd=folder, text=True).strip()


def links(site):
    return [link["href"] for link in parse(site / "book/toy.html").select("a[href]")]


def download(site):
    return nbformat.read(site / "_downloads/book/toy.ipynb", as_version=4).cells


def test_prose_shows_computed_values_and_author_year_citations(bare):
    text = parse(bare / "book/toy.html").article.get_text()
    assert "The slope is 2.50\u00a0m, as The lnnlib contributors [2000] and (1) say" in text


def test_a_line_that_is_printed_in_two_parts_stays_one_line(bare):
    assert parse(bare / "book/toy.html").select_one(".cell_output pre").text == "2.5\ntwo parts\n"


def test_cells_are_marked_to_run_in_the_page_even_without_npm(bare):
    page = parse(bare / "book/toy.html")
    hidden, plain, *_ = json.loads(page.select_one("#lnn-cells").text)
    assert "SEED = 0" in hidden["original"]
    assert [cell["data-cell"] for cell in page.select("[data-cell]")] == [plain["id"]]
    assert json.loads((bare / "_static/runtime.json").read_text())["editor"] == []


def test_a_cell_that_needs_pytorch_is_known_through_the_cells_above():
    cells = [Cell(code) for code in ("a = 1", "import torch\nb = torch.ones(a)", "b + a")]
    assert lacks(cells) == "PyTorch"
    assert lacks([*cells, Cell("torch = 'PyTorch'\na")]) is None
    assert lacks([Cell("lnnlib.train(x, y, engine='torch')")]) == "PyTorch"
    assert lacks([Cell("%time 1")]) == "IPython"


def test_a_cell_that_the_page_cannot_run_links_to_binder_and_colab(on_github):
    page = parse(on_github / "book/toy.html")
    launch = {link["href"] for link in page.select(".dropdown-launch-buttons a")}
    note = page.select_one(".cell:not([data-cell]) .lnn-cell-elsewhere")
    assert [link.text for link in note.select("a")] == ["Binder", "Colab"]
    assert {link["href"] for link in note.select("a")} == launch


def test_folds_are_named_by_their_tags(bare):
    names = [name.text for name in parse(bare / "book/toy.html").select("summary .collapsed")]
    assert names == ["Show the code", "Show the solution's code"]


def test_a_figure_becomes_a_file_and_an_explorer_leaves_no_widget(bare):
    page = parse(bare / "book/toy.html")
    source = page.select_one("img[alt='A slope of 2.5']")["src"]
    assert source.startswith("../_images/")
    assert (bare / "book" / source).read_text().startswith("<svg")
    assert page.select_one("[data-explorer=toy]").text == "Reads 2.5"
    assert "vnd.jupyter.widget" not in str(page)
    assert not [script for script in page.select("script[src]") if "embed" in script["src"]]


def test_without_npm_the_pinned_versions_come_from_a_cdn(bare):
    pins = json.loads((ROOT / "package.json").read_text())["dependencies"]
    runtime = json.loads((bare / "_static/runtime.json").read_text())
    mathjax = parse(bare / "book/toy.html").select_one("script[src*=mathjax]")["src"]
    search = parse(bare / "search.html").select_one("script[src*=minisearch]")["src"]
    addresses = [runtime["pyodide"], *runtime["charts"], mathjax, search]
    for package, version in pins.items():
        start = f"https://cdn.jsdelivr.net/npm/{package}@{version}/"
        assert sum(address.startswith(start) for address in addresses) == 1
    assert all((bare / "_static" / name).exists() for name in runtime["python"] + runtime["tables"])


def test_with_no_repository_nothing_links_to_one(bare):
    assert [link for link in links(bare) if "://" in link] == []
    wheel = next(link for link in links(bare) if link.endswith(".whl")).rpartition("/")[2]
    assert download(bare)[0].source.endswith(f'%pip install -q "./{wheel}[notebook]"')


def test_the_repository_gives_the_launch_button_the_preview_and_the_install_line(on_github):
    assert BINDER in links(on_github)
    preview = parse(on_github / "index.html").select_one("meta[property='og:image']")
    assert preview["content"] == "https://someone.github.io/a-book/_static/preview.png"
    source = f"git+https://github.com/Someone/a-book@{git(on_github, 'rev-parse', 'HEAD')}"
    assert download(on_github)[0].source == f'%pip install -q "lnnlib[notebook] @ {source}"'


def test_the_colab_button_opens_the_download_where_the_workflow_puts_it(on_github, tmp_path):
    git(tmp_path, "init", "--bare")
    git(on_github, "remote", "add", "origin", tmp_path)
    for _ in range(2):  # the second replaces the first
        script = [ROOT / ".github/publish-notebooks", "_build/html/_downloads"]
        subprocess.run(script, cwd=on_github.parent.parent, check=True)
    start = "https://colab.research.google.com/github/Someone/a-book/blob/"
    (place,) = {link.removeprefix(start) for link in links(on_github) if link.startswith(start)}
    published = git(tmp_path, "show", place.replace("/", ":", 1))
    assert nbformat.reads(published, as_version=4).cells == download(on_github)


def test_a_download_is_plain_markdown_around_all_of_the_code(bare):
    _, advice, *cells = download(bare)
    assert "reload the browser tab" in advice.source
    assert [cell.metadata.get("jupyter") for cell in cells[4:6]] == [
        {"source_hidden": True},
        {"source_hidden": True, "outputs_hidden": True},
    ]
    kinds = ["code", "markdown", "code", "markdown", "code", "code", "markdown"]
    assert [cell.cell_type for cell in cells] == kinds
    assert cells[3].source == (
        "The slope is 2.50\u00a0m, as The lnnlib contributors [2000] and (1) say of $m_1$.\n\n"
        "$$\ny = m_1 x \\tag{1}\n$$\n\n"
        "<details><summary>Solution</summary>\n\nIt costs 5 dollars.\n\n</details>"
    )
    assert "data:image/svg+xml;base64,PHN2" in cells[4].outputs[0].data["text/html"]
    assert list(cells[5].outputs[0].data) == ["text/html"]


def test_a_second_build_runs_an_unchanged_chapter_again(toy, edit):
    edit(toy, "slope = 2.5", "slope = float(os.environ['SLOPE'])")
    for slope in ("1.25", "3.75"):
        site = jupyter_book(toy.parent.parent, SLOPE=slope)
        assert f"The slope is {slope}" in parse(site / "book/toy.html").article.get_text()


@pytest.mark.skipif(not shutil.which("make"), reason="make is not on PATH")
def test_warnings_fail_make_book(toy, edit):
    edit(toy, "The last words.", "{eval}`no_name`, {cite:t}`no_work` and [a page](no-page.md).")
    result = run(["make", "book", f"VENV={sys.prefix}", "INSTALLED="], toy.parent.parent)
    assert result.returncode != 0
    for missing in ("no_name", "no_work", "no-page"):
        assert missing in result.stderr
