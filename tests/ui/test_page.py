"""What the tabs share, in Chromium: the model boxes, waits, Stop and the layout."""

import re

import pytest
import requests
from playwright.sync_api import expect

from tests.helpers import Stream, adds_up, chunk, eventually, final, refusal
from tests.ui.pages import alert, ask, choose, finish, open_tab, press, serving, visiting


def test_the_page_answers_only_to_this_computers_names(laptop):
    port = laptop.url.rpartition(":")[2]
    for host, status in {"localhost": 200, "127.0.0.1": 200, "rebound.example": 400}.items():
        for route in ("", "config"):
            reply = requests.get(f"{laptop.url}/{route}", headers={"Host": f"{host}:{port}"})
            assert reply.status_code == status


@pytest.mark.parametrize("kind", [None, "text/plain"])
def test_a_request_that_any_site_may_send_presses_no_button(laptop, kind):
    """A browser sends these to another origin without asking. For JSON it asks first."""
    join, origin = f"{laptop.url}/gradio_api/queue/join", {"Origin": "https://other.example"}
    body = '{"data": [], "fn_index": 0, "session_hash": "a"}'
    assert requests.post(join, body, headers=origin | {"Content-Type": kind}).status_code == 422
    asked = requests.options(join, headers=origin | {"Access-Control-Request-Method": "POST"})
    assert "Access-Control-Allow-Origin" not in asked.headers


@pytest.mark.slow
def test_the_student_goes_on_with_another_server_and_a_reload_keeps_it(
    laptop, page, model, provider
):
    model.script(refusal(404, "No such model"))
    page.get_by_label("Model").fill("tset")
    finish(page, "Run", "", "", "")
    expect(alert(page)).to_contain_text("Check the model's name")
    model.script(adds_up, refusal(402, "Pay"))
    page.get_by_label("Model").fill("test")
    finish(page, "Resume", "2", "", "")

    choose(page, "Provider", "OpenRouter")
    page.get_by_label("API key").fill("openrouter-key")
    choose(page, "Provider", "Another server")
    expect(page.get_by_label("API key")).to_have_value("")
    page.get_by_label("Address").fill(provider.url)
    page.get_by_label("API key").fill("students-key")
    page.get_by_label("Model").fill("other")
    provider.script(adds_up, refusal(402, "Pay"))
    finish(page, "Resume", "2", "4", "")

    open_tab(page, "Ask")
    expect(page.get_by_role("textbox", name="Question")).to_be_visible()
    page.reload()
    expect(page.get_by_label("Model")).to_have_value("other")
    expect(page.get_by_label("Address")).to_have_value(provider.url)
    expect(page.get_by_role("tab", name="Ask")).to_have_attribute("aria-selected", "true")
    open_tab(page, "Course")
    provider.script(adds_up)
    finish(page, "Resume", "2", "4", "6")
    expect(page.locator("#task")).to_contain_text("Model: other")
    page.get_by_role("button", name="What is 1 + 1?").click()
    expect(page.locator("#task")).to_contain_text("Model: test")

    assert {headers["Authorization"] for headers in provider.headers} == {"Bearer students-key"}
    stored = [path.read_bytes() for path in laptop.folder.rglob("*") if path.is_file()]
    assert b"students-key" not in b"".join(stored)
    assert "students-key" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")


@pytest.mark.slow
def test_a_wait_for_the_model_is_shown_and_stop_ends_it(page, model):
    model.script(refusal(429, "Too many requests", Retry_After="90"))
    press(page, "Run")
    for status in ("#course-status", "#ask-status"):
        wait = page.locator(f"{status} .wait")
        expect(wait).to_contain_text("Too many requests")
        expect(wait).to_contain_text(re.compile(r"\d+ s left"))
        press(page, "Stop")
        expect(page.locator(status)).to_contain_text("Stopped.")
        expect(wait).to_have_count(0)
        if status == "#course-status":
            ask(page, "What is 1 + 1?")


@pytest.mark.slow
def test_stop_does_not_wait_for_a_model_that_is_still_writing(page, model):
    model.script(Stream([chunk("Let me think"), 600]))
    press(page, "Run")
    for status in ("#course-status", "#ask-status"):
        eventually(lambda: model.requests)
        model.hung_up.clear()
        press(page, "Stop")
        expect(page.locator(status)).to_contain_text("Stopped.")
        assert model.hung_up.wait(30)
        model.requests.clear()
        if status == "#course-status":
            ask(page, "What is 1 + 1?")


@pytest.mark.slow
def test_a_long_answer_is_plain_text_and_a_phone_needs_no_sideways_scrolling(page, model):
    page.set_viewport_size({"width": 390, "height": 800})
    choose(page, "Provider", "Ollama")
    page.get_by_label("Address").fill(model.url)
    page.get_by_label("Model").fill("test")
    finish(page, "Run", "2", "4", "6")
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    model.script(final(repr("Many words follow " * 20)))
    ask(page, "Tell a story.")
    expect(page.locator("#answer")).to_contain_text("Many words")
    expect(page.locator("#ask-status").get_by_text("unchanged")).to_have_count(3)
    size = page.locator("#answer").evaluate("answer => getComputedStyle(answer).fontSize")
    assert float(size.removesuffix("px")) <= 16


@pytest.mark.slow
def test_the_page_asks_the_agent_that_it_was_started_with(browser, provider, tmp_path):
    source = "def answer(question):\n print('I looked it up.')\n return 'The answer is Oslo.'"
    (tmp_path / "mine.py").write_text(source, encoding="utf-8")
    with (
        serving(tmp_path, provider, "--agent", "mine.py:answer") as url,
        visiting(browser, url) as page,
    ):
        ask(page, "Which city is the capital of Norway?")
        expect(page.locator("#answer")).to_have_text("Oslo")
        expect(page.locator("#ask-steps")).to_contain_text("I looked it up.")
    assert provider.requests == []
