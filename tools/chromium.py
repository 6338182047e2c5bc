"""The machine's own Chromium, driven by Playwright."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
MISSING = "Chromium is not on PATH: install it, or set LNNLIB_CHROMIUM to its executable"


def find_chromium() -> str | None:
    setting = os.environ.get("LNNLIB_CHROMIUM")
    return next(filter(None, map(shutil.which, [setting] if setting else NAMES)), None)


@contextmanager
def launched(executable: str) -> Iterator[Browser]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=executable) as browser,
    ):
        yield browser
