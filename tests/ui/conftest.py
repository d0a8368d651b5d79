"""The page on a laptop, with no token and no network. The tests share one, as it starts slowly."""

import shutil
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser import chromium
from tests.eval.course.hosting import Instructor
from tests.helpers import Provider, adds_up
from tests.ui.pages import free_port, serving, visiting

SETTINGS = """
answer_checks: false
format_pass: never
retry_deadline: 100
api_key: owners-key
max_steps: 3
"""


@pytest.fixture(scope="session")
def laptop(tmp_path_factory):
    folder, model, port = tmp_path_factory.mktemp("laptop"), Provider(), free_port()
    (folder / "plain.yaml").write_text(SETTINGS, encoding="utf-8")
    flags = [*model.flags, "--url", f"http://127.0.0.1:{port}", "--config", "plain.yaml"]
    gateway = {"OPENAI_BASE_URL": model.url}
    with serving(folder, model, *flags, variables=gateway) as url:
        yield SimpleNamespace(url=url, port=port, model=model, folder=folder)
    model.close()


@pytest.fixture(scope="module")
def browser():
    """A thread can have one Playwright at a time, so this does not outlive its module."""
    with chromium() as browser:
        yield browser


@pytest.fixture
def model(laptop):
    laptop.model.requests.clear()
    laptop.model.script(adds_up)
    return laptop.model


@pytest.fixture
def instructor(laptop):
    with Instructor(laptop.port) as instructor:
        instructor.serve(1, 2, 3, max_attempts=3)
        yield instructor


@pytest.fixture
def page(laptop, browser, instructor, model):
    shutil.rmtree(laptop.folder / "runs", ignore_errors=True)
    with visiting(browser, laptop.url) as page:
        expect(page.locator("#tasks")).to_contain_text("No run yet")
        yield page
