from dataclasses import replace
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from tests.tools.finance.reports import ANNUAL, QUARTERLY, TANSHIN, TANSHIN_RECORD, edited, pdf
from tests.tools.finance.workbook.books import BOOK, edit, rows
from tools import extract_financials
from tools.base.errors import GaiaError, InputError
from tools.finance.storage import ConflictError
from tools.finance.workbook import Workbook, save_workbook

COMPANY = TANSHIN_RECORD["会社名"]


@pytest.fixture
def report():
    return extract_financials(pdf(*TANSHIN))


def but(report, **values):
    changed = {key: replace(report.values[key], value=value) for key, value in values.items()}
    return replace(report, values=report.values | changed)


def backups():
    return list(Path().glob("book.backup-*"))


def test_a_sheet_per_company_and_a_row_per_period(report):
    earlier = replace(but(report, 決算期="2025年3月期"), period_end=date(2025, 3, 31))
    saved = save_workbook(BOOK, [report, earlier])
    assert str(saved).endswith(f"Workbook: {BOOK.absolute()}")
    first, second = rows(COMPANY)
    assert first["決算期"] == "2025年3月期"
    assert TANSHIN_RECORD.items() <= second.items()
    assert (second["Unit"], second["Source"]) == (1000, "report.pdf, p. 2, 3, 4, 5")
    assert all(cell.font.bold for cell in openpyxl.load_workbook(BOOK)[COMPANY][1])
    assert not backups()


def test_the_first_sheet_compares_companies_in_one_unit(report):
    save_workbook(BOOK, [report, extract_financials(pdf(*QUARTERLY))])
    assert openpyxl.load_workbook(BOOK).sheetnames[0] == "Summary"
    keys = ("売上高", "Unit", "Currency", "Months", "Standard")
    assert {tuple(row[key] for key in keys) for row in rows("Summary")} == {
        (8412.93, 1_000_000, "JPY", 9, "J-GAAP"),
        (1461.7, 1_000_000, "USD", 9, "US GAAP"),
    }


def test_running_again_updates_the_row_and_keeps_a_backup(report):
    save_workbook(BOOK, [report])
    before = BOOK.read_bytes()
    assert "unchanged" in str(save_workbook(BOOK, [report]))
    assert (BOOK.read_bytes(), backups()) == (before, [])
    said = str(save_workbook(BOOK, [but(report, 売上高=9_000_000)]))
    assert "売上高 8,412,930 → 9,000,000" in said
    assert [row["売上高"] for row in rows(COMPANY) + rows("Summary")] == [9_000_000, 9000]
    (backup,) = backups()
    assert backup.read_bytes() == before
    assert backup.name in said
    assert "sparklines" in said


def test_the_users_sheets_columns_and_formulas_survive(report):
    def annotate(book):
        book.create_sheet("Mine")["A1"] = "=Summary!H2*2"
        sheet = book[COMPANY]
        sheet.insert_cols(3)
        sheet["C1"], sheet["C2"], sheet["E2"] = "Margin", "=1-E2/D2", "=5903418+1"
        sheet.title = "Renamed"

    save_workbook(BOOK, [report])
    edit(annotate)
    said = str(save_workbook(BOOK, [but(report, 売上高=1, 販管費=None)]))
    (row,) = rows("Renamed")
    assert (row["Margin"], row["売上高"], row["売上原価"]) == ("=1-E2/D2", 1, "=5903418+1")
    assert row["販管費"] == 1878204
    assert "kept your formula in 売上原価" in said
    assert openpyxl.load_workbook(BOOK)["Mine"]["A1"].value == "=Summary!H2*2"


def test_names_become_valid_and_distinct_sheet_names(report):
    names = ["A/B: [C]?*", "x" * 40 + "1", "X" * 40 + "2", "summary", "History", "'''"]
    reports = [but(report, 会社名=name) for name in names]
    save_workbook(BOOK, reports)
    expected = ["A B C", "x" * 31, "X" * 27 + " (2)", "summary (2)", "History (2)", "Company"]
    titles = openpyxl.load_workbook(BOOK).sheetnames
    assert (titles[:4], titles[4::2]) == (["Summary", "Lines", "Statements", "By year"], expected)
    assert titles[5:10:2] == ["A B C by year", "x" * 23 + " by year", "X" * 19 + " by year (2)"]
    assert all("unchanged" in change for change in save_workbook(BOOK, reports).changes)


@pytest.mark.parametrize("name", ["=1+1", "+A1", "@SUM(A1)", "#N/A"])
def test_text_never_becomes_a_formula(report, name):
    for sales in (1, 2):
        save_workbook(BOOK, [replace(but(report, 会社名=name, 売上高=sales), file="=2+2.pdf")])
    for sheet in openpyxl.load_workbook(BOOK):
        column = "B" if sheet.title == "By year" else "A"
        cells = sheet[column][:1] if sheet.title.endswith(" by year") else sheet[column][1:]
        assert {cell.value for cell in cells} == {name}
        assert not {cell.data_type for row in sheet.rows for cell in row} & {"f", "e"}
    assert len(rows("Summary")) == 1


