"""Whole statements, the standard lines, and the warnings that come with them."""

import json
from datetime import date
from pathlib import Path

import pytest

from tests.tools.finance.reports import (
    ANNUAL,
    ANNUAL_BALANCE,
    ANNUAL_CASH_FLOW,
    ANNUAL_COVER,
    ANNUAL_INCOME,
    TANSHIN,
    edited,
    pdf,
)
from tools import extract_financials, finance
from tools.base.settings import package_data, read_settings
from tools.finance.record import Financials

LINES = {
    "revenue": [92380, 85300, 77890],
    "cost_of_sales": [55140, 51220, 49900],
    "gross_profit": [37240, 34080, 27990],
    "operating_income": [12730, 10210, -1110],
    "interest_expense": [1420, 1510, 1330],
    "pretax_income": [11310, 8700, -2440],
    "income_tax": [2610, 1950, -520],
    "net_income": [8490, 6570, -1960],
    "eps_basic": [1.7, 1.32, -0.4],
    "eps_diluted": [1.66, 1.29, -0.4],
    "cash": [14215, 11870],
    "receivables": [12640, 11905],
    "inventories": [9310, 8775],
    "current_assets": [36165, 32550],
    "ppe": [34270, 32180],
    "total_assets": [71935, 66130],
    "payables": [7420, 6980],
    "current_liabilities": [11535, 10840],
    "total_liabilities": [29535, 30840],
    "equity": [42400, 35290],
    "operating_cash_flow": [11180, 9625, 2855],
    "investing_cash_flow": [-5185, -4660, -3585],
    "financing_cash_flow": [-3590, -3495, -1390],
    "depreciation_amortization": [3620, 3480, 3430],
    "capex": [5300, 4720, 3610],
    "dividends_paid": [1590, 1480, 1390],
}


def read(*changes):
    return extract_financials(pdf(*edited(ANNUAL, *changes)))


def figures(found):
    return {name: [each.value for each in values] for name, values in found.lines.items()}


def test_every_standard_line_for_every_period():
    found = read()
    assert figures(found) == LINES
    assert not found.warnings
    capex = found.lines["capex"][1]
    assert (capex.page, capex.label, capex.unit) == (4, "Purchases of property and equipment", 1000)
    assert (capex.period.end, capex.period.months) == (date(2024, 12, 31), 12)
    assert all(each.box for values in found.lines.values() for each in values)
    label = found.lines["depreciation_amortization"][0].label
    assert label == "Depreciation + Amortization of intangible assets"


def test_japanese_lines_come_newest_first():
    found = extract_financials(pdf(*TANSHIN))
    assert figures(found)["revenue"] == [8412930, 7905114]
    assert figures(found)["receivables"] == [1912448, 1830210]
    assert [each.period.months for each in found.lines["net_income"]] == [9, 9]
    assert "capex" not in found.lines


def test_statements_have_every_row_and_survive_json():
    found = read()
    assert [len(each.rows) for each in found.statements.values()] == [19, 21, 20]
    assert Financials.from_dict(json.loads(json.dumps(found.to_dict()))) == found


def test_per_share_figures_and_share_counts_are_not_scaled_as_money():
    found = read()
    assert found.lines["eps_basic"][0].unit == 1
    rows = [row for row in found.statements["income"].rows if row.label == "Basic"]
    assert [(row.measure, row.unit) for row in rows] == [("per_share", 1), ("shares", 1)]


@pytest.mark.parametrize(
    ("changes", "warning"),
    [
        (("CONSOLIDATED", "PARENT COMPANY"), "the parent company's own figures"),
        (("ended December 31, 2025", "ended December 31, 2026"), "the cover says 2026-12-31"),
        (("11,905", "11,095"), "Total current assets on page 3 (2024-12-31)"),
        (("4,115", "4,715"), "Total current liabilities on page 3 (2025-12-31)"),
        ((" Net income (loss) | 8,700", " Net income (loss) | 7,800"), "in the income statement"),
        (("end of year | 14,215", "end of year | 14,512"), "cash in the balance sheet"),
    ],
)
def test_a_doubt_or_a_wrong_figure_gives_a_warning(changes, warning):
    assert warning in "\n".join(read(*changes).warnings)


def test_two_candidates_give_a_warning():
    others = edited(ANNUAL[1:], "91,250", "81,250", "92,380", "82,380", "55,140", "45,140")
    found = extract_financials(pdf(*ANNUAL, *others))
    assert figures(found) == LINES
    assert "page 5 has another for the same period" in found.warnings[0]


def test_the_covers_year_is_chosen_over_an_earlier_one():
    earlier = edited([ANNUAL_INCOME], "2025 | 2024 | 2023", "2022 | 2021 | 2020", "91,250", "1")
    found = extract_financials(pdf(ANNUAL_COVER, *earlier, *ANNUAL[1:]))
    assert (figures(found), found.warnings) == (LINES, [])


def test_an_item_between_liabilities_and_equity_is_no_alarm():
    found = read(
        *("Common stock, $", "Redeemable preferred stock | 2,000 | 2,000\nCommon stock, $"),
        *("41,240 | 34,340", "39,240 | 32,340"),
        *("42,400 | 35,290", "40,400 | 33,290"),
    )
    assert (figures(found)["equity"], found.warnings) == ([40400, 33290], [])


def test_discontinued_operations_are_no_alarm():
    line = "Net cash used in discontinued operations | (45) | (5) | —"
    found = read("cash | (60) | 25 | (10)", f"cash | (15) | 30 | (10)\n{line}")
    assert not found.warnings
    assert any("営業活動キャッシュフロー" in check.keys for check in found.checks)


def test_indian_digit_groups_in_crores():
    pages = edited(
        [ANNUAL_INCOME, ANNUAL_BALANCE, ANNUAL_CASH_FLOW],
        *("(In thousands)", "(Rs. in crores)"),
        *("58,400", "12,58,400", "(24,130)", "(12,24,130)"),
    )
    balance = extract_financials(pdf(*pages)).statements["balance"]
    assert (balance.unit, balance.currency) == (10**7, "INR")
    assert [1258400, 53100] in [row.values for row in balance.rows]


def test_a_running_footer_is_not_a_row():
    found = read("See accompanying notes.", "See accompanying notes.\nTern Pumps | 75")
    assert [len(each.rows) for each in found.statements.values()] == [19, 21, 20]


def test_a_full_stop_that_is_set_apart_stays_in_the_name():
    found = read("Tern Pumps, Inc.\n(Exact", "Tern Pumps, Inc .\n(Exact")
    assert found.values["会社名"].value == "Tern Pumps, Inc."


def test_what_a_user_copies_from_the_built_in_labels_reads_the_same_in_their_file():
    labels = Path(finance.__file__).with_name("labels.yaml")
    assert read_settings(labels) == package_data(finance.__file__, labels.name)
