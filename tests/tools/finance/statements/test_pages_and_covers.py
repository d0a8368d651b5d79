"""Statements over several pages, and what a report does and does not say about itself."""

from datetime import date

import pytest

from tests.tools.finance.reports import (
    ANNUAL,
    ANNUAL_BALANCE,
    ANNUAL_CASH_FLOW,
    ANNUAL_COVER,
    ANNUAL_INCOME,
    EN_COVER,
    edited,
    pdf,
)
from tools import extract_financials
from tools.base.errors import InputError
from tools.finance.statements.report import Report

TOP, REST = ANNUAL_BALANCE.split("Long-term debt")
REST = "Long-term debt" + REST
PRINTED = "7/16/25, 3:13 PM | report.html\n{}\nfile:///C:/reports/report.html | 3/14"


def read(*pages):
    return extract_financials(pdf(*pages))


@pytest.mark.parametrize(
    "pages",
    [
        (TOP, "", REST),
        (TOP, "Table of Contents\nThis page is intentionally left blank.\n| 57", REST),
        (PRINTED.format(TOP), PRINTED.format(REST)),
        (PRINTED.format(TOP), PRINTED.format(""), PRINTED.format(REST)),
    ],
    ids=["empty", "left blank", "printed", "printed and empty"],
)
def test_a_statement_goes_on_past_a_blank_page_or_a_print_header(pages):
    found = read(ANNUAL_COVER, ANNUAL_INCOME, *pages, ANNUAL_CASH_FLOW)
    assert (found.values["純資産合計"].value, found.warnings) == (42400, [])
    assert len(found.statements["balance"].rows) == 21


def test_a_statement_that_ends_early_says_so():
    found = read(ANNUAL_COVER, ANNUAL_INCOME, TOP, ANNUAL_CASH_FLOW)
    assert found.warnings == [
        'Balance sheet (p. 3): it ends early, at "Total current liabilities" on page 3, '
        "so its last lines are missing."
    ]
    assert "ends early" in found.values["純資産合計"].reason


def test_a_summary_that_groups_lines_is_no_rival():
    (summary,) = edited(
        [ANNUAL_INCOME],
        *("CONSOLIDATED STATEMENTS OF INCOME", "Consolidated Results of Operations"),
        *(
            "91,250 | $  84,310 | $  77,020\nOther revenue | 1,130 | 990 | 870",
            "92,380 | 85,300 | 77,890",
        ),
        *("See accompanying notes.", ""),
    )
    found = read(ANNUAL_COVER, summary, *ANNUAL[1:])
    assert (found.values["売上高"].value, found.warnings) == (91250, [])


def dated(header, words=""):
    (balance,) = edited([ANNUAL_BALANCE], "| ^December 31, |\n| 2025 | 2024", header)
    return read(f"Tern Pumps, Inc.\n{words}", balance)


@pytest.mark.parametrize(
    ("words", "end", "is_warned"),
    [
        ("The year closed on June 1, 2026.", date(2026, 6, 1), False),
        ("The year closed on 6 January 2026.", date(2026, 1, 6), False),
        ("Signed on 7/23/2026.", date(2026, 6, 1), False),
        ("Signed on 23/2/2026, in U.S. dollars.", date(2026, 1, 6), False),
        ("All amounts are in U.S. dollars.", date(2026, 6, 1), True),
        ("", date(2026, 1, 6), True),
    ],
)
def test_a_date_of_numbers_follows_the_reports_evidence_or_gets_a_warning(words, end, is_warned):
    found = dated("| 6/1/2026 | 6/1/2025", words)
    assert (found.period_end, found.lines["cash"][1].period.end) == (end, end.replace(year=2025))
    assert ["6/1/2026" in warning for warning in found.warnings] == ([True] if is_warned else [])


@pytest.mark.parametrize(
    ("header", "words", "ends"),
    [
        ("| Fiscal 2020 | Fiscal 2019", "Year ended May 31, 2020", [date(2020, 5, 31), None]),
        (
            "| Fiscal 2020 | Fiscal 2019",
            "Year ended May 31, 2020. It had 53 weeks, and followed that to May 26, 2019.",
            [date(2020, 5, 31), date(2019, 5, 26)],
        ),
        ("| June 2026 | June 2025", "", [None, None]),
        ("| June 2026 | June 2025", "It closed on 27 June 2026.", [date(2026, 6, 27), None]),
        ("| 2026年3月期 | 2025年3月期", "", [date(2026, 3, 31), date(2025, 3, 31)]),
    ],
)
def test_a_period_has_a_last_day_only_if_the_report_states_it(header, words, ends):
    found = dated(header, words)
    assert [value.period.end for value in found.lines["cash"]] == ends
    assert found.period_end == ends[0]