def test_a_workbook_that_cannot_be_opened_is_left_alone(report):
    BOOK.write_bytes(b"not a workbook")
    with pytest.raises(InputError, match="left as it is"):
        save_workbook(BOOK, [report])
    assert BOOK.read_bytes() == b"not a workbook"


def test_a_workbook_that_cannot_be_saved_is_left_alone(report):
    save_workbook(BOOK, [report])
    before = BOOK.read_bytes(), set(Path().iterdir())
    BOOK.chmod(0o444)
    with pytest.raises(GaiaError, match="read-only"):
        save_workbook(BOOK, [but(report, 売上高=1)])
    assert (BOOK.read_bytes(), set(Path().iterdir())) == before


def test_a_full_disk_leaves_no_half_written_workbook(report):
    resource = pytest.importorskip("resource")
    save_workbook(BOOK, [report])
    before = BOOK.read_bytes(), set(Path().iterdir())
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    opened = Workbook(BOOK)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before[0]) + 100, usual[1]))  # Only the backup.
    try:
        with pytest.raises(GaiaError, match="Cannot save"):
            opened.save([but(report, 会社名="Another")])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (BOOK.read_bytes(), set(Path().iterdir())) == before


def test_a_change_made_meanwhile_is_not_overwritten(report):
    save_workbook(BOOK, [report])
    opened = Workbook(BOOK)
    edit(lambda book: book.create_sheet("Theirs"))
    theirs = BOOK.read_bytes()
    with pytest.raises(ConflictError, match="someone else"):
        opened.save([but(report, 売上高=1)])
    assert (BOOK.read_bytes(), backups()) == (theirs, [])


def next_year():
    """The same figures a year on, so that each earlier period differs from the last report's."""
    pages = edited(ANNUAL, "2025", "2026", "2024", "2025", "2023", "2024", "85,300", "92,380")
    return extract_financials(pdf(*pages, name="2026.pdf"))


@pytest.mark.parametrize("order", [1, -1])
def test_lines_run_across_the_reports_and_a_restated_figure_is_noted(order):
    for report in [extract_financials(pdf(*ANNUAL, name="2025.pdf")), next_year()][::order]:
        save_workbook(BOOK, [report])
    by_year = {row["Year"]: row for row in rows("Lines")}
    assert [by_year[year]["capex"] for year in sorted(by_year)] == [3.61, 3.61, 4.72, 5.3]
    assert by_year[2026]["eps_basic"] == 1.7
    assert "capex was 5.3 in 2025.pdf" in by_year[2025]["Restated"]
    assert "revenue" not in by_year[2025]["Restated"]


def test_the_statements_are_there_as_printed():
    save_workbook(BOOK, [extract_financials(pdf(*ANNUAL))])
    printed = [row[4:] for row in openpyxl.load_workbook(BOOK)["Statements"].values]
    assert ("thousands of USD", "Cost of sales", -55140, -51220, -49900) in printed
    assert ("USD a share", "Basic", 1.7, 1.32, -0.4) in printed


def test_english_headers_are_a_choice_that_the_workbook_keeps(report):
    save_workbook(BOOK, [report])
    save_workbook(BOOK, [report], "en")
    save_workbook(BOOK, [but(report, 売上高=1)])
    (row,) = rows(COMPANY)
    assert row["Sales"] == 1
    assert all(name.isascii() for name in [*row, *rows("Summary")[0], *rows("Lines")[0]])


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_reports_on_one_period_the_fuller_counts_and_both_are_named(order):
    full = extract_financials(pdf(*TANSHIN, name="full.pdf"))
    brief = extract_financials(pdf(*edited(TANSHIN[:4], "655,417", "655,000"), name="brief.pdf"))
    for each in [full, brief][::order]:
        said = str(save_workbook(BOOK, [each]))
    (row,) = rows(COMPANY)
    assert TANSHIN_RECORD.items() <= row.items()
    assert row["Source"].startswith("full.pdf")
    assert "brief.pdf" in said
    assert row["Other reports"] == "brief.pdf, p. 2, 3, 4: has 経常利益 655,000"


def test_a_companys_lines_stand_together_under_one_spelling(report):
    shouted = but(next_year(), 会社名="TERN PUMPS, INC.")
    between = replace(report, period_end=date(2026, 3, 31))
    save_workbook(BOOK, [shouted, between, extract_financials(pdf(*ANNUAL))])
    assert [row["会社名"] for row in rows("Lines")] == ["Tern Pumps, Inc."] * 4 + [COMPANY] * 3
