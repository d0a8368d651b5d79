"""An HTML table as a full grid, in which a cell that spans others stands in each of them."""

import re
from collections.abc import Callable

from bs4 import Tag

from tools.base.errors import InputError
from tools.files.grid import markdown_table

MAX_COLUMNS = 200
MAX_CHARACTERS = 20_000_000  # Spans multiply text.
LONG_BANNER = 80


def is_layout(table: Tag) -> bool:
    """Whether it only places things on the page, and so reads better as paragraphs."""
    cells = [cell.name for row in _own(table, "tr") for cell in _own(row, "td", "th")]
    frames_others = "th" not in cells and table.find(["table", "h1", "h2"]) is not None
    return table.get("role") == "presentation" or len(cells) < 2 or frames_others


def table_to_markdown(table: Tag, text_of: Callable[[Tag], str]) -> str:
    rows = _own(table, "tr")
    grid: list[dict[int, str]] = [{} for _ in rows]
    size = 0
    for top, row in enumerate(rows):
        left = 0
        for cell in _own(row, "td", "th"):
            while left in grid[top]:
                left += 1
            height = _span(cell, "rowspan") or len(rows)  # Zero means "to the end".
            width = min(_span(cell, "colspan") or 1, MAX_COLUMNS)
            text = re.sub(r"\s*\n\s*", "<br>", text_of(cell))
            for below in range(top, min(top + height, len(rows))):
                if rows[below].parent is not row.parent:  # A span ends with its section.
                    break
                grid[below] |= dict.fromkeys(range(left, left + width), text)
                size += (len(text) + 3) * width
            if size > MAX_CHARACTERS:
                raise InputError("A table on this page is too large. Use raw=True.")
    captions = [text_of(caption) for caption in _own(table, "caption")]
    return "\n\n".join([*captions, markdown_table(_squared(grid))])


def _own(parent: Tag, *names: str) -> list[Tag]:
    """The rows of a table or the cells of a row, without those of a table inside it."""
    found = []
    for child in parent.children:
        if isinstance(child, Tag) and child.name != "table":
            found += [child] if child.name in names else _own(child, *names)
    return found


def _squared(grid: list[dict[int, str]]) -> list[list[str]]:
    """A banner's span is often overstated, and a long one need not be said in every column."""
    rows = [[row.get(i, "") for i in range(max(row) + 1)] for row in grid if any(row.values())]
    width = max((len(row) for row in rows if len(set(row)) > 1), default=MAX_COLUMNS)
    return [row[: 1 if len(set(row)) == 1 and len(row[0]) > LONG_BANNER else width] for row in rows]


def _span(cell: Tag, name: str) -> int:
    digits = re.match(r"\s*(\d{1,5})", str(cell.get(name, "")))
    return int(digits[1]) if digits else 1
