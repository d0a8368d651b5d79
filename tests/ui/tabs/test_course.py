"""The Course tab, in Chromium, against the service of `course serve`."""

import json
import zipfile
from datetime import UTC, datetime
from pathlib import Path
from queue import Queue

import pytest
from playwright.sync_api import expect

from eval.course.instructor.gradebook import Gradebook
from eval.store.run_folder import read_run
from tests.eval.course.hosting import CODE
from tests.helpers import adds_up, code, eventually, final, refusal
from tests.ui.pages import (
    Held,
    alert,
    choose,
    download,
    finish,
    press,
    review,
    upload_run,
    visiting,
)

pytestmark = pytest.mark.slow


def test_a_run_survives_a_reload_and_its_score_reaches_the_leaderboard(
    laptop, page, model, browser, instructor
):
    instructor.serve(*range(1, 21), keys={"ada": "key-1"})
    fourth = Held(final("'eight'"))
    model.script(adds_up, adds_up, adds_up, fourth, final("'ten'"), adds_up)
    status = page.locator("#course-status")
    with visiting(browser, laptop.url) as stale:
        expect(stale.locator("#tasks")).to_contain_text("No run yet")
        press(page, "Run")
        expect(status).to_contain_text("3 of 20 answered")
        press(stale, "Run")
        expect(alert(stale)).to_contain_text("already running")

    page.reload()
    expect(status).to_contain_text("3 of 20 answered")
    expect(page.get_by_role("button", name="Run", exact=True)).to_be_disabled()
    table = page.locator("#tasks .scroll")
    table.evaluate("table => table.scrollTop = 90")
    fourth.release.set()
    expect(status).to_contain_text("20 of 20 answered")
    assert table.evaluate("table => table.scrollTop") == 90
    assert len(model.requests) == 20

    press(page, "Run")
    expect(status).to_contain_text("None is left")

    page.get_by_label("Rerun task 4").check()
    page.get_by_role("button", name="What is 4 + 4?").click()
    expect(page.locator("#task pre")).to_have_text("final_answer('eight')")
    expect(page.locator("[data-row=t4]")).to_have_attribute("aria-current", "true")
    press(page, "Rerun the ticked tasks")
    expect(page.locator("[data-row=t4] .answer")).to_have_text("8")
    assert len(model.requests) == 21

    press(page, "Review")
    expect(alert(page)).to_contain_text("Type your user name")
    page.get_by_label("User name").fill("ada")
    page.get_by_label("Agent code").fill(CODE)
    page.get_by_label("Key").fill("key-1")
    press(page, "Review")
    expect(page.locator("#review")).to_contain_text("20 of 20")
    page.get_by_role("button", name="Submit").dblclick()
    expect(page.locator("#score")).to_contain_text("95%")
    expect(page.locator("#submit-notice")).not_to_contain_text("Sending")
    page.reload()
    expect(page.locator("#score")).to_contain_text("95%")

    page.goto(instructor.url)
    cells = page.get_by_role("row").nth(1).get_by_role("cell").all_inner_texts()
    assert cells[:6] == ["1", "ada", "95%", "", "19/20", "1"]


def test_a_run_is_stopped_taken_away_brought_back_and_paused(
    laptop, page, model, instructor, tmp_path
):
    instructor.serve(*range(1, 21))
    third = Held(adds_up)
    model.script("Hi", adds_up, adds_up, third, adds_up, refusal(402, "Pay"))
    status = page.locator("#course-status")
    press(page, "Check the set-up")
    expect(status.locator(".badge")).to_have_count(4)
    expect(status).to_contain_text("has 20 questions")
    press(page, "Run")
    expect(page.locator("[data-row=t3]")).to_contain_text("working")
    eventually(lambda: len(model.requests) == 4)
    press(page, "Stop")
    expect(status).to_contain_text("Stopped.")
    third.release.set()

    page.get_by_text("Keep your run").click()
    download(page, tmp_path / "run.zip")
    press(page, "Start over")
    expect(page.locator("#tasks")).to_contain_text("No run yet")
    page.reload()
    page.get_by_text("Keep your run").click()
    press(page, "Start over")
    expect(page.locator("#run-zip")).to_contain_text("Your earlier runs")
    assert read_run(next(laptop.folder.glob("runs/*-until-*"))).finished == {"t1", "t2"}

    upload_run(page, tmp_path / "run.zip")
    expect(status).to_contain_text("2 of 20 answered")
    press(page, "Resume")
    expect(alert(page)).to_contain_text("Paused")
    expect(status).to_contain_text("3 of 20 answered · 17 pending")


