"""Rows of cells, whichever kind of file they came from."""

from collections import Counter
from collections.abc import Iterable, Sequence

Row = Sequence[str]


def header_index(rows: Sequence[Row]) -> int:
    """Where the table starts: titles and notes above it fill fewer cells than its rows do."""
    filled = [sum(1 for cell in row if cell.strip()) for row in rows[:50]]
    widths = Counter(count for count in filled if count)
    if not widths:
        return 0
    usual = max(widths, key=lambda width: (width > 1, widths[width], width))
    return next(
        index for index, count in enumerate(filled) if count >= max(usual - 1, min(usual, 2))
    )


def markdown_table(rows: Iterable[Row]) -> str:
    """A table whose first row is its header."""
    cells = [[" ".join(cell.replace("|", "\\|").split()) for cell in row] for row in rows]
    width = max(map(len, cells), default=0)
    lines = ["| " + " | ".join([*row, *[""] * (width - len(row))]) + " |" for row in cells]
    return "\n".join([*lines[:1], "|" + "---|" * width, *lines[1:]]) if lines else ""


def titled_table(rows: Sequence[Row]) -> tuple[str, int, int]:
    """The rows as Markdown, the index of the header, and the number of rows below it."""
    start = header_index(rows)
    titles = [" ".join(row).strip() for row in rows[:start] if any(row)]
    table = [row for row in rows[start:] if any(cell.strip() for cell in row)]
    return "\n\n".join([*titles, markdown_table(table)]), start, max(len(table) - 1, 0)
