"""A real JupyterLab on localhost."""

import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_server.serverapp import list_running_servers
from playwright.sync_api import Browser, Page

PATIENCE_SECONDS = 120
OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--KernelManager.transport=ipc",  # See kernels.py.
    "--log-level=ERROR",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


@contextmanager
def running(browser: Browser, code: str) -> Iterator[Page]:
    """A page on which a notebook with this one cell has been told to run."""
    with TemporaryDirectory() as folder, lab(browser, Path(folder)) as opened:
        yield run_all(opened(notebook(Path(folder, "try.ipynb"), code)))


def notebook(file: Path, *cells: str, kernel: str = "python3") -> Path:
    about = {"kernelspec": {"name": kernel, "display_name": kernel}}
    code = [nbformat.v4.new_code_cell(cell) for cell in cells]
    nbformat.write(nbformat.v4.new_notebook(cells=code, metadata=about), file)
    return file


def run_all(page: Page) -> Page:
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    return page


@contextmanager
def lab(
    browser: Browser, folder: Path, python: str | Path = sys.executable, **variables: str
) -> Iterator[Callable[[Path], Page]]:
    """Serve `folder`, and give a function that opens one of its notebooks, alone in a new tab."""
    token = secrets.token_hex()
    with TemporaryDirectory() as home, browser.new_context() as context:
        homes = ["RUNTIME_DIR", "CONFIG_DIR"], ["WORKSPACES_DIR", "SETTINGS_DIR"]
        names = [f"JUPYTER_{n}" for n in homes[0]] + [f"JUPYTERLAB_{n}" for n in homes[1]]
        environment = os.environ | dict.fromkeys(names, home) | {"JUPYTER_TOKEN": token} | variables
        command = [python, "-m", "jupyterlab", f"--port={_free_port()}", *OPTIONS]
        server = subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)

        def opened(file: Path) -> Page:
            page = context.new_page()
            page.set_viewport_size({"width": 1400, "height": 1100})
            page.set_default_timeout(1000 * PATIENCE_SECONDS)
            path = f"lab/workspaces/{file.stem}/tree/{file.relative_to(folder).as_posix()}"
            page.goto(f"{_address(server, home)}{path}?token={token}")
            page.get_by_text("| Idle").wait_for()
            return page

        with server:
            try:
                yield opened
            finally:
                server.terminate()


def _free_port() -> int:
    """Binder's version of the server does not say which port 0 gave it."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _address(server: subprocess.Popen[bytes], home: str) -> str:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not list(Path(home).glob("jpserver-*-open.html")):  # written once it listens
        if time.monotonic() > deadline or server.poll() is not None:
            raise RuntimeError("JupyterLab did not start")
        time.sleep(0.1)
    (about,) = list_running_servers(home)
    return about["url"]
