"""What a PDF's plain text gets wrong about its words."""

from pathlib import Path

import pytest
from pypdf import PdfWriter
from pypdf.annotations import Highlight
from pypdf.generic import ArrayObject, FloatObject, NameObject

from tests.tools.pdf.pages import draw_lines, text_of
from tools import read_file


def test_form_fields_stand_beside_their_labels(canvas):
    for y, label in ((700, "Crates:"), (660, "Paid:"), (620, "Sent:"), (580, "Fruit:")):
        canvas.drawString(50, y, label)
    form, size = canvas.acroForm, {"x": 150, "height": 20}
    form.textfield(name="crates", value="48", y=695, **size)
    form.checkbox(name="paid", checked=True, x=150, y=655)
    form.checkbox(name="sent", checked=False, x=150, y=615)
    form.choice(name="fruit", value="2", options=[("Figs", "1"), ("Pears", "2")], y=575, **size)
    canvas.textAnnotation("Ask the shed", Rect=(400, 700, 420, 720))
    text = " ".join(text_of(canvas).replace("|", "").replace("-", "").split())
    assert text == "Crates: 48 Paid: ☒ Sent: ☐ Fruit: Pears Comment: Ask the shed"


@pytest.mark.parametrize(
    ("before", "shifted", "rise", "after", "expected"),
    [
        ("holds 10", "3", 4, " litres", "holds 10^3 litres"),
        ("holds 10", "-12", 6, ", or so", "holds 10^-12, or so"),
        ("cost 250.", "1", 4, " Then", "cost 250.^1 Then"),
        ("is 5 m", "2", 4, " wide", "is 5 m^2 wide"),
        ("the 21", "st", 4, " day", "the 21st day"),
        ("pure H", "2", -3, "O here", "pure H2O here"),
        ("", "1", 4, "2020 figures", "1 2020 figures"),
    ],
)
def test_raised_digits_are_kept_apart(canvas, before, shifted, rise, after, expected):
    line = canvas.beginText(50, 700)
    for piece, size, height in ((before, 12, 0), (shifted, 8, rise), (after, 12, 0)):
        line.setFont("Helvetica", size)
        line.setRise(height)
        line.textOut(piece)
    canvas.drawText(line)
    assert text_of(canvas) == expected


def test_text_that_is_printed_twice_is_read_once(canvas):
    for shift in (0, 0.4):
        for n in range(6):
            canvas.drawString(50 + shift, 700 - 14 * n, f"Line {n} had had 11 11 crates")
    assert text_of(canvas).splitlines() == [f"Line {n} had had 11 11 crates" for n in range(6)]


@pytest.mark.parametrize("header", ["left", "right"])
@pytest.mark.parametrize("gap", [4.5, 6, 30])
def test_a_right_aligned_column_is_kept_from_the_next(canvas, header, gap):
    rows = [("Kiln", "Score", "Open"), ("Ashby", "7", "Yes"), ("Brill", "140", "No")]
    for n, (name, score, is_open) in enumerate([*rows, ("Corve", "12", "Yes")]):
        y = 700 - 16 * n
        canvas.drawString(50, y, name)
        canvas.drawRightString(210 if n == 0 and header == "left" else 250, y, score)
        canvas.drawString(250 + gap, y, is_open)
    text = text_of(canvas)
    assert all(f"| {' | '.join(row)} |" in text for row in rows)


def test_a_figure_keeps_its_unit(canvas):
    for n, row in enumerate([("Fruit", "Day"), ("Pears", "12 May"), ("Figs", "14 June")]):
        canvas.drawString(50, 700 - 16 * n, row[0])
        canvas.drawString(200, 700 - 16 * n, row[1])
    assert "| Pears | 12 May |\n| Figs | 14 June |" in text_of(canvas)


def test_figures_that_only_spacing_parts(canvas):
    canvas.drawString(50, 700, "14", charSpace=40)
    canvas.drawString(50, 600, "2024", charSpace=1)
    assert text_of(canvas).split() == ["1", "4", "2024"]


def test_a_mirrored_page(canvas):
    canvas.transform(-1, 0, 0, 1, 500, 0)
    canvas.drawString(50, 700, "First line")
    canvas.drawString(50, 686, "Second line")
    assert text_of(canvas) == "First line\nSecond line"


def test_text_before_the_first_line(canvas):
    canvas.drawString(50, 700, "Inside")
    Path("b.pdf").write_bytes(b"Printed by a server\n" + canvas.getpdfdata())
    assert read_file("b.pdf") == "## Page 1\nInside"


def write_raw(content, differences=""):
    """A page in a Helvetica whose `differences` are glyphs that stand for no known character."""
    font = f"/Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[{differences}]>>"
    Path("raw.pdf").write_text(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
        f"/Resources<</Font<</F<<{font}/FirstChar 0/LastChar 31/Widths[{'500 ' * 32}]>>"
        "/H<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>>>endobj\n"
        f"4 0 obj<</Length {len(content)}>>stream\n{content}\nendstream endobj\n"
        "trailer<</Root 1 0 R>>\n%%EOF",
        encoding="ascii",
    )
    return read_file("raw.pdf").removeprefix("## Page 1\n")


