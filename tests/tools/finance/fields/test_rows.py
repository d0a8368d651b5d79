"""The row that a statement's arithmetic chooses, where a label alone would choose another."""

from pathlib import Path

import pytest

from tests.tools.finance.reports import ANNUAL_COVER, pdf
from tools import extract_financials

TITLES = {
    "income": "STATEMENTS OF INCOME",
    "balance": "BALANCE SHEETS",
    "cash": "STATEMENTS OF CASH FLOWS",
}


def read(kind, rows):
    head = f"CONSOLIDATED {TITLES[kind]}\n(In thousands)\n| 2025 | 2024"
    return extract_financials(pdf(ANNUAL_COVER, head + rows))


def current(found, names):
    lines = {name: values[0].value for name, values in found.lines.items()}
    return {name: (found.to_record() | lines).get(name) for name in names}


def income(costs="Cost of sales | 5,231 | 4,873", tax="Income taxes | 613 | 541", below=""):
    return f"""
Revenues | 9,417 | 8,652
{costs}
Selling, general and administrative | 1,729 | 1,611
Income before income taxes | 2,457 | 2,168
{tax}
Net income | 1,844 | 1,627
{below}"""


def balance(receivables="Accounts receivable | 2,317 | 2,113", ppe="Property, net | 7,129 | 6,871"):
    return f"""
ASSETS
Current assets
Cash | 1,213 | 1,097
{receivables}
| 3,530 | 3,210
{ppe}
Goodwill | 911 | 911
| 11,570 | 10,992
LIABILITIES
Current liabilities
Accounts payable | 1,419 | 1,303
Accrued expenses | 617 | 589
| 2,036 | 1,892
Notes due in 2031 | 3,111 | 3,317
| 5,147 | 5,209
EQUITY
Share capital | 2,001 | 2,001
Retained earnings | 4,422 | 3,782
| 6,423 | 5,783
| 11,570 | 10,992"""


def cash(
    investing="Capital expenditures | (1,913) | (1,777)", dividends="Dividends | (719) | (653)"
):
    return f"""
Operating activities
Net income | 1,844 | 1,627
Depreciation | 1,211 | 1,103
Dividends on bank stock | (37) | (29)
Net cash provided by operating activities | 3,018 | 2,701
Investing activities
{investing}
Other | 113 | 71
Net cash used in investing activities | (1,800) | (1,706)
Financing activities
Repayment of debt | (317) | (211)
{dividends}
Net cash used in financing activities | (1,036) | (864)
Net increase in cash | 182 | 131"""


