"""Skipping a long file's ordinary rows must give the frame and the note that judging all gives."""

import csv
import random
from pathlib import Path

import pytest

from agent import GaiaAgent
from tests.helpers import Scripted, final
from tests.tools.files.tables.test_tables import load
from tools import read_file
from tools.files.data import delimited, long_csv
from tools.files.tables import columns

HEADER = ["id", "town", "crates", "price"]
MIDDLE = 500
ODD_CELLS = ["", "n/a", "None", "oops", "007", "$5", "7,75", "1e5", " 5", "2.5", "12" * 9, "-"]
ODD_CELLS += ["Ko\u0308ln", "two\nlines", 'say "hi"', "Total", "a;b", "Holm\u00a0", "Итого", "5"]
ODD_CELLS += [
    "($1,204.50)",
    "-.5",
    "$0.05M",
    "$ -",
    "\uff11\uff199",
    "#DIV/0!",
    "a|b  c",
    "3.10",
    "0",
]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "LONG_CELLS", 100)
    monkeypatch.setattr(long_csv, "FIRST_CELLS", 100)
    monkeypatch.setattr(long_csv, "BLOCK_CHARS", 3000)


def deliveries():
    pick = random.Random(1).choice
    towns, prices = ["Holm", "Old Skerry", "Åby"], ["0.25", "12.5", "3", ""]
    return [[n, pick(towns), pick(range(-5, 90)), pick(prices)] for n in range(1, 1001)]


def total_of(rows, label="Total"):
    return ["", label, sum(row[2] for row in rows), ""]


def check(monkeypatch, rows, **dialect):
    with Path("a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return compare(monkeypatch)


def compare(monkeypatch):
    """Compare the two ways, and return whether any rows were skipped."""
    held, holds = [], delimited._holds
    with monkeypatch.context() as patch:
        patch.setattr(delimited, "_holds", lambda *a: held.append(holds(*a)) or held[-1])
        quick = load("a.csv", limit=1000), read_file("a.csv")
        patch.setattr(delimited, "LONG_CELLS", 10**9)
        assert quick == (load("a.csv", limit=1000), read_file("a.csv"))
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
    assert check(monkeypatch, [["id", "kg"], *rows])


STYLES = {
    "dollars": lambda cents: f"${cents / 100:,.2f}",
    "euros": lambda cents: f"{cents / 100:,.2f} €".translate(str.maketrans(",.", ".,")),
    "accounts": lambda cents: f"({cents:,})" if cents % 3 else f"{cents:,}",
    "percent": lambda cents: f"{cents % 1000 / 10}%",
    "millions": lambda cents: f"${cents % 1000 / 100}M",
    "codes": lambda cents: f"{cents % 1000:03}",
    "dates": lambda cents: f"{cents % 28 + 1}/{cents % 12 + 1}/2024",
    "truths": lambda cents: str(cents % 2 == 0),
    "lines": lambda cents: f'Order {cents},\n"late"',
}


@pytest.mark.parametrize("style", STYLES)
def test_whole_columns_in_one_style(monkeypatch, style):
    pick = random.Random(1).randrange
    rows = [[n, STYLES[style](pick(10 ** pick(2, 9)))] for n in range(1000)]
    rows[MIDDLE][1] = ""
    assert check(monkeypatch, [["id", "paid"], *rows])


def test_a_total_of_prices(monkeypatch):
    rows = [[f"Van {n}", STYLES["euros"](n * 997)] for n in range(1000)]
    total = ["Summe", STYLES["euros"](sum(range(1000)) * 997)]
    assert check(monkeypatch, [["van", "paid"], *rows, total], delimiter=";")
    assert "Without the Summe row" in load("a.csv")[1]


@pytest.mark.parametrize(
    "line",
    [
        "{},Holm,3\n\n",
        '{}, "Holm, North", 3\n',
        '{},"Big" Holm,3\n',
        '{},5" pipe,3\n',
        "{},Holm\n",
        "{},Holm,3,,\n",
        "{}\n",
        '{},"Holm,3\n',
    ],
)
@pytest.mark.parametrize("every", [2, 400])
def test_irregular_lines(monkeypatch, line, every):
    monkeypatch.setattr(delimited, "MAX_RAGGED", 10)
    monkeypatch.setattr(long_csv, "MAX_SUBTOTALS", 10)
    lines = ((line if n % every == 0 else "{},Skerry,7\n").format(n) for n in range(1, 1000))
    Path("a.csv").write_text("".join(["id,town,crates\n", *lines]), encoding="utf-8")
    assert compare(monkeypatch)


def test_a_second_long_table(monkeypatch):
    monkeypatch.setattr(long_csv, "MAX_SUBTOTALS", 10)
    rows = deliveries()
    vans = [[f"Van {n}", "Ada", n, f"${n}"] for n in range(500)]
    assert not check(monkeypatch, [HEADER, *rows, [], ["Van", "Driver", "Load", "Fee"], *vans])


def test_a_label_in_most_rows():
    lines = "".join(f"{n % 90},{'Total' if n % 3 else 'Holm'}\n" for n in range(30_000))
    Path("a.csv").write_text(f"age,town\n{lines}", encoding="utf-8")
    (frame,), text = load("a.csv")
    assert frame["town"].count("Total") == 20_000
    assert "'Total' (row 6) and more." in text


def test_prices_are_parsed_once_for_each_form(monkeypatch):
    lines = "".join(f"{n},${n * 7 / 100:.2f}\n" for n in range(50_000))
    Path("a.csv").write_text(f"id,price\n{lines}", encoding="utf-8")
    parsed, parse = [], columns.parse_number
    monkeypatch.setattr(columns, "parse_number", lambda *a: parsed.append(a) or parse(*a))
    assert load("a.csv")[0][0]["price"] == [n * 7 / 100 for n in range(50_000)]
    assert len(parsed) < 2000


def test_the_agent_gets_every_row_in_the_frame_and_from_read_file():
    lines = "".join(f"{n},Town {n % 7}\n" for n in range(40_000))
    Path("a.csv").write_text(f"id,town\n{lines}", encoding="utf-8")
    agent = GaiaAgent(model=Scripted(final("df.id.sum() + read_file('a.csv').count('Town')")))
    assert agent("How many?", file="a.csv") == str(sum(range(40_001)))
    assert "table with 40000 rows" in agent.model.calls[0][1]


def test_a_wide_table_fits_in_the_memory_of_the_confined_reader():
    row = ",".join(f"{n}.25" for n in range(900))
    names = ",".join(f"c{n}" for n in range(900))
    Path("a.csv").write_text("\n".join([names, *[row] * 1500]), encoding="utf-8")
    agent = GaiaAgent(model=Scripted(final("int(df.c899.sum())")))
    assert agent("How many?", file="a.csv") == str(int(899.25 * 1500))
