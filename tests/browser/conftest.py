import os
from pathlib import Path

import pytest

from tools import ROOT
from tools.chromium import MISSING, find_chromium, launched
from tools.serve import serving


def unavailable(reason):
    """CI must test everything. Elsewhere, say what is missing and go on."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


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
def browser():
    executable = find_chromium()
    if not executable:
        unavailable(MISSING)
    with launched(executable) as chromium:
        yield chromium
