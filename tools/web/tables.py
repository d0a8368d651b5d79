"""An HTML table as a full grid, in which a cell that spans others stands in each of them."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from tools.base.errors import InputError
from tools.base.markdown import markdown_table

MAX_COLUMNS = 200
MAX_CHARACTERS = 20_000_000  # Spans multiply text.
LONG_BANNER = 80
LONG_CELL = 1000
_PAGE_PARTS = "table, h1, h2, h3, pre, p + p"


class _Cell(NamedTuple):
    element: LexborNode
    text: str


def table_to_markdown(table: LexborNode, texts: dict[int, str]) -> str:
    """`texts` has the Markdown of each cell and caption, by its `mem_id`."""

    def cells(parent: LexborNode, *tags: str) -> list[_Cell]:
        return [_Cell(each, texts.pop(each.mem_id, "")) for each in _children(parent, *tags)]

    # The parser has put every cell in a row, and every row in a section.
    sections = [
        [cells(row, "td", "th") for row in _children(section, "tr")]
        for tag in ("thead", "tbody", "tfoot")
        for section in _children(table, tag)
    ]
    rows = [row for section in sections for row in section]
    captions = [caption.text for caption in cells(table, "caption")]
    if table.attrs.get("role") == "presentation" or _is_layout(rows):
        return "\n\n".join([*captions, *map(_as_paragraphs, rows)])
    return "\n\n".join([*captions, markdown_table(_squared(_filled(sections)))])


def _children(parent: LexborNode, *tags: str) -> list[LexborNode]:
    return [child for child in parent.iter() if child.tag in tags]


def _is_layout(rows: list[list[_Cell]]) -> bool:
    """Whether it only places things on the page: it is no grid, or one cell is much of a page."""
    cells = [cell for row in rows for cell in row]
    if len(cells) < 2:
        return True
    if sum(len(row) > 1 for row in rows) > 1:
        much = max(LONG_CELL, sum(len(cell.text) for cell in cells) // 3)
        cells = [cell for cell in cells if len(cell.text) > much]
    return any(cell.element.css_first(_PAGE_PARTS) for cell in cells)


def _as_paragraphs(row: list[_Cell]) -> str:
    """Short cells stay side by side, in case they are data after all."""
    texts = [cell.text for cell in row]
    return ("\n\n" if any("\n" in text for text in texts) else " | ").join(texts) * any(texts)


def _filled(sections: list[list[list[_Cell]]]) -> list[dict[int, str]]:
    """Each row's texts by their column."""
    grid: list[dict[int, str]] = []
    size = 0
    for rows in sections:
        first = len(grid)
        grid += [{} for _ in rows]  # No more than these, since a span ends with its section.
        for top, row in enumerate(rows, first):
            left = 0
            for element, text in row:
                while left in grid[top]:
                    left += 1
                height = _span(element, "rowspan") or len(rows)  # Zero means "to the end".
                width = min(_span(element, "colspan") or 1, MAX_COLUMNS)
                covered, line = grid[top : top + height], _one_line(text)
                size += (len(line) + 3) * width * len(covered)
                if size > MAX_CHARACTERS:
                    raise InputError("A table on this page is too large. Use raw=True.")
                for below in covered:
                    below.update(dict.fromkeys(range(left, left + width), line))
    return grid


def _one_line(text: str) -> str:
    """A table within the cell keeps the bars between its cells, and loses its frame."""
    if "\n" not in text:
        return text
    lines = (line.strip() for line in text.split("\n") if not line.startswith("|---|"))
    return "<br>".join(line.removeprefix("| ").removesuffix(" |") for line in lines if line)


def _squared(grid: list[dict[int, str]]) -> list[list[str]]:
    """A banner's span is often overstated, and a long one need not be said in every column."""
    rows = [[row.get(i, "") for i in range(max(row) + 1)] for row in grid if any(row.values())]
    width = max((len(row) for row in rows if len(set(row)) > 1), default=MAX_COLUMNS)
    return [row[: 1 if len(set(row)) == 1 and len(row[0]) > LONG_BANNER else width] for row in rows]


def _span(cell: LexborNode, name: str) -> int:
    digits = (value := cell.attrs.get(name)) and re.match(r"\s*(\d{1,5})", value)
    return int(digits[1]) if digits else 1
