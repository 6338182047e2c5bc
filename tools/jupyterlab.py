"""A real JupyterLab on localhost, with a notebook open and run."""

import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_server.serverapp import list_running_servers
from playwright.sync_api import Browser, Page

PATIENCE_SECONDS = 120


@contextmanager
def running(browser: Browser, code: str) -> Iterator[Page]:
    """A page on which a notebook with this one cell has been told to run."""
    with TemporaryDirectory() as folder, browser.new_context() as context:
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_code_cell(code)], metadata=kernel
        )
        nbformat.write(notebook, Path(folder, "try.ipynb"))
        with _server(folder) as address:
            page = context.new_page()
            page.set_viewport_size({"width": 1400, "height": 1100})
            page.set_default_timeout(1000 * PATIENCE_SECONDS)
            page.goto(address)
            page.get_by_text("| Idle").wait_for()
            page.locator(".jp-CodeCell .cm-content").click()
            page.keyboard.press("Control+Enter")
            yield page


@contextmanager
def _server(folder: str) -> Iterator[str]:
    token = secrets.token_hex()
    homes = ["JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    environment = os.environ | dict.fromkeys(homes, folder) | {"JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += ["--port=0", "--log-level=ERROR", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.news_url=None"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with subprocess.Popen(
        command, cwd=folder, env=environment, stderr=subprocess.DEVNULL
    ) as server:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not list(Path(folder).glob("jpserver-*-open.html")):  # written once it listens
                if time.monotonic() > deadline or server.poll() is not None:
                    raise RuntimeError("JupyterLab did not start")
                time.sleep(0.2)
            (about,) = list_running_servers(folder)
            yield f"{about['url']}lab/tree/try.ipynb?token={token}"
        finally:
            server.terminate()
