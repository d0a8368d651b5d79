"""Draw invented pages, and read them back."""

from reportlab.platypus import Table

from tools import extract_tables, read_file

GRID = ("GRID", (0, 0), (-1, -1), 0.5, "black")
THREE_RULES = [
    ("LINEABOVE", (0, 0), (-1, 1), 0.5, "black"),
    ("LINEBELOW", (0, -1), (-1, -1), 0.5, "black"),
]
PORTS = [
    ["Port", "Boats", "Dues"],
    ["Wick", "48", "731"],
    ["Leith", "112", "905"],
    ["Oban", "36", "410"],
]


def text_of(canvas):
    canvas.save()
    return read_file("a.pdf").removeprefix("## Page 1\n")


def tables_of(canvas):
    canvas.save()
    return extract_tables("a.pdf")


def draw_lines(canvas, lines, x=50, y=700):
    for index, line in enumerate(lines):
        canvas.drawString(x, y - 14 * index, line)


def draw_table(canvas, rows, *style, x=50, top=700, **options):
    table = Table(rows, style=style, **options)
    _, height = table.wrapOn(canvas, 500, 800)
    table.drawOn(canvas, x, top - height)


def markdown(rows):
    header, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([header, "|" + "---|" * len(rows[0]), *body])
