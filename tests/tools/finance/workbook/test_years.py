"""The sheets with the years across their columns, and one company under several names."""

from pathlib import Path

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import LineChart, Reference
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation

from tests.tools.finance.reports import ANNUAL, QUARTERLY, TANSHIN, edited, pdf, sales_in
from tests.tools.finance.workbook.books import BOOK, by_year, edit, rows, save
from tools import extract_financials
from tools.finance.text.wording import company_key
from tools.finance.workbook import save_workbook

VIEW = "Tern Pumps, Inc. by year"
SALES = {year: sales_in(year) / 1000 for year in range(2019, 2026)}


@pytest.mark.parametrize("years", [(2021, 2023, 2025), (2025, 2021, 2023), (2025, 2023, 2021)])
def test_a_companys_rows_are_aligned_over_its_reports_in_any_order_of_saving(years):
    for year in years:
        save(year)
    assert list(rows(VIEW)[0])[3:] == list(SALES)
    assert by_year(VIEW, "Revenues") == SALES  # It was "Net sales" until 2024.
    assert by_year(VIEW, "Plant closure") == {2024: 1.217}
    labels = [row["Line"] for row in rows(VIEW)]
    assert labels[4:7] == [
        "Selling, general and administrative",
        "Plant closure",
        "Operating income",
    ]
    assert len(labels) == 9 + 7 + 4 + 3 * 2
    assert list(by_year(VIEW, "Total assets")) == list(range(2020, 2026))
    assert by_year(VIEW, "Basic earnings per share")[2025] == 3.42
    before = BOOK.read_bytes()
    save(years[0])
    assert BOOK.read_bytes() == before


def test_the_standard_lines_of_all_companies_stand_together():
    save(2024)
    save(2025, "Auk Valves Corp.")
    save_workbook(BOOK, [extract_financials(pdf(*pages)) for pages in (TANSHIN, QUARTERLY)])
    revenue = {row["Company"]: row for row in rows("By year") if row["Standard line"] == "revenue"}
    assert [revenue[name][2024] for name in ("Tern Pumps, Inc.", "Auk Valves Corp.")] == [
        92.476
    ] * 2
    minato = revenue["株式会社みなと計器"]
    assert (minato["Counted in"], minato["9 months to 2025-12"]) == ("millions of JPY", 8412.93)
    lines = [row["Standard line"] for row in rows("By year")]
    assert lines[4:8] == ["revenue"] * 4


def test_an_interim_report_has_its_own_columns_and_the_last_years_balance_sheet():
    save_workbook(BOOK, [extract_financials(pdf(*QUARTERLY))])
    view = {row["Line"]: row for row in rows("Harbour Gauges, Inc. by year")}
    assert list(view["Total net sales"].items())[3:] == [
        (2024, None),
        ("9 months to 2024-09", 1390),
        ("9 months to 2025-09", 1461.7),
    ]
    assert list(view["Total assets"].values())[3:] == [1560, None, 1630.3]


def test_formulas_names_and_charts_follow_their_cells_when_rows_and_years_are_added():
    def annotate(book):
        view = book[VIEW]
        assert (view["B7"].value, view["F1"].value) == ("Operating income", 2023)
        view["G1"], view["G7"] = "Margin", '=IF(F3,F7/F$3,"F7")'
        view["B40"], view["F40"] = "My forecast", 123
        mine = book.create_sheet("Mine")
        mine["A1"], mine["A2"] = f"=SUM('{VIEW}'!$D$7:F7)+F7", "=LOG10(Summary!H2)"
        book.defined_names["profit"] = DefinedName("profit", attr_text=f"'{VIEW}'!$F$7")
        chart = LineChart()
        chart.add_data(Reference(view, 4, 7, 6, 7), from_rows=True)
        mine.add_chart(chart)

    save(2023)
    edit(annotate)
    save(2022)
    save(2024)
    book = openpyxl.load_workbook(BOOK)
    view, mine = book[VIEW], book["Mine"]
    assert (view["B8"].value, view["G1"].value) == ("Operating income", 2023)
    assert (view["I1"].value, view["I8"].value) == ("Margin", '=IF(G3,G8/G$3,"F7")')
    assert by_year(VIEW, "My forecast") == {2023: 123}
    assert (mine["A1"].value, mine["A2"].value) == (
        f"=SUM('{VIEW}'!$E$8:G8)+F7",
        "=LOG10(Summary!H2)",
    )
    assert book.defined_names["profit"].attr_text == f"'{VIEW}'!$G$8"
    assert mine._charts[0].series[0].val.numRef.f == f"'{VIEW}'!$E$8:$G$8"


def test_conditional_formats_and_validations_follow_their_cells():
    def annotate(book):
        view, bold = book[VIEW], Font(bold=True)
        view.conditional_formatting.add("D7:F7 F3", FormulaRule(["D7>$F$3"], font=bold))
        view.add_data_validation(DataValidation("decimal", formula1="$F$7", sqref="F40"))
        mine = book.create_sheet("Mine")
        mine.conditional_formatting.add("F7", FormulaRule([f"F7>'{VIEW}'!$F$7"], font=bold))

    save(2023)
    edit(annotate)
    save(2022)
    save(2024)
    book = openpyxl.load_workbook(BOOK)
    formats = [
        (str(area.sqref), rule.formula, rule.dxf.font.b)
        for name in (VIEW, "Mine")
        for area in book[name].conditional_formatting
        for rule in area.rules
    ]
    assert formats == [("E8:G8 G3", ["E8>$G$3"], True), ("F7", [f"F7>'{VIEW}'!$G$8"], True)]
    (validation,) = book[VIEW].data_validations.dataValidation
    assert (str(validation.sqref), validation.formula1) == ("G41", "$G$8")


