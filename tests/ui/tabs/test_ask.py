"""The Ask tab, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.helpers import code, eventually, final, refusal
from tests.ui.pages import Held, alert, ask, open_tab, press, upload

MARKUP = "<img src=https://example.org/a.png> ![b](https://example.org/b.png) ${6*7} {{this}}"


def test_ask_shows_the_steps_as_they_happen_and_then_each_stage(page, model, tmp_path):
    (tmp_path / "jars.csv").write_text("jars\n17\n26\n", encoding="utf-8")
    last = Held(final("f'The answer is {total} jars.'"))
    first = f"{MARKUP}\n" + code(f"total = df.jars.sum()\nprint({MARKUP!r})")
    model.script(first, last, refusal(402, MARKUP))
    open_tab(page, "Ask")
    upload(page, "attachment", tmp_path / "jars.csv")
    ask(page, f"How many jars? {MARKUP}")
    expect(page.locator("#ask-steps .observation")).to_contain_text(MARKUP)
    expect(page.locator("#ask-steps .text")).to_have_text(MARKUP)
    last.release.set()
    expect(page.locator("#answer")).to_have_text("43")
    stages = ["The answer is 43 jars.", "43 jars", "43 jars", "43"]
    expect(page.locator("#ask-status dd")).to_have_text(stages)

    ask(page, "And now?")
    expect(alert(page)).to_contain_text("No credit")
    expect(alert(page)).to_contain_text(MARKUP)
    expect(page.locator("#answer")).to_have_count(0)
    assert page.locator(".view img").count() == 0


@pytest.mark.slow
def test_a_double_click_asks_one_question(page, model):
    model.script(held := Held(final("'Oslo'")))
    open_tab(page, "Ask")
    page.get_by_role("textbox", name="Question").fill("Which city?")
    page.locator("#ask").dblclick(delay=100)
    eventually(lambda: model.requests)
    with page.expect_response("**/queue/join*"):
        page.get_by_role("textbox", name="Question").press("Shift+Enter")
    expect(page.locator("#ask-status .busy")).to_contain_text("Working")
    assert alert(page).count() == 0
    held.release.set()
    expect(page.locator("#answer")).to_have_text("Oslo")
    assert len(model.requests) == 1


@pytest.mark.slow
def test_slow_code_is_shown_while_it_runs(page, model):
    model.script("Let me wait.\n" + code("import time\ntime.sleep(600)"))
    ask(page, "How long?")
    steps = page.locator("#ask-steps")
    expect(steps).to_contain_text("Running this code")
    expect(steps.locator("pre")).to_contain_text("time.sleep(600)")
    press(page, "Stop")
    expect(page.locator("#ask-status")).to_contain_text("Stopped.")
    expect(steps).not_to_contain_text("Running")
