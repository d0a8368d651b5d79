"""The table finder, through `read_file` and `extract_tables`."""

import random

import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from tests.tools.pdf.pages import (
    GRID,
    PORTS,
    THREE_RULES,
    draw_lines,
    draw_table,
    markdown,
    tables_of,
    text_of,
)
from tools import extract_tables, read_file

ZEBRA = ("ROWBACKGROUNDS", (0, 0), (-1, -1), ["lightgrey", None])
STYLES = {"grid": [GRID], "three rules": THREE_RULES, "shaded": [ZEBRA], "plain": []}
in_each_style = pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)


def cells_of(table):
    return [
        [table.label_header, *(column.header for column in table.columns)],
        *([row.label, *(cell.text if cell else "" for cell in row.cells)] for row in table.rows),
    ]


def assert_read_as(canvas, rows):
    assert text_of(canvas) == markdown(rows)
    assert list(map(cells_of, extract_tables("a.pdf"))) == [rows]


@in_each_style
@pytest.mark.parametrize(
    "rows",
    [
        PORTS,
        [
            ["Vessel", "Port", "Rig"],
            ["Tern", "Wick", "ketch"],
            ["Auk", "Oban", "yawl"],
            ["Skua", "Leith", "sloop"],
        ],
        [
            ["Year", "Boats", "Tons"],
            ["1901", "48", "1,204"],
            ["1902", "52", ""],
            ["1903", "7", "980"],
        ],
        [
            ["Group", "n (%)", "OR (95% CI)"],
            ["men", "38 (10.9)", "0.6 (0.5-0.8)"],
            ["women", "103 (29.4)", "1.00"],
            ["all", "141 (40.3)", "<0.001"],
        ],
    ],
    ids=["figures", "text", "years", "statistics"],
)
def test_a_table_is_found_with_or_without_rules(canvas, rows, style):
    draw_table(canvas, rows, *style)
    assert_read_as(canvas, rows)


@pytest.mark.parametrize("seed", range(24))
def test_random_tables_come_back_as_they_were_drawn(canvas, seed):
    draw = random.Random(seed)
    kinds = [
        lambda: str(draw.randrange(1000)),
        lambda: f"{draw.uniform(-9, 99):.2f}",
        lambda: f"{draw.randrange(10**6):,}",
        lambda: draw.choice(["Wick", "Port Ellen", "Kyle of Lochalsh"]),
    ]
    columns = draw.choices(kinds, k=draw.randint(1, 5))
    rows = [["Vessel", *(f"Heading {letter}" for letter, _ in zip("ABCDE", columns, strict=False))]]
    rows += [[f"Boat {n}", *(column() for column in columns)] for n in range(draw.randint(3, 15))]
    aligned = [
        ("ALIGN", (at, 0), (at, -1), draw.choice(["LEFT", "RIGHT", "CENTER"]))
        for at in range(1, len(rows[0]))
    ]
    draw_table(canvas, rows, *draw.choice(list(STYLES.values())), *aligned)
    assert_read_as(canvas, rows)


@pytest.mark.parametrize("style", [[GRID], THREE_RULES], ids=["grid", "three rules"])
@pytest.mark.parametrize("align", ["TOP", "MIDDLE"])
def test_wrapped_cells_are_one_row(canvas, style, align):
    rows = [
        ["Vessel", "Remarks", "Dues"],
        [
            "Tern",
            "Lost her mast in the gale of\nMarch and was towed\nhome by the pilot cutter",
            "731",
        ],
        ["Skua", "Sold abroad", "208"],
        [
            "Northern\nPetrel of\nthe Isles",
            "Laid up for two winters while\nthe owners disputed the new\nboilers",
            "115",
        ],
        ["Auk", "Broken up", "64"],
    ]
    draw_table(canvas, rows, *style, ("VALIGN", (0, 0), (-1, -1), align))
    assert_read_as(canvas, [[cell.replace("\n", " ") for cell in row] for row in rows])


def test_a_cell_that_is_merged_over_rows_is_in_each(canvas):
    regions = ["Region", "North", "North", "West"]
    drawn = [
        [region, *row] for region, row in zip(["Region", "North", "", "West"], PORTS, strict=True)
    ]
    draw_table(
        canvas, drawn, GRID, ("SPAN", (0, 1), (0, 2)), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")
    )
    assert_read_as(canvas, [[region, *row] for region, row in zip(regions, PORTS, strict=True)])


UNDERLINES = [
    ("LINEABOVE", (0, 0), (-1, 0), 0.5, "black"),
    ("LINEBELOW", (1, 0), (-1, 0), 0.5, "black"),
    ("LINEBELOW", (0, 1), (-1, 1), 0.5, "black"),
    ("LINEBELOW", (0, -1), (-1, -1), 0.5, "black"),
]