SPLIT_COSTS = "Cost of services | 3,114 | 2,951\nWireless cost of equipment | 2,117 | 1,922"
DISCONTINUED = """Income taxes | 713 | 601
Income from continuing operations | 1,744 | 1,567
Income from discontinued operations | 100 | 60"""
PARTS_A_SHARE = (
    "Basic earnings per share:\n Continuing operations | 1.74 | 1.57\n"
    " Discontinued operations | 0.10 | 0.06"
)
CASES = {
    "costs in parts": (
        "income",
        income(SPLIT_COSTS),
        {"cost_of_sales": 5231, "売上原価": None},
    ),
    "costs with a total that has no label": (
        "income",
        income(f"{SPLIT_COSTS}\n| 5,231 | 4,873\n| 4,186 | 3,779"),
        {"cost_of_sales": 5231, "売上原価": 5231, "gross_profit": 4186},
    ),
    "costs under a heading": (
        "income",
        income(
            "Cost of revenues:\n Equipment | 3,114 | 2,951\n Other cost of revenues | 2,117 | 1,922"
        ),
        {"cost_of_sales": 5231, "売上原価": None},
    ),
    "costs that differ only in brackets": (
        "income",
        income("Cost of sales (goods) | 3,114 | 2,951\nCost of sales (services) | 2,117 | 1,922"),
        {"cost_of_sales": 5231, "売上原価": None},
    ),
    "tax in parts": (
        "income",
        income(tax="Current tax | (701) | (500)\nDeferred tax credit/(charge) | 88 | (41)"),
        {"income_tax": 613},
    ),
    "tax under a heading": (
        "income",
        income(tax="Provision for income taxes:\nCurrent | 701 | 500\nDeferred | (88) | 41"),
        {"income_tax": 613},
    ),
    "tax whose parts are called current and deferred income tax expense": (
        "income",
        income(
            tax="Income tax expense (current) | 701 | 500\n"
            "Income tax expense (deferred) | (88) | 41"
        ),
        {"income_tax": 613},
    ),
    "a tax of 1": (
        "income",
        income(tax="Income taxes | 1 | 1").replace("1,844 | 1,627", "2,456 | 2,167"),
        {"income_tax": 1},
    ),
    "earnings per share with a total that has no label": (
        "income",
        income(tax=DISCONTINUED, below=f"{PARTS_A_SHARE}\n| 1.84 | 1.63"),
        {"eps_basic": 1.84, "net_income": 1844},
    ),
    "earnings per share in parts": (
        "income",
        income(tax=DISCONTINUED, below=PARTS_A_SHARE),
        {"eps_basic": 1.84},
    ),
    "earnings per share of continuing operations alone": (
        "income",
        income(
            tax=DISCONTINUED, below="Basic earnings per share, continuing operations | 1.74 | 1.57"
        ),
        {"eps_basic": None},
    ),
    "earnings per share under a plain heading for each part": (
        "income",
        income(
            tax=DISCONTINUED,
            below="Continuing operations:\n Basic earnings per share | 1.74 | 1.57\n"
            "All operations:\n Basic earnings per share | 1.84 | 1.63",
        ),
        {"eps_basic": 1.84},
    ),
    "a footnote that repeats a label": (
        "income",
        income(below="Share-based pay is included in:\nCost of sales | 13 | 12"),
        {"cost_of_sales": 5231},
    ),
    "subtotals with no label": (
        "balance",
        balance(),
        {
            "current_assets": 3530,
            "total_assets": 11570,
            "流動負債合計": 2036,
            "total_liabilities": 5147,
            "equity": 6423,
        },
    ),
    "gross receivables above the net row": (
        "balance",
        balance(
            "Accounts receivable | 2,400 | 2,190\n"
            "Less allowance for doubtful accounts | 83 | 77\nNet | 2,317 | 2,113"
        ),
        {"receivables": 2317, "current_assets": 3530},
    ),
    "gross receivables above a net row with a label of its own": (
        "balance",
        balance(
            "Trade receivables | 2,400 | 2,190\nAllowance for credit losses | (83) | (77)\n"
            "Receivables, net | 2,317 | 2,113"
        ),
        {"receivables": 2317},
    ),
    "gross receivables with no net row": (
        "balance",
        balance("Accounts receivable | 2,400 | 2,190\nLess allowance | 83 | 77"),
        {"receivables": 2317},
    ),
    "property whose last parts follow a subtotal": (
        "balance",
        balance(
            ppe="Land and buildings | 5,113 | 5,001\nMachinery | 4,317 | 4,011\n| 9,430 | 9,012\n"
            "Less accumulated depreciation | 3,012 | 2,719\n| 6,418 | 6,293\n"
            "Tooling | 711 | 578\n| 7,129 | 6,871"
        ),
        {"ppe": 7129, "total_assets": 11570},
    ),
    "property at cost with no net row": (
        "balance",
        balance(
            ppe="Property and equipment | 10,141 | 9,590\n"
            "Less accumulated depreciation | (3,012) | (2,719)"
        ),
        {"ppe": 7129},
    ),
    "preferred dividends first": (
        "cash",
        cash(
            dividends="Dividends paid - Series A Preferred | (100) | (100)\n"
            "Dividends paid - common | (619) | (553)"
        ),
        {"dividends_paid": 619},
    ),
    "dividends on two classes of shares": (
        "cash",
        cash(
            dividends="Dividends paid on Class A shares | (100) | (100)\n"
            "Dividends paid on Class B shares | (619) | (553)"
        ),
        {"dividends_paid": 719},
    ),
    "dividends only among the operating flows": (
        "cash",
        cash(dividends="Purchases of own shares | (719) | (653)"),
        {"dividends_paid": None},
    ),
    "dividends paid as an operating flow": (
        "cash",
        cash(dividends="Purchases of own shares | (719) | (653)").replace(
            "Dividends on bank stock", "Dividends paid"
        ),
        {"dividends_paid": 37},
    ),
    "money received under the label of a payment": (
        "cash",
        cash("Capital expenditures reimbursed | 87 | 23\nCapital expenditures | (2,000) | (1,800)"),
        {"capex": 2000},
    ),
    "a section's total in unknown words": (
        "cash",
        cash().replace("Net cash used in investing activities", "Funds absorbed by investment"),
        {"investing_cash_flow": -1800, "capex": 1913},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_whole_is_taken_with_no_warning(case):
    kind, rows, expected = CASES[case]
    found = read(kind, rows)
    assert (current(found, expected), found.warnings) == (expected, [])


def test_two_rows_that_the_sums_cannot_decide_between_are_both_named():
    rows = cash(
        "Capital expenditures, pumps | (1,013) | (977)\n"
        "Capital expenditures, valves | (900) | (800)"
    )
    assert read("cash", rows).warnings == [
        'Two rows fit capex: "Capital expenditures, pumps" (1,013, p. 2) was taken, '
        'and not "Capital expenditures, valves" (-900, p. 2).'
    ]
    Path("report.corrections.yaml").write_text("values: {capex: 1913}", encoding="utf-8")
    assert read("cash", rows).warnings == []


def test_two_classes_of_shares_with_different_earnings_are_both_named():
    below = "Basic earnings per share:\n Class A | 1.84 | 1.63\n Class B | 1.66 | 1.47"
    (warning,) = read("income", income(below=below)).warnings
    assert all(words in warning for words in ("eps_basic", "Class A", "Class B"))
