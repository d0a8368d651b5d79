"""What is easily lost from Word and PowerPoint files, in each format that they are saved in."""

import io
import re
import struct
import zipfile
from datetime import date
from pathlib import Path

import docx
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.chart.data import BubbleChartData, CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.makers import formats, libreoffice, rezipped
from tools import read_file
from tools.files.documents import doc, ppt
from tools.files.documents.marks import END, LOWERED, RAISED, without_marks

NAMES = nsdecls("w", "m", "a", "r", "wp", "c", "dgm") + ' xmlns:v="urn:schemas-microsoft-com:vml"'
CHECKBOX = (
    '<w:r {names}><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox>{state}</w:checkBox>'
    "</w:ffData></w:fldChar></w:r>",
    "<w:r {names}><w:instrText> FORMCHECKBOX </w:instrText></w:r>",
    '<w:r {names}><w:fldChar w:fldCharType="end"/></w:r>',
)
TEXT_BOX = (
    '<w:r {names}><w:pict><v:shape style="width:99pt;height:50pt" type="#_x0000_t202"><v:textbox>'
    "<w:txbxContent><w:p><w:r><w:t>In a box</w:t></w:r></w:p></w:txbxContent>"
    "</v:textbox></v:shape></w:pict></w:r>"
)
FRACTION = (
    "<m:oMath {names}><m:f><m:num><m:r><m:t>3</m:t></m:r></m:num>"
    "<m:den><m:r><m:t>8</m:t></m:r></m:den></m:f></m:oMath>"
)
SIGNS = (
    '<w:r {names}><w:t>5</w:t><w:noBreakHyphen/><w:t>7</w:t><w:sym w:font="Symbol" w:char="F06D"/>'
    "<w:t>g</w:t></w:r>"
)
GRAPHIC = (
    '<w:r {names}><w:drawing><wp:inline><wp:docPr id="9" name="x"/><a:graphic>'
    '<a:graphicData uri="x">{content}</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>'
)
DELETION = (
    '<w:del {names} w:id="1" w:author="Office" w:date="2024-01-01T00:00:00Z">'
    "<w:r><w:delText>{old}</w:delText></w:r></w:del>"
)
SMART_ART = f"""<dgm:dataModel {NAMES}><dgm:ptLst><dgm:pt modelId="0"/>
<dgm:pt modelId="2"><dgm:t><a:p><a:r><a:t>Mate</a:t></a:r></a:p></dgm:t></dgm:pt>
<dgm:pt modelId="1"><dgm:t><a:p><a:r><a:t>Captain</a:t></a:r></a:p></dgm:t></dgm:pt></dgm:ptLst>
<dgm:cxnLst><dgm:cxn srcId="0" destId="1"/><dgm:cxn srcId="1" destId="2"/></dgm:cxnLst>
</dgm:dataModel>"""


def add(document, label, *pieces, **values):
    paragraph = document.add_paragraph(label)
    for piece in pieces:
        paragraph._p.append(parse_xml(piece.format(names=NAMES, **values)))


@pytest.fixture(scope="module")
def letter(tmp_path_factory):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Harbour office"
    document.sections[0].footer.paragraphs[0].text = "Form 12"
    line = document.add_paragraph("It holds 10")
    line.add_run("3").font.superscript = True
    commented = line.add_run(" litres, for ")
    line.add_run("700").font.strike = True
    line.add_run("650. Deposit: ")
    line.add_run("40").font.double_strike = True
    line.add_run("35. Berths: ")
    line.add_run("3").font.strike = True
    line.add_run(" 101")
    line.add_run("2").font.subscript = True
    document.add_comment(commented, text="Measured twice", author="")
    for text in ("Unlock", "Check", None, "Start"):
        document.add_paragraph(text or "Wear gloves.", text and "List Number")
    table = document.add_table(3, 3)
    cells = ["Farm", "Fruit", "Bonus", "Hill", "Pears", "100", "", "Plums", ""]
    for cell, text in zip(table._cells, cells, strict=True):
        cell.text = text
    for column in (0, 2):
        table.cell(1, column).merge(table.cell(2, column))
    add(document, "See: ", TEXT_BOX)
    add(document, "Fee: ", DELETION, old="800")
    add(document, "Range: ", '<w:r {names}><w:sym w:font="Symbol" w:char="F0B3"/></w:r>')
    line = document.add_paragraph("Dose: 5 ")
    for text, font in (("m", "Symbol"), ("g, ", None), ("\uf0fc\uf021", "Wingdings"), (" é", None)):
        line.add_run(text).font.name = font
    path = tmp_path_factory.mktemp("word") / "letter.docx"
    document.save(path)
    return path


