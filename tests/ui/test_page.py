"""What the tabs share, in Chromium: the model boxes, waits, Stop and the layout."""

import itertools
import re

import pytest
import requests
from playwright.sync_api import expect

from tests.helpers import Stream, adds_up, chunk, code, eventually, final, refusal
from tests.ui.pages import alert, ask, choose, finish, open_tab, press, serving, visiting
from ui.model_boxes import KEPT_KEY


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
    expect(page.get_by_label("API key")).to_have_value(KEPT_KEY)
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
def test_a_key_does_not_follow_an_edited_address_and_can_be_withdrawn(page, model, provider):
    numbers = itertools.count(1)

    def key_sent_to(server):
        server.script(final(number := next(numbers)))
        ask(page, "Which number?")
        expect(page.locator("#answer")).to_have_text(str(number))
        return server.headers[-1]["Authorization"]

    address, key = page.get_by_label("Address"), page.get_by_label("API key")
    choose(page, "Provider", "Another server")
    page.get_by_label("Model").fill("other")
    address.fill(provider.url)
    key.fill("first-key")
    assert key_sent_to(provider) == "Bearer first-key"
    address.fill(f"{model.url}/other")
    assert key_sent_to(model) is None

    key.fill("second-key")
    assert key_sent_to(model) == "Bearer second-key"
    page.reload()
    expect(key).to_have_value(KEPT_KEY)
    with page.expect_response("**/queue/join*"):
        key.clear()
    assert key_sent_to(model) is None
    page.reload()
    expect(address).to_have_value(f"{model.url}/other")
    expect(key).to_have_value("")

    address.fill(provider.url.replace("//", "//ada:hunter2@") + "?key=hunter3")
    assert key_sent_to(provider).startswith("Basic")
    assert "hunter" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")
    page.reload()
    expect(address).to_have_value(provider.url)


@pytest.mark.slow
def test_a_providers_key_goes_to_the_address_that_is_shown(page, model):
    choose(page, "Provider", "OpenAI")
    expect(page.get_by_label("OPENAI_BASE_URL")).to_have_attribute("placeholder", model.url)
    page.get_by_label("API key").fill("openai-key")
    model.script(refusal(401, "Bad key"))
    ask(page, "Which key?")
    expect(alert(page)).to_contain_text("fill the API key box")
    assert model.paths[-1] == "/v1/responses"
    assert model.headers[-1]["Authorization"] == "Bearer openai-key"

    choose(page, "Provider", "Anthropic")
    expect(page.get_by_label("Address")).to_have_count(0)
    ask(page, "Which key?")
    expect(alert(page).first).to_contain_text("Paste your Anthropic API key")
    choose(page, "Provider", "OpenAI")
    expect(page.get_by_label("API key")).to_have_value(KEPT_KEY)


@pytest.mark.slow
def test_advice_names_the_pages_own_controls(page, model):
    for reply, advice in [
        (refusal(401, "Bad key"), "fill the API key box"),
        (refusal(503, "Down", Retry_After="1000"), "choose another model at the top of the page"),
        (
            lambda request: code(f"print({len(request['messages'])})"),
            "step limit. Try another model",
        ),
    ]:
        model.script(reply)
        ask(page, "What now?")
        expect(page.locator("#ask-status")).to_contain_text(advice)
        assert not re.search(r"\w_\w|--\w", page.locator("#ask-status .notice").inner_text())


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
