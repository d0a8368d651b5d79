import re
from pathlib import Path

import pytest

from tests.tools.finance.reports import ANNUAL, edited, pdf
from tests.tools.finance.workbook.books import BOOK, rows
from tools import extract_financials
from tools.base.errors import InputError
from tools.finance.workbook import save_workbook


def corrected(text, pages=ANNUAL, encoding="utf-8"):
    Path("report.corrections.yaml").write_text(text, encoding=encoding)
    return extract_financials(pdf(*pages))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_value_changes_wherever_it_shows_and_is_checked_again(encoding):
    misprinted = edited(ANNUAL, "(55,140)", "(55,410)")
    assert corrected("", misprinted).warnings
    found = corrected("values:\r\n  売上原価: 55,140\r\n", misprinted, encoding)
    for value in (found.values["売上原価"], found.lines["cost_of_sales"][0]):
        assert (value.value, value.source) == (55140, "user")
    cell = next(r.cells[0] for r in found.statements["income"].rows if r.label == "Cost of sales")
    assert (cell.value, cell.corrected) == (-55140, True)
    assert (found.warnings, found.corrections) == ([], {"売上原価": 55410})


def test_an_earlier_period_is_named_by_its_year():
    values = corrected("values: {capex: {2024: 4700}}").lines["capex"]
    assert [(v.value, v.source) for v in values] == [(5300, "text"), (4700, "user"), (3610, "text")]


def test_named_pages_settle_which_statement_counts():
    others = edited(ANNUAL[1:], "91,250", "81,250", "92,380", "82,380", "55,140", "45,140")
    found = corrected("pages: {income: 5}", [*ANNUAL, *others])
    assert (found.lines["revenue"][0].value, found.warnings) == (82380, [])


def test_a_corrected_name_and_period_replace_the_rows_that_were_saved():
    save_workbook(BOOK, [corrected("")])
    for _ in range(2):
        save_workbook(BOOK, [corrected("company: Tern Group\nperiod: 2025-12-28")])
    (row,) = rows("Tern Group")
    assert (row["決算期"], row["Notes"]) == ("2025-12-28", "Corrected by you: 会社名, 決算期")
    for sheet in ("Summary", "Lines", "Statements"):
        assert {row["会社名"] for row in rows(sheet)} - {None} == {"Tern Group"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("compny: Tern", "compny"),
        ("period: last year", "write it as 2025-12-31"),
        ("pages: {income: 9}", "name page 9, but report.pdf has 4"),
        ("pages: {income: 1}", "no table of figures"),
        ("values: {capex: lots}", "lots is not a number"),
        ("values: {capex: 1}\nvalues: {cash: 2}", "line 2: values is already set on line 1"),
        ("period: 2025-13-45", "write it as 2025-12-31"),
        ("values: {profit: 1}", "cannot set profit"),
        ("values: {capex: {1999: 1}}", "Its periods are: 2025-12-31"),
    ],
)
def test_a_bad_file_names_its_fault(text, message):
    with pytest.raises(InputError, match=message):
        corrected(text)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("055140", 55140),
        ("55 140", 55140),
        ("1 005", 1005),
        ("1,25", 1.25),
        ("1.234,5", 1234.5),
        ("0.125", 0.125),
        ("55.140", 55.14),
    ],
)
def test_a_figure_is_read_as_it_is_written(written, value):
    assert corrected(f"values:\n  capex: {written}").lines["capex"][0].value == value


def test_a_dot_means_what_it_means_in_the_report():
    dotted = [re.sub(r"(?<=\d)[.,](?=\d)", lambda m: ".,"[m[0] == "."], page) for page in ANNUAL]
    found = corrected("unit: 1.000\nvalues: {capex: 55.140}", dotted)
    assert (found.lines["capex"][0].value, found.unit) == (55140, 1000)


def test_the_file_may_end_in_yml_but_there_may_be_only_one():
    Path("report.corrections.yml").write_text("values: {capex: 1}", encoding="utf-8")
    assert extract_financials(pdf(*ANNUAL)).lines["capex"][0].value == 1
    with pytest.raises(InputError, match="Keep one"):
        corrected("")
