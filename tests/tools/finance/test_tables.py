# ruff: noqa: RUF001 (reports are set in full-width characters)

from datetime import date

import pypdfium2
import pytest

from tests.helpers import TEST_DATA, needs_data
from tests.tools.finance.reports import (
    ASSETS,
    EN_BALANCE,
    EN_CASH_FLOW,
    INCOME,
    LIABILITIES,
    QUARTERLY,
    TANSHIN,
    pdf,
)
from tools import extract_tables
from tools.base.errors import InputError
from tools.finance.statements.report import Report
from tools.finance.tables.page import page_tables


def rows_of(table):
    return {row.label: row.values for row in table.rows}


def test_a_table_has_labels_periods_a_unit_and_a_page():
    (table,) = extract_tables(pdf(*TANSHIN), pages=4)
    assert "四半期連結損益計算書" in table.title
    assert (table.page, table.unit, table.currency) == (4, 1000, "JPY")
    periods = [(column.period.end, column.period.months) for column in table.columns]
    assert periods == [(date(2024, 12, 31), 9), (date(2025, 12, 31), 9)]
    assert rows_of(table)["受取利息"] == [21005, 24110]
    assert rows_of(table)["営業外収益"] == [None, None]
    assert "| 受取利息 | 21005 | 24110 |" in table.to_markdown()


def test_a_statement_that_runs_over_a_page_is_one_table():
    (table,) = extract_tables(pdf(ASSETS, LIABILITIES))
    pages = {row.label: row.page for row in table.rows}
    assert (pages["資産合計"], pages["純資産合計"]) == (1, 2)


def test_the_next_statement_is_another_table():
    assert [table.pages for table in extract_tables(pdf(*TANSHIN), "2-5")] == [[2, 3], [4], [5]]


def test_wrapped_labels_are_joined():
    (japanese,) = extract_tables(pdf(*TANSHIN), 5)
    assert rows_of(japanese)["連結の範囲の変更を伴う子会社株式の取得による支出"] == [
        -310000,
        -279700,
    ]
    (english,) = extract_tables(pdf(*QUARTERLY), 2)
    assert rows_of(english)["Selling, general and administrative expenses"][2] == 350.1


def test_a_header_over_two_columns_belongs_to_both():
    (table,) = extract_tables(pdf(*QUARTERLY), 2)
    periods = [(column.period.year, column.period.months) for column in table.columns]
    assert periods == [(2025, 3), (2024, 3), (2025, 9), (2024, 9)]
    assert (table.unit, table.currency) == (1_000_000, "USD")


@pytest.mark.parametrize(
    ("printed", "value"),
    [
        ("△1,234", -1234),
        ("▲ 1,234", -1234),
        ("△  1,234", -1234),
        ("(1,234)", -1234),
        ("$  (1,234.5)", -1234.5),
        ("-1,234", -1234),
        ("1'234", 1234),
        ("１，２３４", 1234),
        ("※１  2,936", 2936),
        ("－", 0),
    ],
)
def test_figures_as_they_are_printed(printed, value):
    page = (
        f"| 2024年 | 2025年\n現金 | 5,000 | 6,000\n差額 | 7,000 | {printed}\n合計 | 8,000 | 9,000"
    )
    assert rows_of(extract_tables(pdf(page))[0])["差額"] == [7000, value]


def test_a_column_of_notes_and_numbers_in_a_label_are_no_figures():
    page = (
        "| Note | 2025 | 2024\nRevenue | 5 | 9,354 | 8,637\nTax | 12 | 40 | 30\nProfit | | 90 | 80"
    )
    assert rows_of(extract_tables(pdf(page))[0])["Tax"] == [40, 30]
    rows = rows_of(extract_tables(pdf(EN_BALANCE))[0])
    assert rows["Receivables, net of allowance of $12 and $10"] == [420.3, 400.0]


def test_a_column_of_differences_is_known_without_a_header():
    page = "| 2024 | 2025 |\nSales | 900 | 950 | 50\nCosts | 700 | 690 | (10)\nNet | 200 | 260 | 60"
    (table,) = extract_tables(pdf(page))
    assert [column.role for column in table.columns] == ["amount", "amount", "change"]


def test_tables_side_by_side_are_read_apart():
    balance, cash = extract_tables(pdf((EN_BALANCE, EN_CASH_FLOW)))
    assert rows_of(balance)["Total equity"] == [800.3, 690.0]
    assert rows_of(cash)["Net cash used in investing activities"] == [-110.0, -90.0]