@pytest.mark.parametrize("extension", formats("docx", "doc", "odt", "rtf"))
def test_a_letter_in_each_format(letter, extension):
    text = read_file(libreoffice(letter, extension) if extension else letter)
    assert "10^3" in text
    assert "~~700~~650. Deposit: ~~40~~35. Berths: ~~3~~ 101_2" in text
    assert "2. Check\n\nWear gloves.\n\n3. Start" in text
    assert "| Hill | Pears | 100 |\n| Hill | Plums | (merged with the cell above) |" in text
    assert "Fee: ~~800~~" in text
    assert "Range: ≥\n\nDose: 5 μg, ✓(symbol) é" in text
    for once in ("Harbour office", "Form 12", "Measured twice"):
        assert text.count(once) == 1
    assert (
        text.count("In a box") == 1 or extension == "rtf"
    )  # LibreOffice writes no such box there.


@pytest.mark.slow
def test_an_e_book(letter):
    book = libreoffice(letter, "epub")
    text = read_file(book)
    assert "It holds 10^3 litres" in text
    assert "| Hill | Plums |" in text
    item = b'<item id="two" href="two.xhtml" media-type="application/xhtml+xml"/></manifest>'
    changes = {"OEBPS/content.opf": lambda xml: xml.replace(b"</manifest>", item)}
    assert (
        read_file(rezipped(book, changes))
        == f"{text}\n\n(OEBPS/two.xhtml is missing from the file.)"
    )


@pytest.mark.slow
def test_signs_boxes_and_equations():
    document = docx.Document()
    add(document, "Paid: ", *CHECKBOX, state='<w:default w:val="0"/><w:checked/>')
    add(document, "Sent: ", *CHECKBOX, state='<w:default w:val="1"/><w:checked w:val="0"/>')
    add(document, "Fee: ", FRACTION)
    add(document, "Dose: ", SIGNS)
    document.styles.add_style("Power", WD_STYLE_TYPE.CHARACTER).font.superscript = True
    document.add_paragraph("Size: 2").add_run("10", "Power")
    document.save("a.docx")
    expected = ["Paid: ☒", "Sent: ☐", r"Fee: $\frac{3}{8}$", "Dose: 5-7μg", "Size: 2^10"]
    assert read_file("a.docx").split("\n\n") == expected
    for extension in ("odt", "doc"):
        assert "Paid: ☒\n\nSent: ☐" in read_file(libreoffice(Path("a.docx").absolute(), extension))


@pytest.mark.parametrize(
    ("form", "sign"),
    [
        (r"\ffres1\ffdefres0", "☒"),
        (r"\ffres0\ffdefres1", "☐"),
        (r"\ffres25\ffdefres1", "☒"),
        ("", "(a checkbox whose state is not stored)"),
    ],
)
def test_a_checkbox_in_rtf(form, sign):
    field = r"{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1FORM}}}{\fldrslt}}"
    Path("a.rtf").write_text(r"{\rtf1 Paid: " + field.replace("1FORM", "1" + form) + "}", "ascii")
    assert read_file("a.rtf") == f"Paid: {sign}"


def test_tracked_deletions_in_a_table_and_a_header():
    document = docx.Document()
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, "abcd", strict=True):
        cell.text = text
    table.rows[1]._tr.get_or_add_trPr().append(parse_xml(f"<w:del {NAMES}/>"))
    add(document.sections[0].header, "Version ", DELETION, old="2")
    document.save("a.docx")
    assert read_file("a.docx").endswith("| ~~c~~ | ~~d~~ |\n\nPage header: Version ~~2~~")


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"5 {\f3 m}g {\f3\'b3} 2, {\f4 m}", "5 μg ≥ 2, m"),
        (r"\f3 pb\plain cd", "πβcd"),
        (r'5 {\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 10}{\fldrslt\f3\fs20}}g', "5 μg"),
    ],
)
def test_signs_in_rtf_as_word_writes_them(body, text):
    fonts = r"{\f3\fbidi \ftech\fcharset2{\*\panose 0505}Symbol;}{\f4\fswiss Segoe UI Symbol;}"
    Path("a.rtf").write_text(r"{\rtf1{\fonttbl" + fonts + "}" + body + "}", "ascii")
    assert read_file("a.rtf") == text


