"""Excerpts of published reports, which belong to their issuers and are not in the repository.

They are in TEST_DATA/financial_excerpts. Its metrics.tsv has questions from FinanceBench
(Patronus AI) as formulas over the standard lines. The other expected values are model-labelled.
"""

import csv
from functools import cache
from statistics import mean

import pytest

from tests.helpers import TEST_DATA, needs_data
from tools import extract_financials, extract_tables

FOLDER = TEST_DATA / "financial_excerpts"
WARNED = {
    "bostonproperties_2015_10k": "has another for the same period",  # It has two registrants.
    "galileo_resources_2022": "off by -202",  # As printed.
    "mercurity_fintech_2022": "a note on another period",
    "pg_e_2015_10k": "the parent company's own figures",
    "structural_monitoring_2022": "off by 33,138",  # Receipts are misprinted in brackets.
}
FUNCTIONS = {
    "M": 10**6,
    "B": 10**9,
    "avg": lambda line: mean(line[:2]),
    "growth": lambda line: 100 * (line[0] / line[1] - 1),
    "mean": lambda a, b: mean(a[year] / b[year] for year in range(3)),
}

pytestmark = [pytest.mark.slow, needs_data("financial_excerpts")]


@cache
def read(stem):
    return extract_financials(FOLDER / f"{stem}.pdf")


def test_the_metric_questions():
    with (FOLDER / "metrics.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == 12
    for row in rows:
        lines = read(row["file"].removesuffix(".pdf")).lines
        amounts = {name: [v.value * v.unit for v in values] for name, values in lines.items()}
        answer = eval(row["formula"], FUNCTIONS | amounts)
        digits = len(row["expected"].rstrip("0").partition(".")[2])
        assert round(answer, digits) == float(row["expected"]), row


@pytest.mark.parametrize("stem", sorted(path.stem for path in FOLDER.glob("*.pdf")))
def test_a_warning_has_a_cause_and_each_statement_has_its_totals(stem):
    found = read(stem)
    if stem in WARNED:
        assert WARNED[stem] in found.warnings[0]
        return
    assert not found.warnings
    assert len(found.statements) == 3 or "earnings" in stem or stem == "clear_2019"
    for kind, line in (("balance", "equity"), ("cash_flow", "operating_cash_flow")):
        assert (kind in found.statements) == (line in found.lines)


@pytest.mark.parametrize(
    ("stem", "expected"),
    [
        (
            "johnson_johnson_2023q2_earnings",
            {"会社名": "Johnson & Johnson", "決算期": "2023-07-02"},
        ),
        ("johnson_johnson_2015_10k", {"決算期": "2016-01-03"}),
        ("pg_e_2015_10k", {"会社名": "PG&E Corporation"}),
        ("galileo_resources_2022", {"会社名": "Galileo Resources Plc"}),
        ("elixir_energy_2022", {"会社名": "Elixir Energy Limited"}),
        ("nike_2016_10k", {"会社名": "NIKE, Inc."}),
        ("clear_2019", {"流動資産合計": 31312485, "流動負債合計": 16413594}),
        ("clear_2019", {"固定負債合計": 4672000, "純資産合計": 10226891}),
    ],
)
def test_names_periods_and_totals(stem, expected):
    assert expected.items() <= read(stem).to_record().items()


def test_a_statement_goes_on_over_the_page():
    assert read("ebay_2021_10k").statements["cash_flow"].pages == [10, 11]
    assert read("salesforce_2023_10k").statements["cash_flow"].pages == [8, 9]


def test_a_figure_stands_under_its_own_heading():
    segments, _, regions, _ = extract_tables(FOLDER / "3m_2022_10k.pdf", 5)
    assert segments.columns[6].header == "% change Net Sales"
    column = regions.columns[regions.rows[0].values.index(5928)]
    assert column.header.endswith("2022 Europe, Middle East & Africa")
    banks, _ = extract_tables(FOLDER / "jpmorgan_2021q1_10q.pdf", 7)
    assert [column.header for column in banks.columns[3:6]] == [
        f"Corporate & Investment Bank {each}" for each in ("2021", "2020", "Change")
    ]
