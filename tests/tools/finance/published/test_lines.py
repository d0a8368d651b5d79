"""Whole published reports, which belong to their issuers and are not in the repository.

They are in TEST_DATA/financial_lines. Its truth.tsv has XBRL values and model-labelled ones.
"""

import csv

import pytest

from tests.helpers import TEST_DATA, needs_data
from tools import extract_financials

FOLDER = TEST_DATA / "financial_lines"

pytestmark = [pytest.mark.slow, needs_data("financial_lines")]


@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("*_20*.pdf")))
def test_each_line_is_right_and_nothing_is_warned_of(name):
    with (FOLDER / "truth.tsv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["file"] == name]
    expected = {
        (row["line"], row["period"]): None if row["value"] == "null" else float(row["value"])
        for row in rows
    }
    found = extract_financials(FOLDER / name)
    amounts = {
        (line, str(value.period.end)): round(value.value * value.unit, 4)
        for line, values in found.lines.items()
        for value in values
    }
    assert expected
    assert {place: amounts.get(place) for place in expected} == expected
    assert not found.warnings
