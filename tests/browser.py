"""A real Chromium, for the tests of pages."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.helpers import skip_outside_ci

NAMES = ("chromium", "chromium-browser", "google-chrome")


@contextmanager
def chromium():
    """Playwright's browser object, driving the Chromium on the PATH."""
    path = next(filter(None, map(shutil.which, NAMES)), None)
    if not path:
        skip_outside_ci("Chromium is not installed.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()
