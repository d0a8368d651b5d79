"""Published reports, which belong to their issuers and are not in the repository.

They are in TEST_DATA/financial.
"""

import csv
import json
from pathlib import Path

import pytest

from tests.helpers import TEST_DATA, needs_data
from tools import extract_financials

FOLDER = TEST_DATA / "financial"
TARGETS = {"ja": 0.99, "en": 0.95}

pytestmark = [pytest.mark.slow, needs_data("financial")]


def table(name):
    with Path(FOLDER, name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def folded(value):
    return value.casefold() if isinstance(value, str) else value


@pytest.fixture(scope="module")
def reports():
    return [(row, extract_financials(FOLDER / row["file_name"])) for row in table("sources.tsv")]


@pytest.fixture(scope="module")
def accepted():
    """The reference values and their alternates, by file and key."""
    values = {
        (row["file_name"], key): [folded(value)]
        for row in table("ground_truth.tsv")
        for key, value in json.loads(row["ground_truth"]).items()
    }
    for row in table("alternates.tsv"):
        values[row["file_name"], row["key"]].append(folded(json.loads(row["alternate_value"])))
    return values


@pytest.mark.parametrize("language", TARGETS)
def test_nearly_every_value_is_right_and_no_number_is_wrong(reports, accepted, language):
    values = {
        (found.file, key): folded(value)
        for about, found in reports
        for key, value in found.to_record().items()
        if about["language"] == language
    }
    misses = {place: value for place, value in values.items() if value not in accepted[place]}
    assert 1 - len(misses) / len(values) >= TARGETS[language], misses
    assert not any(isinstance(value, int | float) for value in misses.values()), misses


def test_units_currencies_and_checks(reports):
    for about, found in reports:
        assert (found.unit, found.currency) == (int(about["unit"]), about["currency"]), found.file
        assert found.standard.replace("US ", "US-") == about["standard"], found.file
        assert not found.failed_checks, found.file


def test_each_figure_is_cited_on_its_page(reports):
    values = {found.file: found.values for _, found in reports}
    for row in table("evidence.tsv"):
        assert values[row["file_name"]][row["key"]].page == int(row["page"]), row
    for _, found in reports:
        printed = {key: each for key, each in found.values.items() if each.reason is None}
        assert all(each.page for each in printed.values()), found.file
        assert all(each.box for each in printed.values() if each.unit), found.file
