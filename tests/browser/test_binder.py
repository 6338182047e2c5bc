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
from tools.built import pages
from tools.jupyterlab import lab, notebook, run_all


@pytest.fixture(scope="module")
def home(site, tmp_path_factory):
    """The folder, the Python and the variables that a reader's server has."""
    folder, data, python = (
        tmp_path_factory.mktemp("home"),
        tmp_path_factory.mktemp("j"),
        installed(),
    )
    for name in "binder", "book", "lnnlib", "tools":
        shutil.copytree(ROOT / name, folder / name)
    for name in "LICENSE", "README.md", "pyproject.toml":
        shutil.copy(ROOT / name, folder)
    settings = (ROOT / "_config.yml").read_text("utf-8")
    (folder / "_config.yml").write_text(re.sub(r"baseurl:.*", f"baseurl: {site}", settings))
    path = f"{python.parent}{os.pathsep}{os.environ['PATH']}"
    variables = {"PATH": path, "PYTHONPATH": ""}
    variables |= dict.fromkeys(["JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR"], str(data))
    subprocess.run(["binder/postBuild"], cwd=folder, env=os.environ | variables, check=True)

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
        expect(chart).not_to_have_js_property("innerHTML", before)
        expect(explorer.locator("[data-state=current]")).to_be_attached()


def test_no_chapter_names_what_one_notebook_cannot_find(home, site, built):
    chapters = {file.name: nbformat.read(file, 4) for file in home[0].glob("book/*.ipynb")}
    prose = {
        name: "\n".join(cell.source for cell in chapter.cells if cell.cell_type == "markdown")
        for name, chapter in chapters.items()
    }
    anchors = {path: {tag["id"] for tag in page(id=True)} for path, page in pages(built).items()}
    for name, text in prose.items():
        roles = set(re.findall(r"(\{[\w:-]+\})`", text)) - {"{eval}", "{eq}"}
        files = re.findall(r"\{(?:literal)?include\}|\]\([\w-]+\.md", text)
        assert (roles, files) == (set(), []), name
        for label in re.findall(r"\{eq\}`([^`]+)`", text):
            assert f"$$ ({label})" in text, name
        for page, anchor in re.findall(r"\]\(([\w-]+\.ipynb)?#([^)]+)\)", text):
            assert anchor in [f"cell-id={cell.id}" for cell in chapters[page or name].cells], name
            assert page == name  # in a notebook that it has yet to draw, Jupyter misses the cell
        for page, anchor in re.findall(rf"\]\({site}([\w/-]+\.html)#([^)]+)\)", text):
            assert anchor in anchors[page], name


def test_a_chapter_reads_well_before_it_is_run_and_a_link_opens_its_section(home, opened):
    file = home[0] / "book/6-verdict.ipynb"
    prose = [cell for cell in nbformat.read(file, 4).cells if cell.cell_type == "markdown"]
    with opened(file) as page:
        expect(page.locator(".jp-MarkdownCell:has(.myst > *)")).to_have_count(len(prose))
        cited = page.get_by_role("link", name="Lakkapragada (2023)").first
        expect(cited).to_have_attribute("href", "https://arxiv.org/abs/2401.00186")

        with page.context.expect_page() as tab:
            page.locator("a[href$='1-neuron.html#from-scratch']").first.click()
        with tab.value as site:
            expect(site.locator("section:is(:target, :has(> :target)) > h3")).to_be_in_viewport()

        heading = page.locator("h3#claim-20")
        expect(heading).not_to_be_in_viewport()
        # Jupyter takes a link over a moment after it is drawn, and then gives it this address.
        page.locator("a[href*='/files/'][href$='=claim-20']").click()
        expect(heading).to_be_in_viewport(ratio=1)
