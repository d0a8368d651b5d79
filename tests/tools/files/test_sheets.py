from datetime import date

import openpyxl
import pytest
from openpyxl.styles import Color, PatternFill

from agent import GaiaAgent
from tests.helpers import Scripted, final
from tests.makers import libreoffice
from tools import read_file
from tools.files.sheets.colours import describe


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Stock"
    sheet.append(["Spring count"])
    sheet.merge_cells("A1:D1")
    sheet.append(["code", "when", "kg", "twice"])
    for row, kg in enumerate([1.5, 20, 300], 3):
        sheet.append([7, date(2024, 2, 26 + row % 3), kg, f"=C{row}*2"])
    sheet["A3"].number_format = "000"
    sheet["F9"] = "=SUM(C3:C5)"
    plots = book.create_sheet("Plots")
    plots["B2"] = "START"
    for cell, colour in {"C2": "FF0000", "C3": "FF0000", "D3": "0000FF", "B2": "FFFF00"}.items():
        plots[cell].fill = PatternFill("solid", fgColor=colour)
    plots["E4"].fill = PatternFill("solid", fgColor=Color(theme=6, tint=0.6))
    book.create_sheet("Secret").append(["a|b"])
    book["Secret"].sheet_state = "hidden"
    path = tmp_path_factory.mktemp("sheets") / "farm.xlsx"
    book.save(path)
    return path


@pytest.fixture(scope="module", params=["xlsx", "xls", "ods"])
def saved(request, original):
    return libreoffice(original, request.param)


def test_everything_survives(saved):
    text = read_file(saved)
    assert "|  | A | B | C | D | F |" in text
    assert "| 3 | 007 | 2024-02-26 | 1.5 | 3 (=C3*2" in text
    assert "| 5 | 7 | 2024-02-28 | 300 | 600 (=C5*2" in text
    assert "321.5 (=SUM(C3:C5))" in text
    assert "Merged cells: A1:D1" in text
    assert "| 2 | START [#FFFF00 yellow] | [#FF0000 red] |  |  |" in text
    assert "| 3 |  | [#FF0000 red] | [#0000FF blue] |  |" in text
    assert "light green] |" in text
    assert "a\\|b" in text


def test_a_theme_colour_and_a_formula_that_was_never_computed(original):
    text = read_file(original)
    assert "[#D7E4BD light green]" in text
    assert "| (=SUM(C3:C5)) |" in text
    assert "Sheet 'Secret' (hidden)" in text


def test_the_name_does_not_matter(saved, tmp_path):
    (tmp_path / "misnamed.csv").write_bytes(saved.read_bytes())
    assert read_file(tmp_path / "misnamed.csv") == read_file(saved)


def test_the_agent_gets_the_table_loaded_and_the_map_shown(saved):
    agent = GaiaAgent(model=Scripted(final("df['kg'].sum()")))
    assert agent("What is the total?", file=saved) == "321.5"
    assert "| code | when | kg | twice |" in agent.model.calls[0][1]
    assert "[#0000FF blue]" in agent.model.calls[0][1]


def test_a_stray_cell_far_away_costs_nothing(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "near", "far"
    book.save("far.xlsx")
    assert read_file("far.xlsx").endswith("| 1 | near |  |\n| 1048576 |  | far |")


@pytest.mark.parametrize(
    ("rgb", "name"),
    [
        ("00B050", "green"),
        ("0099FF", "blue"),
        ("4A86E8", "blue"),
        ("FF9900", "orange"),
        ("FFC000", "orange"),
        ("7030A0", "purple"),
        ("800080", "purple"),
        ("F478A7", "pink"),
        ("8B4513", "brown"),
        ("00FFFF", "cyan"),
        ("D9D9D9", "light gray"),
        ("FFFFFF", "white"),
        ("000000", "black"),
    ],
)
def test_colour_names(rgb, name):
    assert describe(rgb) == f"#{rgb} {name}"
