import re
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
import xlsxwriter
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import CellIsRule, ColorScaleRule
from openpyxl.styles import Color, Font, PatternFill

from agent import GaiaAgent
from tests.helpers import Scripted, final
from tests.makers import formats, libreoffice, picture, rezipped
from tools import read_file
from tools.base.document import Source
from tools.files.office.number_formats import interpret
from tools.files.parse import parse
from tools.files.preview import preview
from tools.files.sheets.formatting import describe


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


@pytest.fixture(
    scope="module",
    params=["xls", *(pytest.param(name, marks=pytest.mark.slow) for name in ("xlsx", "ods"))],
)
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
    assert not re.search("Whole|Cells|Conditional|Page", text)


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


@pytest.fixture(scope="module")
def loans(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loans")
    picture("Logo", size=(200, 90)).save(folder / "logo.png")
    with xlsxwriter.Workbook(folder / "loans.xlsx") as book:
        sheet = book.add_worksheet("Loans")
        sheet.write_row(0, 0, ["Rate", "Amount", "Took", "Old"])
        for row, values in enumerate([(0.045, 1200, 10.5, 1), (0.5, -800, 0.25, 2)], 1):
            layouts = ["0.0%", "[$€-409]#,##0.00", "[h]:mm:ss", "General"]
            for column, (value, layout) in enumerate(zip(values, layouts, strict=True)):
                sheet.write(row, column, value, book.add_format({"num_format": layout}))
        sheet.set_row(2, options={"hidden": True})
        sheet.set_column(3, 3, options={"hidden": True})
        sheet.write_comment("B2", "Paid early")
        chart = book.add_chart({"type": "column"})
        chart.add_series({"values": "=Loans!$B$2:$B$3"})
        chart.set_title({"name": "Lent"})
        sheet.insert_chart("G5", chart)
        sheet.write_rich_string("A5", "10", book.add_format({"font_script": 1}), "3", " euros")
        sheet.insert_textbox("G22", "Ask the bank")
        sheet.insert_image("G30", folder / "logo.png")
        book.add_worksheet("Draft").hide()
    return folder / "loans.xlsx"


@pytest.mark.parametrize("extension", formats("xlsx", "xls", "ods"))
def test_what_the_author_saw(loans, extension):
    text = read_file(libreoffice(loans, extension) if extension else loans)
    assert "|  | A | B | C | D (hidden) |" in text
    assert "| 2 | 0.045 (4.5%) | 1200 (€1,200.00) | 252:00:00 | 1 |" in text
    assert re.search(r"\| 3 \(hidden\) \| 0.5 \(50.0%\) \| -800 \(-€800.00\) \| 0?6:00:00", text)
    assert "Comment on B2: Paid early" in text
    assert re.findall("Text box: .*", text) == ["Text box: Ask the bank"]
    assert "| 10^3 euros |" in text
    assert "Picture" in text
    assert "Sheet 'Draft' (hidden)" in text
    assert ("Chart (not read" if extension == "xls" else "Chart (bar): Lent") in text


@pytest.fixture(scope="module")
def orders(tmp_path_factory):
    book = openpyxl.Workbook()
    sheet = book.active
    note = CellRichText("was ", TextBlock(InlineFont(strike=True), "90"), " 85")
    for row in ["Fruit", "Crates", "Note"], ["Pears", 14, note], ["Plums", 90], ["Figs", 5]:
        sheet.append(row)
    for cells, font in ((sheet[1], {"bold": True}), (sheet[3], {"strike": True})):
        for cell in cells:
            cell.font = Font("Calibri", 11, **font)
    sheet["B4"].font = Font("Arial", 14, color="FF0000", italic=True, underline="single")
    for row in (7, 8):
        sheet.row_dimensions[row].fill = PatternFill("solid", fgColor="FFFF00")
    sheet.column_dimensions["E"].fill = PatternFill("solid", fgColor="0000FF")
    green = PatternFill("solid", bgColor="00B050")
    sheet.conditional_formatting.add("B2:B4", CellIsRule("greaterThan", ["10"], fill=green))
    scale = ColorScaleRule("min", start_color="FF0000", end_type="max", end_color="00FF00")
    sheet.conditional_formatting.add("C2:C4", scale)
    sheet.oddHeader.left.text, sheet.oddHeader.center.text = "Shed", "R&&D draft"
    sheet.oddHeader.center.font, sheet.oddFooter.right.text = "Arial,Bold", "Page &P of &N"
    path = tmp_path_factory.mktemp("orders") / "orders.xlsx"
    book.save(path)
    return path


@pytest.mark.parametrize("extension", formats("xlsx", "xls", "ods"))
def test_fonts_rules_and_fills_of_whole_rows(orders, extension):
    text = read_file(libreoffice(orders, extension) if extension else orders)
    assert "| 2 | Pears | 14 | was ~~90~~ 85 |\n| 3 | ~~Plums~~ | ~~90~~ |  |" in text
    fonts = ["italic", "underlined", "with text in #FF0000 red", "in the font Arial", "in size 14"]
    assert set(text.splitlines()) >= {
        "Cells bold: A1:C1",
        *(f"Cells {font}: B4" for font in fonts),
        "Whole rows filled #FFFF00 yellow: 7:8",
        "Whole columns filled #0000FF blue: E",
        "Page header: Shed R&D draft",
    }
    assert "Page footer" not in text
    rules = dict(re.findall(r"Conditional format on (\S+), .*?: (.*)", text))
    if extension == "xls":
        assert rules == dict.fromkeys(["B2:B4", "C2:C4"], "(not read from an xls file)")
    else:
        assert rules["B2:B4"].endswith("10: filled #00B050 green")
        assert rules["C2:C4"].endswith("scale: #FF0000 red to #00FF00 green")


def test_the_preview_points_out_formatting_that_the_frame_lacks(orders):
    shown = preview(orders.name, lambda: parse(Source(orders, orders.parent)), "", 2000).text
    assert "values that are struck out, in the sheet's row 3" in shown
    assert "cells with text in #FF0000 red in row 4" in shown
    assert "fills of whole rows or columns, Conditional format, Page header" in shown
    assert "bold" not in shown


def test_a_chart_whose_axis_has_the_date_format():
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet = book.add_worksheet("S")
        sheet.write_row(0, 0, [45717, 14])
        chart = book.add_chart({"type": "line"})
        chart.add_series({"categories": "=S!$A$1:$A$1", "values": "=S!$B$1:$B$1"})
        chart.set_x_axis({"date_axis": True, "num_format": "d mmm yyyy"})
        sheet.insert_chart("D1", chart)
    assert "| 2025-03-01 | 14 |" in read_file("a.xlsx")


def test_strict_files_and_others_that_excel_opens(loans):
    def strict(xml):
        usual = b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"
        return xml.replace(usual, b"http://purl.oclc.org/ooxml/spreadsheetml/main")

    parts = ["workbook", "styles", "sharedStrings", "worksheets/sheet1"]
    changes = {f"xl/{part}.xml": strict for part in parts}
    changes["xl/_rels/workbook.xml.rels"] = lambda xml: xml.replace(b'"shared', b'"/xl/Shared')
    changes["xl/worksheets/sheet1.xml"] = lambda xml: strict(xml).replace(b'"A1"', b'"A1" s=""')
    expected = read_file(loans).replace("loans", "changed")
    assert read_file(rezipped(loans, changes)) == expected


@pytest.mark.parametrize(
    ("part", "said"),
    [
        ("charts/chart1", "A chart or picture"),
        ("worksheets/sheet2", "The rest of this sheet"),
        ("styles", "The list of date formats and colours"),
    ],
)
def test_a_broken_part_costs_only_that_part(loans, part, said):
    text = read_file(rezipped(loans, {f"xl/{part}.xml": lambda xml: xml[:150]}))
    assert "| 1 | Rate | Amount |" in text
    assert f"({said} could not be read: it is damaged" in text


def test_escapes_and_raised_digits_in_a_cell():
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "one\r\ntwo")
        sheet.write_rich_string("B1", "10", book.add_format({"font_script": 1}), "3")
    assert read_file("a.xlsx").endswith("| 1 | one two | 10^3 |")