def test_signs_in_a_doc_with_one_byte_for_each_character():
    """LibreOffice writes neither such text nor a sign from the Insert menu. Word does."""
    text, start = "À 5 mg ( 2".encode("cp1252"), 1024
    piece = struct.pack("<BI2I2xI2x", 2, 16, 0, len(text), 2 * start + 2**30)
    fonts = b"\1\0\0\0" + bytes([53]) + bytes(39) + "Symbol\0".encode("utf-16-le")
    page = bytearray(512)
    struct.pack_into("<4I3B", page, 0, *(start + at for at in (4, 5, 7, 8)), 50, 0, 60)
    page[100:105], page[120:127], page[-1] = b"\4\x4f\x4a\0\0", b"\6\x09\x6a\0\0\xb3\xf0", 3
    main, table = bytearray(512) + page + text, b""
    for place, part in ((0x1A2, piece), (0x112, fonts), (0xFA, struct.pack("<3I", 0, 0, 1))):
        struct.pack_into("<II", main, place, len(table), len(part))
        table += part
    edited, signs = doc._with_symbols(bytes(main), table)
    assert edited[start:].decode("cp1252").translate(str.maketrans(signs)) == "À 5 μg ≥ 2"


def test_smart_art_and_a_chart_that_is_missing():
    document = docx.Document()
    add(document, "Crew", GRAPHIC, content='<dgm:relIds r:dm="art"/>')
    add(document, "Sales", GRAPHIC, content='<c:chart r:id="gone"/>')
    document.save("a.docx")
    link = b'<Relationship Id="art" Type="x/diagramData" Target="art.xml"/></Rel'
    changes = {"word/_rels/document.xml.rels": lambda xml: xml.replace(b"</Rel", link)}
    text = read_file(rezipped("a.docx", changes | {"word/art.xml": lambda _: SMART_ART}))
    assert "Crew\n\nSmartArt:\n- Captain\n  - Mate" in text
    assert "Sales\n\n(A chart could not be read" in text


@pytest.mark.parametrize(
    ("part", "name"),
    [("word/header1.xml", "A page header"), ("word/_rels/document.xml.rels", "notes and headers")],
)
def test_a_broken_part_costs_only_that_part(letter, part, name):
    text = read_file(rezipped(letter, {part: lambda xml: xml[:200]}))
    assert "10^3" in text
    assert f"{name} could not be read: it is damaged" in text