def test_a_turned_page_reads_the_same():
    document = pypdfium2.PdfDocument(pdf(INCOME))
    document[0].set_rotation(90)
    document.save("turned.pdf")
    document.close()
    assert rows_of(extract_tables("turned.pdf")[0]) == rows_of(extract_tables("report.pdf")[0])


def test_prose_has_no_table_and_a_page_past_the_end_is_refused():
    path = pdf("In 2025 the company sold 1,200 gauges.\nIn 2024 it sold 900 of them.")
    assert extract_tables(path) == []
    with pytest.raises(InputError, match="page"):
        extract_tables(path, pages=7)


def test_a_heading_belongs_to_the_columns_under_it_across_levels():
    page = """
| ^Pumps | | | ^Valves | |
| 2025 | 2024 | Change | 2025 | 2024 | Change
Net sales | 1,250 | 1,100 | 150 | 3,400 | 3,000 | 400
Restructuring | — | 20 | (20) | — | — | —
Operating income | 310 | 270 | 40 | 820 | 700 | 120
"""
    (table,) = extract_tables(pdf(page, column=62))
    below = ("2025", "2024", "Change")
    expected = [f"{above} {each}" for above in ("Pumps", "Valves") for each in below]
    assert [column.header for column in table.columns] == expected


def test_a_rate_beside_a_change_shares_its_header_and_a_key_is_no_label():
    page = """
| 2025 | 2024 | Inc/ (Dec) |
Net sales | 1,250 | 1,100 | 150 | 14%
Other income | 20 | (10) | 30 | n/m
Operating income | 310 | 270 | 40 | 15%
n/m Not meaningful
"""
    (table,) = extract_tables(pdf(page))
    assert [column.header for column in table.columns] == ["2025", "2024", *["Inc/ (Dec)"] * 2]
    assert rows_of(table)["Operating income"] == [310, 270, 40, 15]


def test_an_inner_column_of_small_amounts_is_no_column_of_notes():
    page = """
損益計算書
（自 2024年４月１日 至 2025年３月31日）
| （単位： | 百万円）
科目 | | 金額
売上高 | | 4,100
売上原価 | | 3,000
営業利益 | | 1,100
受取利息 | 5 |
為替差益 | 28 |
その他 | 11 | 44
経常利益 | | 1,144
税引前当期純利益 | | 1,144
当期純利益 | | 800
"""
    (table,) = extract_tables(pdf(page, column=45))
    assert [rows_of(table)[label] for label in ("受取利息", "為替差益", "その他")] == [
        [5],
        [28],
        [11],
    ]
    assert [table.label_header, table.columns[0].header, table.unit] == ["科目", "金額", 1_000_000]


def test_a_shared_heading_does_not_split_a_wrapped_one():
    page = """
Consolidated Statements of Income
| ^Second Quarter | | Percent of
| 2025 | 2024 | sales
Revenues | 1,250 | 1,100 | 100%
Cost of sales | 500 | 450 | 40%
Net income | 310 | 270 | 25%
"""
    (table,) = extract_tables(pdf(page))
    assert table.columns[2].header.endswith("Percent of sales")


def test_a_date_stays_with_the_word_that_leads_it():
    page = """
連結損益計算書
| | 前連結会計年度 | | 当連結会計年度
| (自 | 2024年４月１日 | (自 | 2025年４月１日
売上高 | | 4,100 | | 4,300
売上原価 | | 3,000 | | 3,100
"""
    (table,) = extract_tables(pdf(page, column=72))
    assert [column.header for column in table.columns] == [
        "前連結会計年度(自2024年4月1日",
        "当連結会計年度(自2025年4月1日",
    ]


@needs_data("financial")
def test_a_ruled_summary_of_amounts_has_the_headers_that_its_rules_show():
    results, *_ = extract_tables(TEST_DATA / "financial" / "ja_semitec_2026q3.pdf", 1)
    headers = [column.header for column in results.columns]
    assert headers[:4] == ["売上高百万円", "売上高%", "営業利益百万円", "営業利益%"]


@needs_data("financial_excerpts")
def test_the_heading_of_a_change_does_not_spread_to_the_years_beside_it():
    path = TEST_DATA / "financial_excerpts" / "mcdonalds_2023q2_earnings.pdf"
    with Report(path) as report:
        (quarter, _), _ = page_tables(report.lines(3), 3)
    assert [column.role for column in quarter.columns] == [
        "amount",
        "amount",
        "change",
        "change",
    ] * 2
    assert quarter.columns[0].period.end == date(2023, 6, 30)