@pytest.mark.parametrize("style", [[GRID], UNDERLINES, []], ids=["grid", "underlines", "plain"])
def test_a_heading_over_several_columns_is_in_each(canvas, style):
    body = [["Wick", "48", "731", "50", "744"], ["Oban", "36", "410", "31", "398"]]
    header = [["", "Summer", "", "Winter", ""], ["Port", "Boats", "Dues", "Boats", "Dues"]]
    spans = [
        ("SPAN", (1, 0), (2, 0)),
        ("SPAN", (3, 0), (4, 0)),
        ("ALIGN", (1, 0), (-1, -1), "CENTER"),
    ]
    draw_table(canvas, header + body, *style, *spans)
    assert_read_as(
        canvas, [["Port", "Summer Boats", "Summer Dues", "Winter Boats", "Winter Dues"], *body]
    )


def test_a_turned_table_on_a_page_of_prose(canvas):
    draw_lines(canvas, ["the pilots recorded the depth of the channel at each tide"] * 8)
    canvas.rotate(90)
    draw_table(canvas, PORTS, x=100, top=-200)
    assert text_of(canvas).endswith(markdown(PORTS))
    assert list(map(cells_of, extract_tables("a.pdf"))) == [PORTS]


@pytest.mark.parametrize("repeated", [0, 1], ids=["header once", "header repeated"])
@pytest.mark.parametrize("last", ["731", "Ketch"], ids=["figures", "text"])
@pytest.mark.parametrize("style", [[GRID], []], ids=["grid", "plain"])
def test_a_table_that_runs_over_pages_is_one(repeated, last, style):
    rows = [["Vessel", "Port", "Entry"], *([f"Boat {n}", "Wick", last] for n in range(50))]
    SimpleDocTemplate("a.pdf").build([Table(rows, style=style, repeatRows=repeated)])
    (table,) = extract_tables("a.pdf")
    assert (cells_of(table), table.pages) == (rows, [1, 2])
    assert "## Page 2\n| Vessel | Port | Entry |" in read_file("a.pdf")


def test_a_last_row_alone_on_its_page_is_part_of_the_table(canvas):
    draw_table(canvas, PORTS[:-1], GRID, top=100, colWidths=60)
    canvas.showPage()
    draw_table(canvas, PORTS[-1:], GRID, top=800, colWidths=60)
    assert list(map(cells_of, tables_of(canvas))) == [PORTS]


def test_two_tables_are_apart_and_have_their_captions(canvas):
    for top, caption in ((700, "Table 1. Summer"), (600, "Table 2. Winter")):
        canvas.drawString(50, top + 6, caption)
        draw_table(canvas, PORTS, *THREE_RULES, top=top)
    found = [(table.title, cells_of(table)) for table in tables_of(canvas)]
    assert found == [("Table 1. Summer", PORTS), ("Table 2. Winter", PORTS)]


@pytest.mark.parametrize("title", ["Dues", "Consolidated Balance Sheet"])
@pytest.mark.parametrize(
    ("printed", "value"),
    [
        ("48<super>1</super>", 48),
        ("2,140<super>3</super>", 2140),
        ("48¹", 48),
        ("7.5<super>a</super>", 7.5),
        ("<strike>90</strike> 85", 85),
    ],
)
def test_a_mark_is_no_part_of_a_figure(canvas, title, printed, value):
    canvas.drawString(50, 710, title)
    cell = Paragraph(printed, getSampleStyleSheet()["Normal"])
    draw_table(canvas, [*PORTS, ["Ayr", "12", cell]], GRID, colWidths=70)
    (table,) = tables_of(canvas)
    assert table.rows[-1].values == [12, value]


def test_outside_accounts_a_dash_is_not_zero_and_brackets_are_not_negative(canvas):
    draw_table(canvas, [*PORTS, ["Ayr", "-", "(12)"], ["Troon", "none", "-3"]], GRID)
    (table,) = tables_of(canvas)
    assert [row["values"] for row in table.to_dict()["rows"][-3:]] == [
        [36, 410],
        ["-", "(12)"],
        ["none", -3],
    ]
    assert table.to_dict()["label_header"] == "Port"


def test_dots_that_lead_to_figures_part_the_columns(canvas):
    for n, (label, boats, dues) in enumerate(PORTS):
        canvas.drawString(50, 700 - 14 * n, f"{label} {'.' * 25} {boats}" if n else label)
        canvas.drawString(250, 700 - 14 * n, dues)
    canvas.drawString(165, 700, "Boats")
    assert_read_as(canvas, PORTS)


def test_rules_under_the_figures_alone_do_not_cut_off_the_labels(canvas):
    for n, (label, *_) in enumerate(PORTS):
        canvas.drawString(50, 700 - 16 * n, label)
    for n, (_, boats, dues) in enumerate(PORTS):
        canvas.drawString(200, 700 - 16 * n, boats)
        canvas.drawString(280, 700 - 16 * n, dues)
        canvas.line(195, 696 - 16 * n, 330, 696 - 16 * n)
    assert_read_as(canvas, PORTS)


