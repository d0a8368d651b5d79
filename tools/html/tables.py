"""An HTML table as a full grid. A cell that spans rows or columns is repeated in each of them."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile
from typing import TypedDict

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tools.base.errors import InputError
from tools.base.markdown import markdown_table
from tools.html.links import labels_only, picture_names, without_pictures
from tools.html.lists import whole_number
from tools.html.markers import as_data, without_asides
from tools.html.styles import Styles

MAX_COLUMNS = 200
MAX_CHARACTERS = 20_000_000  # A spanning cell is repeated, so a small table can grow huge.
LONG_BANNER = 80
LONG_CELL = 1000
_PAGE_PARTS = "table, h1, h2, h3, pre, p + p"
_LONGEST_COLOUR_LIST = 1000
_PLACING = {"rowspan", "colspan", "aria-rowspan", "aria-colspan", "aria-colindex"}
_TABLE_ROLES = ("table", "grid", "treegrid")
_CELL_ROLES = ("cell", "gridcell", "columnheader", "rowheader")

Sections = list[list[list[LexborNode]]]
"""A table's sections, each with its rows, each with its cells."""


@dataclass(slots=True)
class Cell:
    element: LexborNode
    text: str
    colour: str


class Table(TypedDict):
    """A table as data. Every row has one text for each column."""

    heading: str
    """The heading of the section that holds the table."""
    caption: str
    columns: list[str]
    rows: list[list[str]]


def aria_tables(tree: LexborHTMLParser) -> dict[int, Sections]:
    """Return the tables that are made of other elements with ARIA roles, by their `mem_id`."""
    tables = {}
    for table in tree.css(", ".join(f"[role={role}]:not(table)" for role in _TABLE_ROLES)):
        # A data grid keeps its rows in any order, and splits them where columns are pinned.
        rows: dict[int, list[LexborNode]] = defaultdict(list)
        found = _with_role(table, ("row",))
        is_numbered = all("aria-rowindex" in row.attrs for row in found)
        for position, row in enumerate(found):
            number = whole_number(row, "aria-rowindex", position) if is_numbered else position
            children = (child for child in row.iter() if child.is_element_node)
            rows[number] += _with_role(row, _CELL_ROLES) or children
        for cells in rows.values():
            if all("aria-colindex" in cell.attrs for cell in cells):
                cells.sort(key=lambda cell: whole_number(cell, "aria-colindex", 0))
        if rows:
            tables[table.mem_id] = [[rows[number] for number in sorted(rows)]]
    return tables


def _with_role(parent: LexborNode, roles: tuple[str, ...]) -> list[LexborNode]:
    """Return the outermost elements with one of `roles`, other than those of an inner table."""
    found, waiting = [], list(parent.iter())[::-1]
    while waiting:
        node = waiting.pop()
        role = node.attributes.get("role") if node.is_element_node else None
        if role in roles:
            found.append(node)
        elif role not in _TABLE_ROLES and node.tag != "table":
            waiting += list(node.iter())[::-1]
    return found


def sections_of(table: LexborNode) -> Sections:
    """The parser has put every cell of a `<table>` in a row, and every row in a section."""
    return [
        [_children(row, "td", "th") for row in _children(section, "tr")]
        for tag in ("thead", "tbody", "tfoot")
        for section in _children(table, tag)
    ]


