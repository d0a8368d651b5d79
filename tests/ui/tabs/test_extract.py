"""The Extract tab, in Chromium."""

import shutil

import openpyxl
import pytest
from playwright.sync_api import expect

from exercises.check_field import write_report
from tests.tools.finance.reports import ANNUAL, edited, pdf
from tests.ui.pages import open_tab, press, upload

WITH_PERCENTAGES = """
CONSOLIDATED STATEMENTS OF INCOME
(In thousands)
| ^Year Ended December 31, | | |
| 2025 | % | 2024 | %
Net sales | 91,250 | 100.0 | 84,310 | 100.0
Cost of sales | 55,140 | 60.4 | 51,220 | 60.8
Gross profit | 36,110 | 39.6 | 33,090 | 39.2
Administrative expenses | 24,510 | 26.9 | 23,870 | 28.3
Operating income | 11,600 | 12.7 | 9,220 | 10.9
Income taxes | 2,610 | 2.9 | 1,950 | 2.3
Net income | 8,990 | 9.9 | 7,270 | 8.6
"""


def workbook(page):
    with page.expect_download() as saved:
        page.locator("#workbook a[download]").click()
    saved.value.save_as("book.xlsx")
    return openpyxl.load_workbook("book.xlsx")


@pytest.mark.slow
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
    assert 9400 in list(workbook(page).worksheets[-2].values)[1]


@pytest.mark.slow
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
    assert workbook(page)["Lines"]["A1"].value == "Company"

    page.reload()
    expect(page.get_by_role("radio", name="English")).to_be_checked()
    link = page.locator("#workbook a[download]")
    english = link.get_attribute("href")
    page.locator("#headers").get_by_text("Japanese").click()
    expect(link).not_to_have_attribute("href", english)
    assert "売上高" in next(workbook(page).worksheets[-2].values)


@pytest.mark.slow
def test_a_statement_shows_its_percentages_and_can_be_read_on_a_phone(page, tmp_path):
    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_role("tab", name="Extract").click()
    upload(page, "pdfs", pdf(ANNUAL[0], WITH_PERCENTAGES, name=tmp_path / "shares.pdf", column=70))
    press(page, "Extract")
    expect(page.locator("#figures")).to_contain_text("shares.pdf")
    statement = page.locator("#statements details").filter(has_text="STATEMENTS OF INCOME")
    statement.locator("summary").click()
    cells = statement.get_by_role("row").filter(has_text="Cost of sales").get_by_role("cell")
    expect(cells).to_have_text(["Cost of sales", "55,140", "60.4%", "51,220", "60.8%"])
    assert cells.first.bounding_box()["width"] > 120
    assert statement.locator(".scroll").evaluate("box => box.scrollWidth > box.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.slow
def test_the_files_that_stop_left_unread_say_so(page, tmp_path):
    report = pdf(*ANNUAL, name=tmp_path / "report.pdf")
    open_tab(page, "Extract")
    upload(page, "pdfs", *(shutil.copy(report, tmp_path / f"{n}.pdf") for n in range(60)))
    press(page, "Extract")
    expect(page.locator("#reports .badge").last).to_have_text("pending")
    press(page, "Stop")
    expect(page.locator("#extract-status")).to_contain_text("Stopped.")
    expect(page.locator("#reports .badge").last).to_have_text("stopped")
    expect(page.locator("#reports")).not_to_contain_text("pending")
