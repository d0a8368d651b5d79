"""The Extract tab, in Chromium."""

import openpyxl
from playwright.sync_api import expect

from exercises.check_field import write_report
from tests.tools.finance.reports import ANNUAL, edited, pdf
from tests.ui.pages import open_tab, press, upload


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
