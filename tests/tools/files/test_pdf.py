"""What a PDF's plain text gets wrong."""

from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from tools import read_file


@pytest.fixture
def canvas():
    return Canvas("a.pdf")


def text_of(canvas):
    canvas.save()
    return read_file("a.pdf").removeprefix("## Page 1\n")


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