def test_changed_questions_are_never_sent_and_only_they_are_answered_again(page, instructor, model):
    finish(page, "Run", "2", "4", "6")
    review(page)
    expect(page.locator("#review")).to_contain_text("3 of 3")
    instructor.serve(4, 5, 6)
    press(page, "Submit")
    expect(alert(page)).to_contain_text("have changed since you answered, so nothing was sent")
    assert Gradebook(Path("submissions.sqlite")).grades() == []
    expect(page.locator("[data-row=t1]")).to_contain_text("What is 4 + 4?")
    expect(page.locator("#course-status")).to_contain_text("3 pending")

    instructor.serve(1, 7)
    press(page, "Review")
    expect(page.locator("#review")).to_contain_text("not sent: the question or its file has")
    expect(page.locator("#review .notice")).to_contain_text("Press Run")
    expect(page.locator("[data-row=t2]")).to_contain_text("What is 7 + 7?")
    finish(page, "Resume", "2", "14")
    assert len(model.requests) == 4
    expect(page.locator("#course-status .totals strong")).to_have_text("2 of 2 answered")


def test_the_same_answers_get_a_warning_and_the_attempts_are_shown(page, instructor):
    finish(page, "Run", "2", "4", "6")
    review(page)
    expect(page.locator("#review")).to_contain_text("3 left")
    expect(page.locator("#review .notice")).to_have_count(0)
    press(page, "Submit")
    expect(page.locator("#score")).to_contain_text("100%")
    press(page, "Review")
    expect(page.locator("#review")).to_contain_text("2 left")
    expect(page.locator("#review .notice")).to_contain_text("these same answers")

    instructor.serve(1, 2, 3, max_attempts=3, deadline=datetime(2020, 1, 1, tzinfo=UTC))
    for button in ("Submit", "Review"):
        press(page, button)
        expect(page.locator("#review")).to_contain_text("The deadline has passed")
        expect(page.locator("#review")).not_to_contain_text("left")


def test_a_reload_while_sending_shows_that_and_then_the_outcome(page, monkeypatch):
    record, replies = Gradebook.record, Queue()

    def held(*args):
        grade = record(*args)
        if replies.get(timeout=120) == "lost":
            raise RuntimeError("The reply is lost.")
        return grade

    def submit_and_reload(attempt):
        review(page)
        press(page, "Submit")
        eventually(lambda: Gradebook(Path("submissions.sqlite")).attempts("ada") == attempt)
        page.reload()
        expect(page.locator("#submit-notice")).to_have_text("Sending")

    monkeypatch.setattr(Gradebook, "record", held)
    finish(page, "Run", "2", "4", "6")
    submit_and_reload(1)
    replies.put("lost")
    expect(alert(page)).to_contain_text("It may have been counted")
    page.reload()
    expect(alert(page)).to_contain_text("It may have been counted")

    submit_and_reload(2)
    replies.put("sent")
    expect(page.locator("#score")).to_contain_text("100%")
    expect(page.locator("#submit-notice")).to_be_hidden()
    expect(alert(page)).to_have_count(0)


def test_a_wrong_key_or_a_service_that_is_down_costs_no_review_and_no_tick(page, instructor):
    instructor.serve(1, 2, 3, keys={"ada": "key-1"})
    finish(page, "Run", "2", "4", "6")
    review(page)
    page.get_by_label("Key").fill("key-2")
    press(page, "Submit")
    expect(alert(page)).to_contain_text("give the key in the Key box")
    expect(page.locator("#review")).to_contain_text("3 of 3")

    instructor.close()
    page.get_by_label("Rerun task 2").check()
    press(page, "Rerun the ticked tasks")
    expect(page.locator("#course-status")).to_contain_text("Cannot reach")
    expect(page.get_by_label("Rerun task 2")).to_be_checked()

    instructor.serve(1, 2, 3, keys={"ada": "key-1"})
    page.get_by_label("Key").fill("key-1")
    press(page, "Submit")
    expect(page.locator("#score")).to_contain_text("100%")
    expect(page.locator("#submit-notice")).to_be_hidden()


def test_a_run_from_another_service_is_uploaded_with_a_warning(page):
    info = {"format": 1, "task_set": "course", "service": "http://127.0.0.1:9"}
    with zipfile.ZipFile("other.zip", "w") as archive:
        archive.writestr("run.json", json.dumps(info))
        archive.writestr("tasks.jsonl", '{"task_id": "t1", "question": "Why?"}\n')
    page.get_by_text("Keep your run").click()
    upload_run(page, "other.zip")
    expect(page.locator("#keep-notice")).to_contain_text("another service, http://127.0.0.1:9.")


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
    page.reload()
    expect(page.get_by_label("Tasks at a time")).to_have_value("2")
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
    expect(page.locator("#keep-notice")).to_be_hidden()
    finish(page, "Resume", "7", "7", "7")
    assert len(model.requests) == 4 + 4  # The first step of two tasks is not asked for again.
    with zipfile.ZipFile(download(page, tmp_path / "finished.zip")) as archive:
        assert archive.read("results.jsonl").count(b'"answered"') == 3

    with zipfile.ZipFile(stopped) as whole, zipfile.ZipFile("empty.zip", "w") as empty:
        empty.writestr("run.json", whole.read("run.json"))
    upload_run(page, "empty.zip")
    expect(alert(page)).to_contain_text("holds no tasks")
    expect(page.locator("#tasks .answer")).to_have_text(["7", "7", "7"])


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
