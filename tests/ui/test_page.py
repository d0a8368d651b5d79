"""The page on a laptop, in Chromium, against `course serve`. It has no token and no network."""

import shutil
from types import SimpleNamespace

import openpyxl
import pytest
from playwright.sync_api import expect

from eval.store.run_folder import read_run
from exercises.check_field import write_report
from tests.browser import chromium
from tests.eval.course.hosting import CODE, served
from tests.helpers import Provider, adds_up, code, eventually, final, refusal, write_tasks
from tests.tools.finance.reports import ANNUAL, edited, pdf
from tests.ui.pages import (
    Held,
    alert,
    ask,
    download,
    open_tab,
    press,
    serving,
    upload,
    upload_run,
    visiting,
)

MARKUP = "<img src=https://example.org/a.png> ![b](https://example.org/b.png) ${6*7} {{this}}"


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    folder, model = tmp_path_factory.mktemp("laptop"), Provider()
    (folder / "keys.csv").write_text("username,key\nada,key-1\n", encoding="utf-8")
    (folder / "plain.yaml").write_text("answer_checks: false\nformat_pass: never", encoding="utf-8")
    tasks = write_tasks(folder / "tasks.jsonl", 20)
    with (
        chromium() as browser,
        served(tasks, "--keys", folder / "keys.csv") as service,
        serving(folder, model, *model.flags, "--url", service, "--config", "plain.yaml") as url,
    ):
        yield SimpleNamespace(browser=browser, url=url, service=service, model=model, folder=folder)
    model.close()


@pytest.fixture
def page(laptop):
    shutil.rmtree(laptop.folder / "runs", ignore_errors=True)
    laptop.model.requests.clear()
    with visiting(laptop.browser, laptop.url) as page:
        expect(page.locator("#tasks")).to_contain_text("No run yet")
        yield page


def test_a_run_survives_a_reload_and_its_score_reaches_the_leaderboard(laptop, page):
    fourth = Held(final("'eight'"))
    laptop.model.script(adds_up, adds_up, adds_up, fourth, final("'ten'"), adds_up)
    status = page.locator("#course-status")
    with visiting(laptop.browser, laptop.url) as stale:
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
    assert len(laptop.model.requests) == 20

    press(page, "Run")
    expect(status).to_contain_text("None is left")

    page.get_by_label("Rerun task 4").check()
    page.get_by_role("button", name="What is 4 + 4?").click()
    expect(page.locator("#task pre")).to_have_text("final_answer('eight')")
    expect(page.locator("[data-row=t4]")).to_have_attribute("aria-current", "true")
    press(page, "Rerun the ticked tasks")
    expect(page.locator("[data-row=t4] .answer")).to_have_text("8")
    assert len(laptop.model.requests) == 21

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

    page.goto(laptop.service)
    cells = page.get_by_role("row").nth(1).get_by_role("cell").all_inner_texts()
    assert cells[:6] == ["1", "ada", "95%", "", "19/20", "1"]


def test_a_run_is_stopped_taken_away_brought_back_and_paused(laptop, page, tmp_path):
    third = Held(adds_up)
    laptop.model.script("Hi", adds_up, adds_up, third, adds_up, refusal(402, "Pay"))
    status = page.locator("#course-status")
    press(page, "Check the set-up")
    expect(status.locator(".badge")).to_have_count(4)
    expect(status).to_contain_text("has 20 questions")
    press(page, "Run")
    expect(page.locator("[data-row=t3]")).to_contain_text("working")
    eventually(lambda: len(laptop.model.requests) == 4)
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


def test_ask_shows_the_steps_as_they_happen_and_then_each_stage(laptop, page, tmp_path):
    (tmp_path / "jars.csv").write_text("jars\n17\n26\n", encoding="utf-8")
    last = Held(final("f'The answer is {total} jars.'"))
    first = f"{MARKUP}\n" + code(f"total = df.jars.sum()\nprint({MARKUP!r})")
    laptop.model.script(first, last, refusal(402, MARKUP))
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


def test_extract_gives_the_figures_the_pages_and_a_workbook_despite_a_bad_file(page, tmp_path):
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4")
    report = write_report(tmp_path / "report.pdf")
    open_tab(page, "Extract")
    upload(page, "pdfs", tmp_path / "broken.pdf", report)
    press(page, "Extract")
    expect(page.locator("#reports .badge")).to_have_text(["failed", "read"])
    expect(page.locator("#reports")).to_contain_text("broken.pdf is damaged")
    expect(page.locator("#figures tr").filter(has_text="売上高")).to_contain_text("9,400")
    expect(page.locator("#pages img").first).not_to_have_js_property("naturalWidth", 0)
    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.get_by_role("cell", name="9,400")).to_be_visible()
    assert page.locator("#figures table").bounding_box()["width"] < 390
    assert page.locator("#figures").bounding_box()["width"] > 300
    with page.expect_download() as saved:
        page.locator("#workbook a[download]").click()
    saved.value.save_as(tmp_path / "book.xlsx")
    assert 9400 in list(openpyxl.load_workbook(tmp_path / "book.xlsx").worksheets[-1].values)[1]


def test_extract_shows_statements_warnings_captions_and_corrections(page, tmp_path):
    report = pdf(*edited(ANNUAL, "CONSOLIDATED", "PARENT COMPANY"), name=tmp_path / "tern.pdf")
    (tmp_path / "tern.corrections.yaml").write_text("values: {capex: 5301}", encoding="utf-8")
    open_tab(page, "Extract")
    upload(page, "pdfs", report, tmp_path / "tern.corrections.yaml")
    page.locator("#headers").get_by_text("English").click()
    press(page, "Extract")
    expect(page.locator("#figures")).to_contain_text("the parent company's own figures")
    expect(page.locator("#pages")).to_contain_text("Income statement, page 2")
    page.locator("#statements summary").filter(has_text="CASH FLOWS").click()
    row = page.get_by_role("row").filter(has_text="Purchases of property")
    expect(row).to_contain_text("-5,301 yours")
    with page.expect_download() as saved:
        page.locator("#workbook a[download]").click()
    saved.value.save_as(tmp_path / "book.xlsx")
    assert openpyxl.load_workbook(tmp_path / "book.xlsx")["Lines"]["A1"].value == "Company"
