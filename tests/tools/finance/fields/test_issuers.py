"""The standard lines of the statements in issuers.txt."""

from pathlib import Path

import pytest
import yaml

from tests.tools.finance.reports import ANNUAL_COVER, COVER, pdf
from tools import extract_financials

_, *STATEMENTS = Path(__file__).with_name("issuers.txt").read_text("utf-8").split("\n==== ")
TITLES = {
    "income": ("STATEMENTS OF INCOME", "損益計算書"),
    "balance": ("BALANCE SHEETS", "貸借対照表"),
    "cash_flow": ("STATEMENTS OF CASH FLOWS", "キャッシュ・フロー計算書"),
}


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda text: text.partition("\n")[0])
def test_each_line_is_read_and_no_other(statement):
    name, expected, rows = statement.split("\n", 2)
    english, japanese = TITLES[name.partition(",")[0]]
    if rows.isascii():
        pages = ANNUAL_COVER, f"CONSOLIDATED {english}\n(In millions)\n| 2025 | 2024\n{rows}"
    else:
        pages = COVER, f"連結{japanese}\n| (単位:百万円)\n| 前連結会計年度 | 当連結会計年度\n{rows}"
    found = extract_financials(pdf(*pages, column=50 if rows.isascii() else 80))
    lines = {line: values[0].value for line, values in found.lines.items()}
    assert lines == yaml.safe_load(expected)
    assert not found.warnings


def test_parts_that_go_into_different_sums_are_warned_of():
    (maker,) = (text for text in STATEMENTS if text.startswith("income, machine maker"))
    rows = maker.split("\n", 2)[2].replace("excluding Financial Services", "of Machinery")
    page = f"CONSOLIDATED STATEMENTS OF INCOME\n(In millions)\n| 2025 | 2024\n{rows}"
    (warning,) = extract_financials(pdf(ANNUAL_COVER, page, column=50)).warnings
    assert "Two rows fit interest_expense" in warning


@pytest.mark.parametrize(
    ("name", "label", "similar", "line"),
    [
        ("income, car dealer", "Floorplan interest", "Mortgage interest", "interest_expense"),
        ("cash_flow, direct", "Investments in joint", "Capital expenditures of", "capex"),
    ],
)
def test_a_similar_row_that_is_left_out_is_warned_of(name, label, similar, line):
    (statement,) = (text for text in STATEMENTS if text.startswith(name))
    rows = statement.split("\n", 2)[2].replace(label, similar)
    title = TITLES[name.partition(",")[0]][0]
    page = f"CONSOLIDATED {title}\n(In millions)\n| 2025 | 2024\n{rows}"
    (warning,) = extract_financials(pdf(ANNUAL_COVER, page, column=50)).warnings
    assert f"Two rows fit {line}" in warning
    assert similar in warning


@pytest.mark.parametrize(
    ("row", "warnings"),
    [("Other revenue | 137 | 152", 1), ("Other income | 137 | 152", 0)],
)
def test_revenue_beside_sales_with_no_total_is_warned_of(row, warnings):
    page = f"""CONSOLIDATED STATEMENTS OF INCOME
(In millions)
| 2025 | 2024
Sales | 8,431 | 7,902
{row}
Cost of sales | (7,214) | (6,859)
Income before income taxes | 1,354 | 1,195
Income taxes | (314) | (276)
Net income | 1,040 | 919"""
    found = extract_financials(pdf(ANNUAL_COVER, page, column=50))
    assert found.lines["revenue"][0].value == 8431
    assert ["Other revenue" in warning for warning in found.warnings] == [True] * warnings
