"""An HTML table as a full grid, in which a cell that spans others stands in each of them."""

import re
from collections.abc import Callable

from bs4 import Tag

from tools.base.errors import InputError
from tools.files.grid import markdown_table

MAX_COLUMNS = 200
MAX_CHARACTERS = 20_000_000  # Spans multiply text.


def is_layout(table: Tag) -> bool:
    """Whether it only places things on the page, and so reads better as paragraphs."""
    if table.get("role") == "presentation" or table.find("table"):
        return True
    cells = table.find_all(["td", "th"])
    return len(cells) < 2 or table.find("tr") is None or table.find(["h1", "h2"]) is not None


def table_to_markdown(table: Tag, text_of: Callable[[Tag], str]) -> str:
    rows = table.find_all("tr")
    grid: list[dict[int, str]] = [{} for _ in rows]
    size = 0
    for top, row in enumerate(rows):
        left = 0
        for cell in row.find_all(["td", "th"]):
            while left in grid[top]:
                left += 1
            height = _span(cell, "rowspan") or len(rows)  # Zero means "to the end".
            width = min(_span(cell, "colspan") or 1, MAX_COLUMNS)
            text = re.sub(r"\s*\n\s*", "<br>", text_of(cell))
            # A span ends with its section, so a header's cannot run into the body.
            for below in range(top, min(top + height, len(rows))):
                if rows[below].parent is not row.parent:
                    break
                grid[below] |= dict.fromkeys(range(left, left + width), text)
                size += (len(text) + 3) * width
            if size > MAX_CHARACTERS:
                raise InputError("A table on this page is too large. Use raw=True.")
    caption = table.find("caption")
    lines = markdown_table(_squared(grid))
    return f"{text_of(caption)}\n\n{lines}" if caption else lines


def _squared(grid: list[dict[int, str]]) -> list[list[str]]:
    """A banner's span is often overstated, so the table ends where its rows stop differing."""
    rows = [[row.get(i, "") for i in range(max(row) + 1)] for row in grid if any(row.values())]
    width = max((len(row) for row in rows if len(set(row)) > 1), default=MAX_COLUMNS)
    return [row[:width] for row in rows]


def _span(cell: Tag, name: str) -> int:
    digits = re.match(r"\s*(\d{1,5})", str(cell.get(name, "")))
    return int(digits[1]) if digits else 1