def test_a_document_with_nothing_in_it_says_so():
    docx.Document().save("a.docx")
    assert read_file("a.docx") == "(No text was found in a.docx.)"


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Stores"
    line = slide.placeholders[1].text_frame.paragraphs[0]
    for text, name, value in (("10", "b", "0"), ("3", "baseline", "30000"), (" or ", "b", "0")):
        run = line.add_run()
        run.text = text
        run.font._element.set(name, value)
    run = line.add_run()
    run.text = "700"
    run.font._element.set("strike", "sngStrike")
    slide.notes_slide.notes_text_frame.text = "Mention the tar."
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    table = shapes.add_table(3, 2, 0, 3_000_000, 4_000_000, 900_000).table
    for cell, text in zip(table.iter_cells(), ["Van", "Load", "Red", "20", "", "9"], strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    shapes.add_textbox(0, 0, 4_000_000, 400_000).text = "Drawn last, at the top"
    deck.slides.add_slide(deck.slide_layouts[6])._element.set("show", "0")
    path = tmp_path_factory.mktemp("slides") / "talk.pptx"
    deck.save(path)
    return path


@pytest.mark.parametrize("extension", formats("ppt", "odp"))
def test_a_talk_in_each_format(talk, extension):
    path = libreoffice(talk, extension) if extension else talk
    assert read_file(path).split("\n\n") == [
        "## Slide 1: Stores",
        "- 10^3 or 700" if extension == "ppt" else "- 10^3 or ~~700~~",  # A ppt cannot strike.
        "Notes: Mention the tar.",
        "## Slide 2",
        "Drawn last, at the top",
        "| Van | Load |\n|---|---|\n| Red | 20 |\n| Red | 9 |",
        "## Slide 3 (hidden)",
    ]
    assert re.findall("Slide .", read_file(path, pages=2)) == ["Slide 2"]


@pytest.mark.slow
def test_lists_in_a_ppt(tmp_path):
    deck = pptx.Presentation()
    for _ in range(2):
        frame = deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text_frame
        frame.text = "Pears\nRipe"
        frame.paragraphs[1].level = 1
    numbering = parse_xml(f'<a:buAutoNum {NAMES} type="arabicPeriod"/>')
    frame.paragraphs[0]._p.get_or_add_pPr().append(numbering)
    deck.save("a.pptx")
    first, second = read_file(libreoffice(tmp_path / "a.pptx", "ppt")).split("\n\n## Slide 2")
    assert first == "## Slide 1\n\n- Pears\n  - Ripe"
    assert "numbers are not read" in second


@pytest.mark.parametrize(("strike", "is_struck"), [("sngStrike", True), ("noStrike", False)])
def test_a_ppt_shape_that_carries_its_newer_form(strike, is_struck):
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("drs/shapexml.xml", f'<a:rPr strike="{strike}"/>')
    options = struct.pack("<HI", 0xC3A9, len(copy.getvalue())) + copy.getvalue()
    assert ppt._has_struck_text(ppt._Record(0xF122, 1, memoryview(options), False)) == is_struck


def test_a_broken_slide_costs_only_that_slide(talk):
    text = read_file(rezipped(talk, {"ppt/slides/slide1.xml": lambda xml: xml[:200]}))
    assert text.startswith("## Slide 1\n\n(This slide could not be read")
    assert "| Van | Load |" in text


@pytest.mark.slow
def test_each_kind_of_chart():
    days, levels, xy, bubbles = (
        CategoryChartData(),
        CategoryChartData(),
        XyChartData(),
        BubbleChartData(),
    )
    days.categories = [date(2024, 3, 1), date(2024, 4, 1)]
    days.add_series("Share", [0.25, None], "0%")
    year = levels.add_category("2024")
    year.add_sub_category("May")
    year.add_sub_category("June")
    levels.add_series("Trips", [4, 9])
    xy.add_series("Yield").add_data_point(120, 14)
    bubbles.add_series("Towns").add_data_point(1, 2, 30)
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    kinds = {"LINE": days, "BAR_STACKED": levels, "XY_SCATTER": xy, "BUBBLE": bubbles}
    for kind, data in kinds.items():
        chart = shapes.add_chart(XL_CHART_TYPE[kind], 0, 0, 900_000, 900_000, data).chart
        chart.chart_title.text_frame.text = f"About {kind}"
        chart.value_axis.axis_title.text_frame.text = "In thousands"
    deck.save("a.pptx")
    text = read_file("a.pptx")
    assert "Chart (line): About LINE\nAxes: In thousands" in text
    assert "| 2024-03-01 | 0.25 (25%) |\n| 2024-04-01 |  |" in text
    assert "| 2024 May | 4 |\n| 2024 June | 9 |" in text
    assert "| x | Yield |\n|---|---|\n| 120 | 14 |" in text
    assert "| 1 | 2 | 30 |" in text
    saved = read_file(libreoffice(Path("a.pptx").absolute(), "odp"))
    assert "About XY_SCATTER" in saved
    assert "2024-03-01" in saved


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("10<-><6> m", "10^-6 m"),
        ("2<3>4", "2^(3)4"),
        ("x<n + 1>", "x^(n + 1)"),
        ("the 21<st> day", "the 21st day"),
        ("H[2>O and 101[2>", "H2O and 101_2"),
    ],
)
def test_how_raised_and_lowered_text_is_written(marked, text):
    assert without_marks(marked.translate(str.maketrans("<[>", RAISED + LOWERED + END))) == text