@pytest.mark.parametrize(
    ("words", "standard"),
    [
        ("", None),
        (
            "Prepared in accordance with Swiss GAAP FER.\nIFRS and IFRS 16 do not apply.",
            "Swiss GAAP",
        ),
        ("These accounts comply with IFRS.\nUS GAAP and US GAAP measures differ.", "IFRS"),
    ],
)
def test_the_standard_is_the_one_that_the_report_is_prepared_under(words, standard):
    assert read(f"Tern Pumps, Inc.\n{words}", ANNUAL_BALANCE).standard == standard


@pytest.mark.parametrize(
    ("cover", "name"),
    [
        (
            "Tern Pumpen AG\nAuk Revision AG\nCertified Public Accountants\n"
            "Auditor: Auk Revision AG",
            "Tern Pumpen AG",
        ),
        (
            "ternwerk AG\nA German Stock Corporation\nunder the German Stock Corporation Act",
            "ternwerk AG",
        ),
        (
            "Northern Tern Limited\nThe board of Northern\nTern Limited met, as Northern\n"
            "Tern Limited must.",
            "Northern Tern Limited",
        ),
    ],
)
def test_the_name_is_the_issuers_and_is_whole(cover, name):
    assert read(cover, ANNUAL_BALANCE).values["会社名"].value == name


PROSE = "The group keeps its cash and other assets in the bank, in 1 2 3 4 5 6 accounts.\n" * 9
US_ADDRESS = "1 Mill Road, Dayton, Ohio 45402"
ITEM_8 = "Item 8. Financial Statements and Supplementary Data"
STATEMENTS = (ANNUAL_INCOME, ANNUAL_BALANCE, ANNUAL_CASH_FLOW)


def pages_used(monkeypatch, method):
    used, original = set(), getattr(Report, method)
    monkeypatch.setattr(Report, method, lambda own, page: used.add(page) or original(own, page))
    return used


def with_notes(pages):
    return [f"{page}\n\nSee accompanying notes." for page in pages]


def test_the_contents_of_a_10_k_lead_past_the_items_before_the_statements(monkeypatch):
    used = pages_used(monkeypatch, "text")
    front = (EN_COVER + US_ADDRESS, f"{ITEM_8} | 20", *[PROSE] * 20)
    found = read(*front, ITEM_8, *with_notes(STATEMENTS), *[PROSE] * 3)
    assert [table.page for table in found.statements.values()] == [24, 25, 26]
    assert used.isdisjoint(range(4, 20))


@pytest.mark.parametrize("heading", [ITEM_8, ""], ids=["refers back", "is not as listed"])
def test_statements_before_item_8_are_found(heading):
    pages = (*[PROSE] * 3, *with_notes(STATEMENTS), *[PROSE] * 12, heading)
    found = read(ANNUAL_COVER + US_ADDRESS, f"{ITEM_8} | 20", *pages)
    assert [table.page for table in found.statements.values()] == [6, 7, 8]


@pytest.mark.parametrize("end", ["Exhibit 99.1", "Item 9. Changes in Accountants", "SIGNATURES"])
def test_another_companys_statements_in_an_exhibit_do_not_replace_those_before_item_8(end):
    cover = ANNUAL_COVER + US_ADDRESS
    front = (cover, f"{ITEM_8} | 12", PROSE, PROSE, *with_notes(STATEMENTS), *[PROSE] * 4)
    exhibit = (f"{end}\nAuk Valves LLC", *with_notes(STATEMENTS), *[PROSE] * 3)
    found = read(*front, ITEM_8, *exhibit)
    assert [table.page for table in found.statements.values()] == [5, 6, 7]


@pytest.mark.parametrize("address", [f"Alberta, Canada\n{US_ADDRESS}", "Washington, D.C. 20549"])
def test_a_currency_that_is_stated_before_item_8_is_found(address):
    front = (ANNUAL_COVER + address, f"{ITEM_8} | 12", PROSE)
    items = ("All amounts are in Canadian dollars.", *[PROSE] * 7, ITEM_8)
    found = read(*front, *items, *with_notes(STATEMENTS), *[PROSE] * 3)
    assert found.statements["income"].currency == "CAD"


def test_pages_of_prose_and_of_other_tables_are_not_laid_out(monkeypatch):
    used = pages_used(monkeypatch, "lines")
    table = "| 2024 | 2025\n" + "Flow of the river in spring | 1,200 | 1,350\n" * 12
    with pytest.raises(InputError, match="No financial statements"):
        read(PROSE, table, table, PROSE)
    assert not used