@pytest.mark.parametrize(
    ("before", "code", "after", "expected"),
    [
        ("Coe", 0x1E, "cients vary", "Coefficients vary"),
        ("a di", 0x1B, "erent one", "a different one"),
        ("the ", 0x0C, "rst one", "the first one"),
        ("gross pro", 0x05, "t rose", "gross profit rose"),
        ("cash ", 0x06, "ows fell", "cash flows fell"),
        ("from 5", 0x04, "7 metres", "from 5\ufffd7 metres"),
    ],
)
def test_a_glyph_without_a_character_is_spelled_out_or_marked(before, code, after, expected):
    content = (
        f"BT 50 700 Td /H 12 Tf ({before}) Tj /F 12 Tf <{code:02x}> Tj /H 12 Tf ({after}) Tj ET"
    )
    assert write_raw(content, f"{code}/g1") == expected


def test_an_accent_that_is_drawn_over_its_letter_joins_it():
    content = r"BT 50 700 Td /H 12 Tf [(Kr) -110 (\250) 443 (oger wrote)] TJ ET"
    assert write_raw(content) == "Kröger wrote"


def test_a_line_through_text_strikes_it_and_one_under_it_does_not(canvas):
    canvas.drawString(50, 700, "The fee is 9085 dollars, not less")
    start = 50 + canvas.stringWidth("The fee is ")
    canvas.line(start, 703.5, start + canvas.stringWidth("90"), 703.5)
    canvas.line(50, 698.5, 50 + canvas.stringWidth("The fee"), 698.5)
    canvas.drawString(50, 600, "On a chart")
    canvas.line(20, 603.5, 500, 603.5)
    assert text_of(canvas) == "The fee is ~~90~~ 85 dollars, not less\n\nOn a chart"


def test_an_annotation_strikes_text(canvas):
    canvas.drawString(50, 700, "Void clause stays")
    right = 50 + canvas.stringWidth("Void clause")
    canvas.save()
    corners = ArrayObject(map(FloatObject, (50, 711, right, 711, 50, 697, right, 697)))
    note = Highlight(rect=(50, 697, right, 711), quad_points=corners)
    note[NameObject("/Subtype")] = NameObject("/StrikeOut")
    writer = PdfWriter(clone_from="a.pdf")
    writer.add_annotation(0, note)
    writer.write("b.pdf")
    assert read_file("b.pdf") == "## Page 1\n~~Void clause~~ stays"


def draw_invisible(canvas, text, how):
    canvas.saveState()
    line = canvas.beginText(52, 701)
    line.setTextRenderMode(3 if how == "mode" else 0)
    canvas.setFillGray(1 if how == "white" else 0, alpha=0 if how == "clear" else 1)
    line.textOut(text)
    canvas.drawText(line)
    canvas.restoreState()


@pytest.mark.parametrize("how", ["mode", "white", "clear"])
def test_invisible_text_over_visible_text_is_left_out(canvas, how):
    draw_invisible(canvas, "An early draft said twelve", how)
    canvas.drawString(50, 700, "The harbour has nine berths")
    assert text_of(canvas) == "The harbour has nine berths"


def test_the_invisible_text_of_a_scan_is_read(canvas):
    draw_invisible(canvas, "The harbour has nine berths", "mode")
    canvas.translate(50, 600)
    canvas.rotate(45)
    canvas.drawString(0, 0, "Scanned by the library of the harbour")
    assert text_of(canvas) == "The harbour has nine berths\n\nScanned by the library of the harbour"


def test_text_that_is_cropped_away_is_left_out(canvas):
    canvas.beginForm("figure", 40, 390, 300, 420)
    canvas.drawString(50, 400, "Label of the figure")
    canvas.drawString(50, 500, "An early draft said twelve")
    canvas.endForm()
    canvas.drawString(50, 700, "The harbour has nine berths")
    canvas.doForm("figure")
    canvas.drawString(-400, 700, "The other half of the spread")
    assert text_of(canvas) == "The harbour has nine berths\n\nLabel of the figure"


@pytest.mark.parametrize("angle", [0, 35])
def test_a_watermark_stays_out_of_the_sentences(canvas, angle):
    lines = [f"line {n} of the survey goes on to the edge" for n in range(6)]
    draw_lines(canvas, lines[:3])
    canvas.saveState()
    canvas.translate(60, 650)
    canvas.rotate(angle)
    canvas.setFont("Helvetica", 50)
    canvas.drawString(0, 0, "DRAFT")
    canvas.restoreState()
    draw_lines(canvas, lines[3:], y=658)
    assert text_of(canvas) == "\n".join([*lines, "", "DRAFT"])