def test_a_negative_amount_in_brackets_is_a_row_of_its_own(canvas):
    rows = [*PORTS, ["Less refunds", "(3)", "(17)"], ["Total", "193", "2,029"]]
    draw_table(
        canvas, rows, *(("LINEABOVE", (0, at), (-1, at), 0.5, "black") for at in (0, 1, 2, 3, 5))
    )
    assert_read_as(canvas, rows)


def test_a_chart_is_no_table(canvas):
    for n in range(6):
        canvas.line(80, 500 + 30 * n, 400, 500 + 30 * n)
        canvas.drawString(55, 497 + 30 * n, str(10 * n))
    for n in range(6):
        canvas.drawString(90 + 55 * n, 482, str(1990 + n))
    canvas.bezier(80, 510, 200, 640, 300, 520, 400, 630)
    assert tables_of(canvas) == []
    assert "This page has pictures" in read_file("a.pdf")


def test_lines_above_a_table_stay_out_of_its_headings(canvas):
    canvas.drawString(50, 760, "Harbour Board")
    canvas.drawString(330, 760, "Form 7")
    canvas.drawString(50, 744, "1. Boats and dues of the northern ports in 1901")
    canvas.drawRightString(370, 728, "(in pounds)")
    for index, row in enumerate(PORTS):
        for x, text in zip((50, 220, 345), row, strict=True):
            canvas.drawString(x, 712 - 16 * index, text)
    above, table = text_of(canvas).rsplit("\n\n", 1)
    assert table == markdown(PORTS)
    assert above.endswith("(in pounds)")


def test_a_short_word_before_a_heading_stays_with_it(canvas):
    for x, year in ((200, 1901), (310, 1902)):
        for y, word, day in ((716, "ab", "1. Mai"), (702, "an", "9. Mai")):
            canvas.drawString(x, y, word)
            canvas.drawString(x + 25, y, f"{day} {year}")
    for index, row in enumerate(PORTS[1:]):
        canvas.drawString(50, 686 - 16 * index, row[0])
        for x, text in zip((290, 400), row[1:], strict=True):
            canvas.drawRightString(x, 686 - 16 * index, text)
    headings = [f"ab 1. Mai {year} an 9. Mai {year}" for year in (1901, 1902)]
    assert text_of(canvas) == markdown([["", *headings], *PORTS[1:]])


def test_a_title_comes_before_its_table_when_the_file_has_the_footer_first(canvas):
    canvas.drawString(295, 30, "6")
    canvas.drawString(50, 720, "Dues")
    draw_table(canvas, PORTS, GRID, colWidths=150)
    assert text_of(canvas) == f"Dues\n\n{markdown(PORTS)}\n\n6"


ACCOUNTS = [
    ["Item", "Note", "Summer", "Winter"],
    ["Dues", "", "731", "744"],
    ["Rents", "", "410", "398"],
    ["Takings", "5", "1,141", "1,142"],
    ["Dredging", "", "-", "(11)"],
    ["Wages", "", "(309)", "(330)"],
    ["Surplus", "7", "832", "801"],
]


def test_the_rules_of_sums_neither_merge_cells_nor_join_rows(canvas):
    sums = [("LINEABOVE", (2, at), (-1, at), 0.5, "black") for at in (2, 3, 4, 6)]
    draw_table(canvas, ACCOUNTS, *sums, ("ALIGN", (1, 0), (-1, -1), "RIGHT"))
    assert text_of(canvas) == markdown(ACCOUNTS)


@pytest.mark.parametrize("ruled", [(), (1, 3), (4, 6)], ids=["plain", "first", "second"])
def test_rows_of_amounts_go_on_after_a_gap(canvas, ruled):
    for at, (label, *cells) in enumerate(ACCOUNTS):
        y = 700 - 14 * at - 34 * (at > 3)
        canvas.drawString(50, y, label)
        for column, cell in enumerate(cells):
            canvas.drawRightString(200 + 70 * column, y, cell)
        if at in ruled:
            canvas.line(45, y - 4, 345, y - 4)
    assert text_of(canvas) == markdown(ACCOUNTS)


def test_prose_between_two_ruled_tables_stays_out_of_both(canvas):
    right = ("ALIGN", (1, 0), (-1, -1), "RIGHT")
    draw_table(canvas, PORTS, *THREE_RULES, right, top=700, colWidths=[190, 40, 40])
    sentence = "The dues of the second year were paid by the ports as follows:"
    canvas.setFontSize(8.5)
    canvas.drawString(50, 600, sentence)
    draw_table(canvas, PORTS[1:], *THREE_RULES, right, top=575, colWidths=[190, 40, 40])
    assert sentence in text_of(canvas).splitlines()
