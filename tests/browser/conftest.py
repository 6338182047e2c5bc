import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.reader import PATIENCE
from tools import ROOT
from tools.chromium import MISSING, find_chromium
from tools.serve import serving

expect.set_options(timeout=PATIENCE)


def unavailable(reason):
    """CI must test everything. Elsewhere, say what is missing and go on."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def patient(browser):
    """Playwright's own limits are too short for a busy machine."""
    hasty = browser.new_context

    def new_context(**options):
        context = hasty(**options)
        context.set_default_timeout(PATIENCE)
        return context

    browser.new_context = new_context
    return browser


@pytest.fixture(scope="session")
def built():
    """The built site's folder."""
    folder = Path(os.environ.get("LNNLIB_SITE", ROOT / "_build/html")).resolve()
    if not (folder / "index.html").exists():
        unavailable(f"there is no site in {folder}: run `make book`")
    return folder


@pytest.fixture(scope="session")
def site(built):
    """The built site's address, which ends in a slash. It has a sub-path, as on GitHub Pages."""
    if not (built / "_static/vendor/pyodide").exists():
        unavailable("the site was built without npm, so its pages need a CDN")
    with serving(built, prefix="/a-repository/") as address:
        yield address


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
def browser(playwright):
    executable = find_chromium()
    if not executable:
        unavailable(MISSING)
    with playwright.chromium.launch(executable_path=executable) as chromium:
        yield patient(chromium)


@pytest.fixture(scope="module")
def firefox(playwright, tmp_path_factory):
    """The machine's own Firefox, driven through WebDriver BiDi."""
    executable = shutil.which("firefox-esr") or shutil.which("firefox")
    if not executable:
        unavailable("Firefox is not on PATH: install it")
    paths = {"executable_path": executable, "downloads_path": tmp_path_factory.mktemp("downloads")}
    with playwright.firefox.launch(channel="moz-firefox", **paths) as running:
        running.downloads = paths["downloads_path"]
        yield patient(running)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def each_browser(request):
    return request.getfixturevalue({"chromium": "browser"}.get(request.param, request.param))