def read_table(
    table: LexborNode, elements: Sections, converted: dict[int, Cell], styles: Styles, heading: str
) -> tuple[str, Table | None]:
    """Return the table's Markdown and its data. The data is None for a layout table.

    `converted` has each cell and caption by its `mem_id`.
    """

    def cells(row: list[LexborNode]) -> list[Cell]:
        found = [converted.pop(cell.mem_id, Cell(cell, "", "")) for cell in row]
        parent = row[0].parent if row else None
        colour = parent and styles.of(str(parent.tag), parent.attributes).colour
        return [replace(cell, colour=cell.colour or colour) for cell in found] if colour else found

    sections = [list(map(cells, section)) for section in elements]
    rows = [row for section in sections for row in section]
    captions = [caption.text for caption in cells(_children(table, "caption"))]
    if table.attrs.get("role") == "presentation" or _is_layout(rows):
        return "\n\n".join([*captions, *map(_as_paragraphs, rows)]), None
    pairs = zip(rows, _filled(sections), strict=True)
    filled = [(row, texts) for row, texts in pairs if any(texts.values())]
    captions += _missing_part(table, len(rows), max((len(texts) for _, texts in filled), default=0))
    rows, grid = [row for row, _ in filled], _squared([texts for _, texts in filled])
    header = len(list(takewhile(_is_header, rows)))
    markdown = markdown_table([list(map(_one_line, row)) for row in grid])
    text = "\n\n".join([*captions, markdown, _colours(rows[header:], grid[header:])])
    return text, _as_table(heading, " ".join(captions), grid, header) if grid else None


def _missing_part(table: LexborNode, rows: int, columns: int) -> list[str]:
    """Return a line on the rows, and one on the columns, that a data grid says it has left out."""
    sizes = {"rows": (rows, "aria-rowcount"), "columns": (columns, "aria-colcount")}
    return [
        f"(The page holds only {count} of this table's {total} {name}.)"
        for name, (count, attribute) in sizes.items()
        if 0 < count < (total := whole_number(table, attribute, 0))
    ]


def _children(parent: LexborNode, *tags: str) -> list[LexborNode]:
    return [child for child in parent.iter() if child.tag in tags]


