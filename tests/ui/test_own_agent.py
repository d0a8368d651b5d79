"""The page with someone else's agent, in Chromium."""

from playwright.sync_api import expect

from tests.browser import chromium
from tests.ui.pages import ask, serving, visiting


def test_the_page_asks_the_agent_that_it_was_started_with(provider, tmp_path):
    source = "def answer(question):\n print('I looked it up.')\n return 'The answer is Oslo.'"
    (tmp_path / "mine.py").write_text(source, encoding="utf-8")
    with (
        chromium() as browser,
        serving(tmp_path, provider, "--agent", "mine.py:answer") as url,
        visiting(browser, url) as page,
    ):
        ask(page, "Which city is the capital of Norway?")
        expect(page.locator("#answer")).to_have_text("Oslo")
        expect(page.locator("#ask-steps")).to_contain_text("I looked it up.")
    assert provider.requests == []
