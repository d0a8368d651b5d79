"""The page later in a term, in Chromium: things change, fail, and are tried again."""

import re
import shutil
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from eval.course.instructor.gradebook import Gradebook
from tests.browser import chromium
from tests.eval.course.hosting import CODE, Instructor
from tests.helpers import Provider, Stream, adds_up, chunk, code, eventually, final, refusal
from tests.ui.pages import (
    Held,
    alert,
    ask,
    choose,
    download,
    free_port,
    open_tab,
    press,
    serving,
    upload_run,
    visiting,
)

SETTINGS = "answer_checks: false\nformat_pass: never\nretry_deadline: 100\napi_key: owners-key"


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    folder, model, port = tmp_path_factory.mktemp("term"), Provider(), free_port()
    (folder / "plain.yaml").write_text(SETTINGS, encoding="utf-8")
    flags = [*model.flags, "--url", f"http://127.0.0.1:{port}", "--config", "plain.yaml"]
    with chromium() as browser, serving(folder, model, *flags) as url:
        yield SimpleNamespace(browser=browser, url=url, port=port, model=model, folder=folder)
    model.close()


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
def page(laptop, instructor, model):
    shutil.rmtree(laptop.folder / "runs", ignore_errors=True)
    with visiting(laptop.browser, laptop.url) as page:
        expect(page.locator("#tasks")).to_contain_text("No run yet")
        yield page


def finish(page, button, *answers):
    """Press `button`, and wait until the job has ended with these answers in the table."""
    before = page.locator("#tasks").evaluate(
        "tasks => tasks.querySelector('[data-round]')?.dataset.round ?? ''"
    )
    press(page, button)
    expect(page.locator(f"#tasks [data-round]:not([data-round='{before}'])")).to_be_visible()
    expect(page.locator("#course-status .busy")).to_have_count(0)
    expect(page.locator("#tasks .answer")).to_have_text(list(answers))


def review(page):
    page.get_by_label("User name").fill("ada")
    page.get_by_label("Agent code").fill(CODE)
    press(page, "Review")


def test_changed_questions_are_never_sent_and_only_they_are_answered_again(page, instructor, model):
    finish(page, "Run", "2", "4", "6")
    review(page)
    expect(page.locator("#review")).to_contain_text("3 of 3")
    instructor.serve(4, 5, 6)
    press(page, "Submit")
    expect(alert(page)).to_contain_text("have changed since you answered, so nothing was sent")
    assert Gradebook(Path("submissions.sqlite")).grades() == []

    instructor.serve(1, 7)
    press(page, "Review")
    expect(page.locator("#review")).to_contain_text("not sent: the question or its file has")
    expect(page.locator("#review .notice")).to_contain_text("Press Run")
    finish(page, "Run", "2", "14")
    assert len(model.requests) == 4
    expect(page.locator("#course-status .totals strong")).to_have_text("2 of 2 answered")


def test_the_same_answers_get_a_warning_and_the_attempts_are_shown(page):
    finish(page, "Run", "2", "4", "6")
    review(page)
    expect(page.locator("#review")).to_contain_text("3 left")
    expect(page.locator("#review .notice")).to_have_count(0)
    press(page, "Submit")
    expect(page.locator("#score")).to_contain_text("100%")
    press(page, "Review")
    expect(page.locator("#review")).to_contain_text("2 left")
    expect(page.locator("#review .notice")).to_contain_text("these same answers")


def test_a_failed_rerun_keeps_the_answer_and_a_paused_one_is_remembered(page, model):
    model.script(final("0"))
    finish(page, "Run", "0", "0", "0")
    busy = {"Retry_After": "1000"}
    for reply in (refusal(400, "Bad"), refusal(429, "Slow", **busy), refusal(503, "Down", **busy)):
        model.script(reply)
        page.get_by_label("Rerun task 1").check()
        finish(page, "Rerun the ticked tasks", "0", "0", "0")
        expect(page.locator("[data-row=t1]")).to_contain_text("earlier answer stands")
        expect(page.get_by_label("Rerun task 1")).not_to_be_checked()

    model.script(adds_up, refusal(402, "Pay"))
    page.get_by_label("Rerun task 1").check()
    page.get_by_label("Rerun task 2").check()
    finish(page, "Rerun the ticked tasks", "2", "0", "0")
    page.reload()
    expect(alert(page)).to_contain_text("Paused")
    model.script(adds_up)
    finish(page, "Resume", "2", "4", "0")
    expect(page.locator("#tasks")).not_to_contain_text("earlier answer stands")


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


def test_a_missing_file_sends_the_student_to_the_instructor(page, instructor):
    Path("jars.csv").write_text("jars\n43\n", encoding="utf-8")
    instructor.serve(1, files=["jars.csv"])
    Path("jars.csv").unlink()
    finish(page, "Run", "2", "")
    expect(page.locator("#course-status")).to_contain_text("Ask your instructor")
    expect(page.locator("#course-status")).not_to_contain_text("GAIA")


def test_tasks_run_side_by_side_and_their_steps_survive_stop_and_a_zip(page, model, tmp_path):
    second = Held(final("kept"))

    def reply(request):
        first = len(request["messages"]) == 2
        return code("kept = 7\nprint('looking')") if first else second(request)

    model.script(reply)
    choose(page, "Tasks at a time", "2")
    press(page, "Run")
    expect(page.locator("#tasks .aside")).to_have_text(["step 2", "step 2"])
    expect(page.locator("#task .observation")).to_contain_text("looking")
    eventually(lambda: len(model.requests) == 4)
    page.get_by_text("Keep your run").click()
    press(page, "Start over")
    expect(alert(page)).to_contain_text("Stop the job first")
    press(page, "Stop")
    expect(page.locator("#course-status")).to_contain_text("Stopped.")
    expect(alert(page)).to_have_count(0)
    second.release.set()

    stopped = download(page, tmp_path / "stopped.zip")
    press(page, "Start over")
    expect(page.locator("#tasks")).to_contain_text("No run yet")
    upload_run(page, stopped)
    expect(page.locator("#course-status")).to_contain_text("3 pending")
    finish(page, "Resume", "7", "7", "7")
    assert len(model.requests) == 4 + 4  # The first step of two tasks is not asked for again.
    with zipfile.ZipFile(download(page, tmp_path / "finished.zip")) as archive:
        assert archive.read("results.jsonl").count(b'"answered"') == 3

    with zipfile.ZipFile(stopped) as whole, zipfile.ZipFile("empty.zip", "w") as empty:
        empty.writestr("run.json", whole.read("run.json"))
    upload_run(page, "empty.zip")
    expect(alert(page)).to_contain_text("holds no tasks")
    expect(page.locator("#tasks .answer")).to_have_text(["7", "7", "7"])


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


def test_an_error_goes_when_its_cause_does(page, model):
    finish(page, "Run", "2", "4", "6")
    press(page, "Rerun the ticked tasks")
    expect(alert(page)).to_contain_text("Tick the tasks")
    page.get_by_label("Rerun task 1").check()
    expect(alert(page)).to_have_count(0)
    press(page, "Review")
    expect(alert(page)).to_contain_text("Type your user name")
    page.get_by_label("User name").fill("ada")
    expect(alert(page)).to_have_count(0)

    model.script(held := Held(adds_up))
    press(page, "Rerun the ticked tasks")
    page.get_by_text("Keep your run").click()
    expect(page.locator("[data-row=t1]")).to_contain_text("working")
    press(page, "Start over")
    expect(alert(page)).to_contain_text("Stop the job first")
    held.release.set()
    expect(alert(page)).to_have_count(0)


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
