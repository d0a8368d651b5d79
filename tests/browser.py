"""A real Chromium, for the tests of pages."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.helpers import skip_outside_ci
from tools.web.browser.find import find_browser


def chromium_path():
    return find_browser() or skip_outside_ci("Chromium is not installed.")


@contextmanager
def chromium():
    """Playwright's browser object, driving the Chromium on the PATH."""
    path = chromium_path()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()