def _is_layout(rows: list[list[Cell]]) -> bool:
    """Whether the table is only layout: it has one cell, a form's labels or much of the page."""
    cells = [cell for row in rows for cell in row]
    if len(cells) < 2:
        return True
    has_only_labels = all(sum(bool(cell.text) for cell in row) < 2 for row in rows)
    if has_only_labels and any(cell.element.css_first("input, select") for cell in cells):
        return True
    if sum(len(row) > 1 for row in rows) > 1:
        much = max(LONG_CELL, sum(len(cell.text) for cell in cells) // 3)
        cells = [cell for cell in cells if len(cell.text) > much]
    return any(cell.element.css_first(_PAGE_PARTS) for cell in cells)


def _is_header(row: list[Cell]) -> bool:
    section = row[0].element.parent.parent if row and row[0].element.parent else None
    in_head = section is not None and section.tag == "thead"
    elements = (cell.element for cell in row if cell.text)
    return in_head or all(e.tag == "th" or e.attrs.get("role") == "columnheader" for e in elements)


def _as_paragraphs(row: list[Cell]) -> str:
    """Write a layout row as text. One-line cells stay side by side, in case they are data."""
    texts = [cell.text for cell in row]
    between = "\n\n" if any("\n" in text for text in texts) else " | "
    return between.join(texts) if any(texts) else ""


def _filled(sections: list[list[list[Cell]]]) -> list[dict[int, str]]:
    """Each row's texts by their column."""
    grid: list[dict[int, str]] = []
    size = 0
    for rows in sections:
        first = len(grid)
        grid += [{} for _ in rows]  # Add no further rows, since a rowspan ends with its section.
        for top, row in enumerate(rows, first):
            left = 0
            for cell in row:
                while left in grid[top]:
                    left += 1
                size += len(cell.text) + 3
                if not _PLACING.isdisjoint(cell.element.attributes):
                    # A data grid may leave out the cells that are empty or out of view.
                    column = min(whole_number(cell.element, "aria-colindex", 0), MAX_COLUMNS)
                    left = max(left, column - 1)
                    height, width = _spans(cell.element)
                    covered = grid[top : top + (height or len(rows))]  # Zero means "to the end".
                    size += (len(cell.text) + 3) * (width * len(covered) - 1)
                    _check_size(size)
                    repeat = without_pictures(cell.text)  # So that counting the pictures is right.
                    for below in covered:
                        below.update(dict.fromkeys(range(left, left + width), repeat))
                grid[top][left] = cell.text
    padded = 3 * len(grid) * max(map(len, grid), default=0)
    _check_size(max(size, padded))
    return grid


def _check_size(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError("A table on this page is too large. Use raw=True.")


def _one_line(text: str) -> str:
    """Put a cell on one line. A nested table keeps only the bars between its cells."""
    if "\n" not in text:
        return text
    lines = (line.strip() for line in text.split("\n") if not line.startswith("|---|"))
    return "<br>".join(line.removeprefix("| ").removesuffix(" |") for line in lines if line)


def _squared(grid: list[dict[int, str]]) -> list[list[str]]:
    """Turn the rows into lists, and trim banners (rows that are one spanning cell).

    A banner's colspan is often wider than the table. A long banner is kept in one column only.
    """
    rows = [[row.get(i, "") for i in range(max(row) + 1)] for row in grid]
    width = max((len(row) for row in rows if not _is_banner(row)), default=MAX_COLUMNS)
    return [row[: 1 if len(row[0]) > LONG_BANNER and _is_banner(row) else width] for row in rows]


def _is_banner(row: list[str]) -> bool:
    return set(row[1:]) <= {row[0], without_pictures(row[0])}


def _spans(cell: LexborNode) -> tuple[int, int]:
    """How many rows and columns a cell takes."""
    get = cell.attributes.get
    rows, columns = get("rowspan") or get("aria-rowspan"), get("colspan") or get("aria-colspan")
    return _count(rows), min(_count(columns) or 1, MAX_COLUMNS)


def _count(value: str | None) -> int:
    digits = value and re.match(r"\s*(\d{1,5})", value)
    return int(digits[1]) if digits else 1


def _as_table(heading: str, caption: str, grid: list[list[str]], header: int) -> Table:
    """Join header rows into column names, as in "Tonnes / 2019". With no header they are empty."""
    # If every row is a header row, treat all rows as data.
    width, header = max(map(len, grid)), header % len(grid)
    plain = lru_cache(MAX_COLUMNS)(_plain)  # A spanning cell is repeated.
    rows = [[*map(plain, row), *[""] * (width - len(row))] for row in grid]
    names = [dict.fromkeys(filter(None, (row[i] for row in rows[:header]))) for i in range(width)]
    columns = [" ".join(" / ".join(name).split()) for name in names]
    return Table(
        heading=_plain(heading), caption=_plain(caption), columns=columns, rows=rows[header:]
    )


def _colours(rows: list[list[Cell]], grid: list[list[str]]) -> str:
    """Return a line per colour, listing its rows or cells. Skip a colour that fills the table."""
    places: dict[str, dict[int, str]] = defaultdict(dict)
    for number, (row, texts) in enumerate(zip(rows, grid, strict=True), 1):
        for colour in {cell.colour: None for cell in row if cell.colour}:
            cells = [cell for cell in row if cell.text or cell.colour]
            place = f"row {number} ({_brief(list(dict.fromkeys(filter(None, texts)))[:2])})"
            coloured = [cell.text or "empty" for cell in cells if cell.colour == colour]
            is_whole = len(coloured) == len(cells)
            places[colour][number] = place if is_whole else f"{_brief(coloured)} in {place}"
    lines = []
    for colour, rows_with in places.items():
        numbers, listed = list(rows_with), "; ".join(rows_with.values())
        if len(numbers) > 2 and all(place.startswith("row ") for place in rows_with.values()):
            if len(numbers) == len(rows):
                continue
            if numbers[0] <= 2 and numbers == list(range(numbers[0], len(rows) + 1, 2)):
                listed = f"every second row, from row {numbers[0]}"
        if len(listed) > _LONGEST_COLOUR_LIST:
            listed = f"rows {', '.join(map(str, numbers))}"
        lines.append(f"(With {colour}: {listed}.)")
    return "\n".join(lines)


def _plain(text: str) -> str:
    """A cell's value. An icon's label or a picture's file name counts only if it stands alone."""
    if text.isprintable() and "<" not in text:  # It has no marker.
        return text.strip()
    value = labels_only(as_data(without_asides(text))).strip() or labels_only(as_data(text)).strip()
    return value or " ".join(picture_names(text))


def _brief(texts: list[str]) -> str:
    return ", ".join(" ".join(_plain(text).split())[:40] for text in texts)