@pytest.mark.parametrize(
    ("number", "layout", "value", "shown"),
    [
        (1234.5, "#,##0.00", 1234.5, ""),
        (-5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', -5, "($5.00)"),
        (9, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_)', 9, "$9.00"),
        (1200, "#,##0.00\\ [$€-407]", 1200, "1,200.00 €"),
        (2_500_000, '0.0,,"M"', 2_500_000, "2.5M"),
        (7, '0 "days"', 7, "7 days"),
        (0.125, "0%", 0.125, "13%"),
        (1e9, "0.00E+00", 1e9, ""),
        (501234, "000\\-0000", "050-1234", ""),
        (45352, "d-mmm-yy", datetime(2024, 3, 1), ""),
        (45352.5, "[$-409]h:mm AM/PM", datetime(2024, 3, 1, 12), ""),
        (0.5, "h:mm", time(12), ""),
        (1.5, "[h]:mm", timedelta(hours=36), ""),
        (1e20, "yyyy", 1e20, ""),
    ],
)
def test_number_formats(number, layout, value, shown):
    assert interpret(number, layout) == (value, shown)


def test_a_date_past_the_year_9999_stays_a_number_when_dates_count_from_1904():
    assert interpret(2_957_003, "yyyy-mm-dd", from_1904=True)[0].year == 9999
    assert interpret(2_957_004, "yyyy-mm-dd", from_1904=True) == (2_957_004, "")
