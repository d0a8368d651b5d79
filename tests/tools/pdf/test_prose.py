"""Reading order, hyphens, and a long file's outline."""

import pytest
from pypdf import PdfWriter

from tests.tools.pdf.pages import PORTS, draw_lines, draw_table, markdown, text_of
from tools import read_file
from tools.pdf.geometry.boxes import Box
from tools.pdf.layout import ocr_markdown

LEFT = [f"the left column has its line {n} here" for n in range(8)]
RIGHT = [f"and the right one goes on with line {n}" for n in range(8)]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Nine boats partici-", "pated in it"], "Nine boats participated\nin it"),
        (["A long-term plan, a long-", "term aim"], "A long-term plan, a long-term\naim"),
        (["It hit the Anglo-", "Saxon fleet"], "It hit the Anglo-Saxon\nfleet"),
        (["Cases of COVID-", "19 fell"], "Cases of COVID-19\nfell"),
        (["In the years 1914-", "1918 only"], "In the years 1914-1918\nonly"),
        (["Both pre-", "and post-war"], "Both pre- and\npost-war"),
        (["A state-of-the-", "art dock"], "A state-of-the-art\ndock"),
        (
            ["The network, or net-", "work of net and work"],
            "The network, or network\nof net and work",
        ),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_is_kept_only_if_the_word_has_one(canvas, lines, expected):
    draw_lines(canvas, lines)
    assert text_of(canvas) == expected


def test_a_word_is_joined_across_pages(canvas):
    draw_lines(canvas, ["the page ends with a break-"])
    canvas.drawString(50, 40, "Harbour Review")
    canvas.showPage()
    draw_lines(canvas, ["water, which is long", "and low"])
    assert (
        text_of(canvas)
        == "the page ends with a breakwater,\n\nHarbour Review\n\n## Page 2\nwhich is long\nand low"
    )


def test_attached_files_are_named(canvas):
    canvas.drawString(50, 700, "Calm seas")
    canvas.save()
    writer = PdfWriter(clone_from="a.pdf")
    writer.add_attachment("tides.csv", b"1,2")
    writer.write("b.pdf")
    assert read_file("b.pdf").startswith(
        "(These files are attached to it, and are not read: tides.csv.)"
    )


def test_a_word_is_joined_across_columns(canvas):
    draw_lines(canvas, [*LEFT, "the last line ends with a break-"])
    draw_lines(canvas, ["water that is long", *RIGHT], x=300)
    assert "with a breakwater that is long" in text_of(canvas)


@pytest.mark.parametrize("across", [False, True])
def test_columns_are_read_down(canvas, across):
    left, right = (
        [(x, 700 - 14 * n, line) for n, line in enumerate(lines)]
        for x, lines in ((50, LEFT), (300, RIGHT))
    )
    canvas.drawString(50, 40, "Harbour Review")
    for x, y, line in sorted(left + right, key=lambda place: -place[1]) if across else left + right:
        canvas.drawString(x, y, line)
    assert text_of(canvas) == "\n".join([*LEFT, "", *RIGHT, "", "Harbour Review"])


def test_prose_beside_a_table_stays_whole(canvas):
    draw_lines(canvas, LEFT)
    draw_table(canvas, PORTS, x=300, top=714)
    assert text_of(canvas) == "\n".join([*LEFT, "", markdown(PORTS)])


def test_prose_beside_a_listing_stays_whole(canvas):
    listing = ["depth = 0", "for tide in tides:", "depth += tide.low", "print(depth)"]
    draw_lines(canvas, LEFT)
    canvas.setFont("Courier", 10)
    draw_lines(canvas, listing, x=300)
    assert text_of(canvas) == "\n".join([*LEFT, "", *listing])


def test_numbered_references_and_wide_sentence_spaces_are_no_table(canvas):
    for n in range(4):
        canvas.drawString(50, 700 - 14 * n, f"[{n}]")
        canvas.drawString(80, 700 - 14 * n, "Tides of the northern firths, second edition.")
        canvas.drawString(
            50, 500 - 14 * n, "the pilots left the quay at dawn.    They came back late"
        )
    assert "|" not in text_of(canvas)


def test_code_in_another_font_stays_in_its_line(canvas):
    line = canvas.beginText(50, 700)
    for piece, font, size in (
        ("It is kept as ", "Times-Roman", 11),
        (".Last.value", "Courier", 13),
        (" until then", "Times-Roman", 11),
    ):
        line.setFont(font, size)
        line.textOut(piece)
    canvas.drawText(line)
    assert text_of(canvas) == "It is kept as .Last.value until then"


def test_an_entry_that_was_added_later_stands_beside_its_label(canvas):
    draw_lines(
        canvas,
        ["The master declares the cargo below", "Name of the vessel:", "and signs it in person"],
    )
    canvas.drawString(170, 686, "Petrel")
    assert text_of(canvas).splitlines()[1].split() == ["Name", "of", "the", "vessel:", "Petrel"]


def test_right_to_left_words_are_in_their_order():
    words = ["בנמל", "עוגנות", "42", "Red", "Sea", "סירות"]
    places = [5, 4, 3, 1, 2, 0]
    boxes = [
        Box(word, 33 * at, 0, 33 * at + 30, 12) for word, at in zip(words, places, strict=True)
    ]
    assert ocr_markdown(boxes) == " ".join(words)


def test_dot_leaders_are_short(canvas):
    draw_lines(canvas, [f"Tides{' .' * 40} 12", f"Dues and fees {'.' * 70} 31"])
    assert text_of(canvas) == "Tides ... 12\nDues and fees ... 31"


def test_bookmarks_are_headings_and_comments_in_code_are_not(canvas):
    pages = [
        [
            "1 Tides",
            "They rise.",
            "# a comment",
            "1.1 Spring tides and",
            "their causes",
            "They are high.",
        ],
        ["Still high."],
        ["Dues. They are paid yearly."],
    ]
    marks = [
        [("Tides", 0), ("Spring tides and their causes", 1)],
        [("A plate", 1), ("Section_7", 1), ("Figure 2", 1)],
        [("Dues", 0)],
    ]
    for lines, titles in zip(pages, marks, strict=True):
        draw_lines(canvas, lines)
        for title, level in titles:
            canvas.bookmarkPage(title)
            canvas.addOutlineEntry(title, title, level)
        canvas.showPage()
    assert [line for line in text_of(canvas).splitlines() if line] == [
        *("# 1 Tides", "They rise.", "\\# a comment"),
        *("## 1.1 Spring tides and their causes", "They are high."),
        *("## Page 2", "## A plate", "Still high."),
        *("## Page 3", "# Dues", "Dues. They are paid yearly."),
    ]


def headings(path):
    return [line for line in read_file(path).splitlines() if line.startswith("## ")]


def test_a_page_shows_its_label_where_it_differs(canvas):
    for _ in range(3):
        canvas.drawString(50, 700, "Calm seas")
        canvas.showPage()
    canvas.save()
    writer = PdfWriter(clone_from="a.pdf")
    writer.set_page_label(0, 0, style="/r")
    writer.set_page_label(1, 2, style="/D", start=2)
    writer.write("b.pdf")
    assert headings("b.pdf") == ["## Page 1 (printed i)", "## Page 2", "## Page 3"]


def test_without_labels_the_number_in_the_margin_is_shown(canvas):
    for page in range(3):
        draw_lines(canvas, LEFT)
        canvas.drawString(50, 40, f"Harbour Review 12    {page + 211}")
        canvas.showPage()
    canvas.save()
    assert headings("a.pdf") == [f"## Page {page} (printed {page + 210})" for page in (1, 2, 3)]
