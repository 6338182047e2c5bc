"""A copy of the repository, set up as Binder sets it up, in the JupyterLab of Binder's image."""

import json
import os
import re
import shutil
import subprocess

import nbformat
import pytest
from playwright.sync_api import expect

from tools import ROOT
from tools.binder.environment import OLD_KERNEL, installed, locked
from tools.jupyterlab import lab, notebook, run_all

PATIENCE = 120_000


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The folder, the Python and the variables that a reader's server has."""
    folder, data, python = (
        tmp_path_factory.mktemp("home"),
        tmp_path_factory.mktemp("j"),
        installed(),
    )
    for name in "binder", "book", "lnnlib", "tools":
        shutil.copytree(ROOT / name, folder / name)
    for name in "LICENSE", "README.md", "_config.yml", "pyproject.toml":
        shutil.copy(ROOT / name, folder)
    path = f"{python.parent}{os.pathsep}{os.environ['PATH']}"
    variables = {"PATH": path, "PYTHONPATH": "", "JUPYTER_DATA_DIR": str(data)}
    environment = os.environ | variables | {"GITHUB_REPOSITORY": "someone/a-book"}
    subprocess.run(["binder/postBuild"], cwd=folder, env=environment, check=True)

    start = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    old = {"argv": start, "display_name": "old", "env": {"PYTHONPATH": str(OLD_KERNEL)}}
    (data / "kernels/old").mkdir(parents=True)
    (data / "kernels/old/kernel.json").write_text(json.dumps(old | {"language": "python"}))
    return folder, python, variables


@pytest.fixture(scope="module")
def opened(browser, home):
    folder, python, variables = home
    with lab(browser, folder, python, **variables) as opened:
        yield opened


@pytest.mark.parametrize("kernel", ["python3", "old"], ids=["as pinned", "the image's kernel"])
def test_a_slider_reruns_the_experiment(home, opened, kernel):
    versions = "import ipykernel, jupyterlab; print(jupyterlab.__version__, ipykernel.__version__)"
    cells = versions, "import lnnlib, torch; lnnlib.explore('your-data')"
    with run_all(opened(notebook(home[0] / f"{kernel}.ipynb", *cells, kernel=kernel))) as page:
        printed, explorer = (page.locator(".jp-OutputArea-output").nth(n) for n in (0, 1))
        chart = explorer.get_by_role("img").last
        before = chart.inner_html()
        wanted = f"{locked()['jupyterlab']} {locked()['ipykernel'] if kernel == 'old' else ''}"
        assert printed.inner_text().startswith(wanted)
        explorer.locator(".noUi-handle").last.press("ArrowRight")
        chart.evaluate("chart => chart.dataset.seen = true")
        expect(explorer.locator("[data-seen]")).to_have_count(0, timeout=PATIENCE)
        expect(explorer.locator("[data-state=current]")).to_be_attached(timeout=PATIENCE)
        assert chart.inner_html() != before


def test_no_chapter_names_what_one_notebook_cannot_find(home):
    chapters = {file.name: nbformat.read(file, 4) for file in home[0].glob("book/*.ipynb")}
    prose = {
        name: "\n".join(cell.source for cell in chapter.cells if cell.cell_type == "markdown")
        for name, chapter in chapters.items()
    }
    for name, text in prose.items():
        roles = set(re.findall(r"(\{[\w:-]+\})`", text)) - {"{eval}", "{eq}"}
        files = re.findall(r"\{(?:literal)?include\}|\]\([\w-]+\.md", text)
        assert (roles, files) == (set(), []), name
        for label in re.findall(r"\{eq\}`([^`]+)`", text):
            assert f"$$ ({label})" in text, name
        for page, anchor in re.findall(r"\]\(([\w-]+\.ipynb)?#([^)]+)\)", text):
            assert anchor in [f"cell-id={cell.id}" for cell in chapters[page or name].cells], name


def test_a_chapter_reads_well_before_it_is_run_and_a_link_opens_its_section(home, opened):
    with opened(home[0] / "book/2-gradients.ipynb") as page:
        cited = page.get_by_role("link", name="Lakkapragada (2023)").first
        expect(cited).to_have_attribute("href", "https://arxiv.org/abs/2401.00186")
        link = page.locator("a[href*='1-neuron.ipynb'][href$='=loss']")
        cited.hover()
        for _ in range(100):  # Jupyter draws only what is near the screen.
            if link.is_visible():
                break
            page.mouse.wheel(0, 300)
            page.wait_for_timeout(50)
        link.click()
        # Jupyter scrolls by guessed heights until the cells are drawn, so it first lands nearby.
        page.locator("h2#loss").wait_for(state="attached")
        page.locator(".lm-TabBar-tab", has_text="2-gradients").click()
        link.click()
        expect(page.locator("h2#loss")).to_be_in_viewport(timeout=30_000)
