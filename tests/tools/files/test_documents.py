"""Word, PowerPoint and PDF."""

import re
from concurrent.futures import ThreadPoolExecutor

import docx
import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from tests.makers import libreoffice, picture
from tools import InputError, read_file
from tools.base import limits

TABLE = [
    ("Ferry", "Route", "Cars"),
    ("Morning Tern", "Holm", "112"),
    ("Iron Heron", "Skerry", "87"),
]
ROWS = "| Ferry | Route | Cars |", "| Morning Tern | Holm | 112 |", "| Iron Heron | Skerry | 87 |"


def fill(table):
    for row, cells in zip(table.rows, TABLE, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("word")
    picture("Gate code 4471").save(folder / "sign.png")
    document = docx.Document()
    document.add_heading("Harbour report", 1)
    document.add_paragraph("The quay_wall was repaired.")
    document.add_paragraph("rope", "List Bullet")
    document.add_paragraph("tar", "List Bullet")
    document.add_paragraph("Cast off", "List Number")
    document.add_paragraph("Steer north", "List Number")
    fill(document.add_table(3, 3))
    document.add_page_break()
    document.add_paragraph("The sign on the second page.")
    document.add_picture(str(folder / "sign.png"), Inches(4))
    document.save(folder / "report.docx")
    return folder / "report.docx"


@pytest.mark.parametrize("resave", [False, True])
@pytest.mark.slow
def test_word(report, resave):
    text = read_file(libreoffice(report, "docx") if resave else report)
    assert "# Harbour report\n\nThe quay_wall was repaired." in text
    assert "- rope\n- tar" in text
    assert "1. Cast off\n2. Steer north" in text
    assert all(row in text for row in ROWS)
    assert re.search(r"(?s)second page.*picture-1\.png.*Gate code 4471", text)


@pytest.mark.slow
def test_slides(tmp_path):
    picture("Gate code 4471").save("sign.png")
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Stores"
    slide.placeholders[1].text = "rope\nhemp"
    slide.placeholders[1].text_frame.paragraphs[1].level = 1
    slide.notes_slide.notes_text_frame.text = "Mention the tar."
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    shapes.add_group_shape([shapes.add_picture("sign.png", 0, Inches(3), Inches(4))])
    fill(shapes.add_table(3, 3, 0, 0, Inches(6), Inches(2)).table)
    data = CategoryChartData()
    data.categories = ["May", "June"]
    data.add_series("Trips", [4, 9])
    shapes.add_chart(XL_CHART_TYPE.LINE, 0, Inches(5), Inches(4), Inches(2), data)
    deck.save("deck.pptx")
    path = libreoffice(tmp_path / "deck.pptx", "pptx")
    text = read_file(path)
    assert text.startswith("## Slide 1: Stores\n\n- rope\n  - hemp\n\nNotes: Mention the tar.")
    assert all(row in text for row in ROWS)
    assert re.search(r"(?s)## Slide 2.*Iron Heron.*Gate code 4471.*\| June \| 9 \|", text)
    assert "Slide 2" not in read_file(path, pages=1)


def test_a_pdf_from_libreoffice(report):
    path = libreoffice(report, "pdf")
    text = read_file(path)
    assert re.match(
        r"(?s)## Page 1\n# Harbour report.*rope.*Steer north.*## Page 2\nThe sign", text
    )
    assert all(row in text for row in ROWS)
    assert read_file(path, pages="2-9").startswith("## Page 2\n")
    with pytest.raises(InputError, match="ends at page 2"):
        read_file(path, pages=3)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(read_file, [path] * 40)) == {text}


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_columns_are_read_down_whatever_the_drawing_order(turn):
    canvas = Canvas("paper.pdf", (800, 800))
    canvas.translate(400, 400)
    canvas.rotate(turn)
    canvas.translate(-400, -400)
    for n in range(8):
        canvas.drawString(250, 697 - 14 * n, f"right line {n} goes on for a while")
        canvas.drawString(50, 700 - 14 * n, f"left line {n} is well-known to all")
    canvas.drawString(120, 740, "A Title Across Both Columns of the Page")
    canvas.rotate(90)
    canvas.drawString(600, -30, "margin note")
    canvas.save()
    lines = [line for line in read_file("paper.pdf").splitlines() if line]
    assert lines[1:] == [
        "A Title Across Both Columns of the Page",
        *(f"left line {n} is well-known to all" for n in range(8)),
        *(f"right line {n} goes on for a while" for n in range(8)),
        "margin note",
    ]


def test_a_table_of_wrapped_text_keeps_its_rows():
    canvas = Canvas("rooms.pdf")
    for n in range(5):
        for x, start in (
            (50, f"Room {n} on the first floor"),
            (300, f"Note {n} says that it is cold"),
        ):
            canvas.drawString(x, 700 - 34 * n, start)
            canvas.drawString(x, 686 - 34 * n, "and so it goes on here")
    canvas.save()
    rest = "and so it goes on here"
    row = f"| Room 3 on the first floor {rest} | Note 3 says that it is cold {rest} |"
    assert row in read_file("rooms.pdf")


def test_a_minus_sign_in_a_font_that_is_not_installed():
    pdfmetrics.registerFont(UnicodeCIDFont("HeiseiMin-W3"))
    canvas = Canvas("loss.pdf")
    canvas.drawString(212, 700, "1,200")
    canvas.setFont("HeiseiMin-W3", 12)
    canvas.drawString(200, 700, "△")
    canvas.save()
    assert re.search("△ ?1,200", read_file("loss.pdf"))


@pytest.mark.slow
def test_scans_are_read_a_few_pages_a_call(monkeypatch):
    monkeypatch.setattr(limits, "PICTURES_PER_CALL", 1)
    picture(*TABLE).save("scan.pdf", save_all=True, append_images=[picture("Last page")])
    text = read_file("scan.pdf")
    assert all(row in text for row in ROWS)
    assert "pages=2" in text
    assert "Last page" in read_file("scan.pdf", pages=2)


def test_a_locked_pdf_is_named_and_one_that_opens_is_read():
    from reportlab.lib.pdfencrypt import StandardEncryption

    for name, password in (("locked.pdf", "secret"), ("open.pdf", "")):
        canvas = Canvas(name, encrypt=StandardEncryption(password, "owner"))
        canvas.drawString(50, 700, "Inside")
        canvas.save()
    assert "Inside" in read_file("open.pdf")
    with pytest.raises(InputError, match="password"):
        read_file("locked.pdf")
