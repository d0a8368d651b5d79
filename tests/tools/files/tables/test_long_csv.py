"""Skipping a long file's ordinary rows must give the frame and the note that judging all gives."""

import csv
import random
from pathlib import Path

import pytest

from agent import GaiaAgent
from tests.helpers import Scripted, final
from tests.tools.files.tables.test_tables import load
from tools.files.data import long_csv

HEADER = ["id", "town", "crates", "price"]
MIDDLE = 500
ODD_CELLS = ["", "n/a", "None", "oops", "007", "$5", "7,75", "1e5", " 5", "2.5", "12" * 9, "-"]
ODD_CELLS += ["Ko\u0308ln", "two\nlines", 'say "hi"', "Total", "a;b", "Holm\u00a0", "Итого", "5"]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(long_csv, "BLOCK_ROWS", 70)


def deliveries():
    pick = random.Random(1).choice
    towns, prices = ["Holm", "Old Skerry", "Åby"], ["0.25", "12.5", "3", ""]
    return [[n, pick(towns), pick(range(-5, 90)), pick(prices)] for n in range(1, 1001)]


def total_of(rows, label="Total"):
    return ["", label, sum(row[2] for row in rows), ""]


def check(monkeypatch, rows, **dialect):
    """Compare the two ways, and return whether any rows were skipped."""
    with Path("a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    held, holds_for = [], long_csv.Shortened.holds_for
    with monkeypatch.context() as patch:
        patch.setattr(
            long_csv.Shortened, "holds_for", lambda *a: held.append(holds_for(*a)) or held[-1]
        )
        quick = load("a.csv", limit=3000)
        patch.setattr(long_csv, "MIN_BLOCKS", 10**6)
        assert quick == load("a.csv", limit=3000)
    return any(held)


@pytest.mark.parametrize("column", [2, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 3))])
@pytest.mark.parametrize("cell", ODD_CELLS, ids=range(len(ODD_CELLS)))
def test_an_odd_cell_in_the_middle(monkeypatch, cell, column):
    rows = deliveries()
    rows[MIDDLE][column] = cell
    assert check(monkeypatch, [HEADER, *rows])


@pytest.mark.parametrize(
    "odd",
    [
        [HEADER],
        [[]],
        [["---"] * 4],
        [[1, "Holm", 2, 3, "late"]],
        [[1, "Holm"]],
        [["Checked in May"]],
        [[], ["Van", "Driver", "Load", "Km"]],
        [[1, "Holm", 2, 3, "", "A remark"]],
    ],
)
def test_an_odd_row_in_the_middle(monkeypatch, odd):
    rows = deliveries()
    check(monkeypatch, [HEADER, *rows[:MIDDLE], *odd, *rows[MIDDLE:]])


@pytest.mark.parametrize("label", ["Total", "", "Harvest"])
def test_totals_count_the_skipped_rows(monkeypatch, label):
    rows = deliveries()
    assert check(monkeypatch, [["Harvest"], [], HEADER, *rows, total_of(rows, label)])
    first, second = rows[:MIDDLE], rows[MIDDLE:]
    assert check(monkeypatch, [HEADER, *first, total_of(first), *second, total_of(second)])


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_separators_and_quotes(monkeypatch, delimiter, quoting):
    rows = deliveries()
    rows[MIDDLE][1] = "Holm, a;b|c\td"
    assert check(monkeypatch, [HEADER, *rows], delimiter=delimiter, quoting=quoting)


def test_missing_numbers_throughout(monkeypatch):
    rows = deliveries()
    for row in rows[5::9]:
        row[1], row[2], row[3] = "NA", 0, "-"
    total = total_of(rows)
    for row in rows[5::9]:
        row[2] = "NA"
    assert check(monkeypatch, [HEADER, *rows, total])


def test_a_header_that_is_repeated_among_text(monkeypatch):
    rows = [[f"Van {n}", "Holm"] for n in range(1000)]
    assert check(monkeypatch, [["van", "town"], *rows[:MIDDLE], ["van", "town"], *rows[MIDDLE:]])


def test_an_odd_cell_that_changes_how_the_others_are_read(monkeypatch):
    rows = [[n, f"1.{n:03}"] for n in range(1000)]
    rows[MIDDLE][1] = "7,75"
    assert not check(monkeypatch, [["id", "kg"], *rows])


def test_the_agent_gets_every_row_in_the_frame_and_from_read_file():
    lines = "".join(f"{n},Town {n % 7}\n" for n in range(40_000))
    Path("a.csv").write_text(f"id,town\n{lines}", encoding="utf-8")
    agent = GaiaAgent(model=Scripted(final("df.id.sum() + read_file('a.csv').count('Town')")))
    assert agent("How many?", file="a.csv") == str(sum(range(40_001)))
    assert "table with 40000 rows" in agent.model.calls[0][1]