@pytest.mark.parametrize("years", [(2023, 2024), (2024, 2023)])
def test_after_a_restatement_summary_and_lines_each_say_which_figure_they_hold(years):
    for year in years:
        save(year, restated=500 if year == 2024 else 0)
    first = next(row for row in rows("Summary") if row["決算期"] == "2023-12-31")
    assert [first[name] for name in ("売上高", "operating_income", "net_income", "eps_basic")] == [
        89.357,
        15.88,
        12.869,
        2.57,
    ]
    assert first["Restated"].startswith(
        "As first reported, in 2023.pdf. Lines has the figures restated in 2024.pdf: revenue 89.857"
    )
    latest = next(row for row in rows("Lines") if row["Year"] == 2023)
    assert latest["Restated"].startswith("As restated in 2024.pdf | revenue was 89.357 in 2023.pdf")
    assert latest["revenue"] == by_year(VIEW, "Net sales")[2023] == 89.857
    save(2024)  # Read again, and now it agrees.
    assert not any(row["Restated"] for row in rows("Lines") + rows("Summary"))


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("TERN PUMP CO", "The Tern-Pump Company", True),
        ("AUK & TERN CORP /DE/", "Auk and Tern Corporation", True),
        ("Tern Co., Ltd.", "TERN COMPANY LIMITED", True),
        ("(株)みなと計器", "株式会社 みなと計器", True),
        ("Tern plc", "Tern Limited", False),
        ("Tern 1 Inc.", "Tern 2 Inc.", False),
    ],
)
def test_spellings(first, second, is_same):
    assert (company_key(first) == company_key(second)) == is_same


def test_one_company_under_two_spellings_has_each_year_once():
    save(2023)
    save(2024, "THE TERN PUMPS INCORPORATED")
    assert [(row["会社名"], row["Year"]) for row in rows("Lines")] == [
        ("Tern Pumps, Inc.", year) for year in range(2021, 2025)
    ]
    assert {row["会社名"] for row in rows("Summary")} == {"Tern Pumps, Inc."}
    assert openpyxl.load_workbook(BOOK).sheetnames[4:] == ["Tern Pumps, Inc.", VIEW]


def test_a_users_copy_of_a_row_and_a_deleted_column_do_no_harm():
    def change(book):
        lines = book["Lines"]
        lines.append([cell.value for cell in lines[4]])
        lines["G5"] = 100
        lines.delete_cols(5)

    save(2023)
    edit(change)
    save(2025, "Auk Valves Corp.")
    assert [row["revenue"] for row in rows("Lines")][2:4] == [89.357, 100]


def test_names_that_a_spreadsheet_program_saved_as_rich_text_are_still_known():
    def change(book):
        for cell in (cell for sheet in book for row in sheet.rows for cell in row):
            if cell.value == "Tern Pumps, Inc.":
                cell.value = CellRichText("Tern ", TextBlock(InlineFont(b=True), "Pumps, Inc."))

    save(2023)
    edit(change)
    assert save(2023).backup is None


def test_a_correction_joins_a_renamed_company():
    save(2022, "Auk Valves Corp.")
    save(2023, "Auk Valves Corp.")
    save(2025)
    for year in (2022, 2023):
        Path(f"{year}.corrections.yaml").write_text("company: Tern Pumps, Inc.", encoding="utf-8")
        save(year, "Auk Valves Corp.")
    assert openpyxl.load_workbook(BOOK).sheetnames[4:] == ["Tern Pumps, Inc.", VIEW]
    assert by_year(VIEW, "Revenues") == {year: SALES[year] for year in range(2020, 2026)}
    assert sorted(filter(None, (row["Year"] for row in rows("Lines")))) == list(range(2020, 2026))
    assert {row["Company"] for row in rows("By year")} == {"Tern Pumps, Inc."}


def test_a_year_of_52_weeks_appears_once_whether_or_not_its_last_day_is_printed():
    for year, end in ((2025, "January 31, 2026"), (2026, "January 30, 2027")):
        pages = edited(
            ANNUAL, "ended December 31, 2025", "ended END", "^Year Ended December 31,", "^Fiscal"
        )
        pages = edited(
            [pages[0], pages[1], pages[3]],
            "2025 | 2024 | 2023",
            f"{year} | {year - 1} | {year - 2}",
            "ended END",
            f"ended {end}",
        )
        save_workbook(BOOK, [extract_financials(pdf(*pages, name=f"{year}.pdf"))])
    assert [row["Year"] for row in rows("Lines")] == [2024, 2025, 2026, 2027]
    assert list(by_year(VIEW, "Net sales")) == [2024, 2025, 2026, 2027]
