"""Which column is the current one, where several end on the same day."""

import pytest

from tests.tools.finance.reports import EN_COVER, pdf
from tools import extract_financials

INCOME = {"Revenues": 9417, "Cost of revenues": 5231, "Gross profit": 4186, "Net income": 1844}
FLOWS = {
    "Net cash provided by operating activities": 3018,
    "Net cash used in investing activities": -1800,
    "Net cash used in financing activities": -1036,
    "Net increase in cash": 182,
}
HEADERS = {
    "a translation": ("| 2025 | 2025 | 2024\n| US$ | NT$ | NT$", [1, 7, 6]),
    "parts of the group": (
        "| ^Industrial | | ^Consolidated |\n| 2025 | 2024 | 2025 | 2024",
        [5, 4, 7, 6],
    ),
    "the last twelve months": (
        "| ^Nine Months Ended | | ^Twelve Months Ended |\n| ^June 30, | | ^June 30, |\n"
        "| 2025 | 2024 | 2025 | 2024",
        [7, 6, 9, 8],
    ),
    "the second half": (
        "| ^Six Months Ended | | ^Twelve Months Ended |\n| ^June 30, | | ^June 30, |\n"
        "| 2025 | 2024 | 2025 | 2024",
        [4, 3, 7, 6],
    ),
    "the time since inception": (
        "| | | Period from\n| | | March 3, 2024\n| ^Year ended June 30, | | (inception) to\n"
        "| 2025 | 2024 | June 30, 2025",
        [7, 6, 13],
    ),
    "a heading that runs into the next": (
        "| | | Period from\n| | | March 3, 2011\n| ^Year ended September 30, | | (inception) to\n"
        "| 2025 | 2024 | Sept. 30, 2025",
        [7, 6, 30],
    ),
    "months by name": (
        "| Jul-Sep | Jul-Sep | Jan-Sep | Jan-Sep | Full year\n| 2025 | 2024 | 2025 | 2024 | 2024",
        [2, 1, 7, 6, 8],
    ),
    "months by number": ("| 7-9/2025 | 7-9/2024 | 1-9/2025 | 1-9/2024", [2, 1, 7, 6]),
}


def page(title, rows, header, multiples):
    body = (label + "".join(f" | {rows[label] * n:,}" for n in multiples) for label in rows)
    return "\n".join([f"CONSOLIDATED STATEMENTS OF {title}\n(In thousands)", header, *body])


def read(*pages):
    return extract_financials(pdf(EN_COVER, *pages, column=68))


@pytest.mark.parametrize("beside", HEADERS)
def test_the_reported_columns_are_taken(beside):
    found = read(page("INCOME", INCOME, *HEADERS[beside]))
    assert [value.value for value in found.lines["revenue"]] == [7 * 9417, 6 * 9417]
    assert not found.warnings


def test_a_first_quarters_cash_flows_are_not_those_of_the_last_twelve_months():
    header = "| ^Three Months Ended |{}\n| ^March 31, |{}\n| 2025 | 2024{}"
    both = header.format(" | ^Twelve Months Ended |", " | ^March 31, |", " | 2025 | 2024")
    income = page("INCOME", INCOME, header.format("", "", ""), [2, 1])
    found = read(income, page("CASH FLOWS", FLOWS, both, [2, 1, 7, 6]))
    assert found.lines["operating_cash_flow"][0].value == 2 * 3018


@pytest.mark.parametrize(
    ("above", "is_parents"),
    [("Tern Pump Company", False), ("Tern & Company", False), ("Parent Company", True)],
)
def test_a_name_above_the_title_does_not_make_it_the_parents_statement(above, is_parents):
    text = page("INCOME", INCOME, "| 2025 | 2024", [7, 6]).replace("CONSOLIDATED ", f"{above}\n")
    assert any("parent company's own" in warning for warning in read(text).warnings) == is_parents


def test_columns_that_the_headers_cannot_tell_apart_are_warned_of():
    (warning,) = read(page("INCOME", INCOME, "| 2025(1) | 2025 | 2024", [1, 7, 6])).warnings
    assert 'two columns fit: "2025(1)" was taken, and not "2025"' in warning
