"""Workbooks that earlier releases saved from invented reports, with a user's additions."""

import shutil

import openpyxl
import pytest

from tests.helpers import ROOT
from tests.tools.finance.reports import ANNUAL, TANSHIN, TANSHIN_RECORD, pdf, sales_in
from tests.tools.finance.workbook.books import BOOK, by_year, edit, rows, save
from tools import extract_financials
from tools.finance.workbook import save_workbook

COMPANY = TANSHIN_RECORD["会社名"]


def opened(number, formula):
    """Copy the stored workbook, add a sheet and a column to it, and return its sheets' rows."""

    def annotate(book):
        book.create_sheet("Mine", 1).append(["Mine"])
        book["Mine"].append([formula])
        summary = book["Summary"]
        summary.cell(1, summary.max_column + 1, "Margin")
        summary.cell(2, summary.max_column, "=1-I2/H2")

    shutil.copyfile(ROOT / f"tests/data/workbook_format_{number}.xlsx", BOOK)
    edit(annotate)
    return {name: rows(name) for name in openpyxl.load_workbook(BOOK).sheetnames}


def assert_kept(before, but=()):
    for name, old in before.items():
        for was, now in zip(old, rows(name)[: len(old)], strict=True):
            assert all(now[key] == was[key] for key in was if (name, key) not in but), name


def test_format_1_is_updated_whole():
    before = opened(1, "=Summary!H2*2")
    again = extract_financials(pdf(*TANSHIN, name="minato.pdf"))
    saved = save_workbook(BOOK, [again, extract_financials(pdf(*ANNUAL))])
    assert [change.rpartition(": ")[2] for change in saved.changes] == [
        "unchanged",
        "added to the sheet Tern Pumps, Inc.",
    ]
    assert_kept(before)
    profits = {row["会社名"]: row["net_income"] for row in rows("Summary")}
    assert (len(profits), profits[COMPANY], profits["Tern Pumps, Inc."]) == (3, 455.002, 8.49)
    assert {row["会社名"] for row in rows("Lines")} == {COMPANY, "Tern Pumps, Inc."}
    assert by_year("Tern Pumps, Inc. by year", "Net sales")[2023] == 77.02


def test_format_2_is_updated_whole_without_its_reports():
    """It has the reports for 2022 to 2024. That for 2023 spells the name in another way."""
    before = opened(2, "=SUM(Lines!G:G)+Statements!G3")
    save(2025)
    del before["Lines"]
    assert_kept(before, but=[("Summary", "会社名")])
    tern = [row for row in rows("Summary") if row["会社名"] == "Tern Pumps, Inc."]
    assert sorted(row["net_income"] for row in tern) == [10.763, 12.869, 13.758, 17.081]
    years = [row["Year"] for row in rows("Lines") if row["会社名"] not in (COMPANY, None)]
    assert sorted(years) == list(range(2020, 2026))
    sales = {year: sales_in(year) / 1000 for year in range(2020, 2026)}
    assert by_year("Tern Pumps, Inc. by year", "Revenues") == sales
    assert by_year(f"{COMPANY} by year", "資産合計") == {2025: 6468.61}
    saved = BOOK.read_bytes()
    save(2025)
    assert BOOK.read_bytes() == saved


@pytest.mark.parametrize("is_in_use", [False, True])
def test_a_repeated_year_is_emptied_unless_a_formula_needs_it(is_in_use):
    lines = opened(2, None)["Lines"]
    numbers = [
        n for n, row in enumerate(lines, 2) if (row["Year"], row["Currency"]) == (2022, "USD")
    ]
    assert len(numbers) == 2
    if is_in_use:
        edit(lambda book: book["Mine"].append([f"=Lines!G{numbers[1]}"]))
    save(2025)
    revenues = [rows("Lines")[number - 2]["revenue"] for number in numbers]
    assert revenues == ([None, 86.238] if is_in_use else [86.238, None])
