"""A sheet's cells, and their text with addresses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from tools.base import limits
from tools.base.markdown import markdown_table, struck
from tools.files.sheets.formatting import SIZE, STRUCK, TYPEFACE, UNSTYLED, Style, describe
from tools.files.tables.cells import Cell, text_of
from tools.files.tables.grid import Grid, Row, cell_range, column_letters, listed
from tools.files.tables.table import Merge

Address = tuple[int, int]  # Row and column, from 1.
MAX_RANGES = 500
MAX_NOTES = 50


@dataclass
class Sheet:
    """One sheet. Empty cells are not stored, so a stray cell far away takes no extra memory."""

    name: str
    hidden: bool = False
    rows: dict[int, dict[int, Cell]] = field(default_factory=dict)
    """The values, by row and then by column."""
    shown: dict[Address, str] = field(default_factory=dict)
    """How a value is displayed, where that tells more: 4.5% for 0.045."""
    formulas: dict[Address, str] = field(default_factory=dict)
    fills: dict[Address, str] = field(default_factory=dict)
    row_fills: list[tuple[int, int, str]] = field(default_factory=list)
    """The first and last of some whole rows, and their fill."""
    column_fills: dict[int, str] = field(default_factory=dict)
    fonts: dict[str, list[Address]] = field(default_factory=partial(defaultdict, list))
    """The cells that are bold, those that are struck out, and so on."""
    comments: dict[Address, str] = field(default_factory=dict)
    merged: list[Merge] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    drawings: list[str] = field(default_factory=list)
    """The text of each chart, picture and text box."""
    notes: list[str] = field(default_factory=list)
    """A line for each conditional format, page header and page footer."""
    failures: list[str] = field(default_factory=list)
    """A sentence for each part that could not be read."""
    count: int = 0

    def __str__(self) -> str:
        return f"Sheet {self.name!r}{_hidden(self.hidden)}"

    def put(self, address: Address, value: Cell, shown: str = "", style: Style = UNSTYLED) -> None:
        if isinstance(value, str):
            value = value.strip()
        if value != "":
            self.rows.setdefault(address[0], {})[address[1]] = value
            for trait in style.font:
                self.fonts[trait].append(address)
        elif not style.fill:
            return
        if shown:
            self.shown[address] = shown
        if style.fill:
            self.fills[address] = style.fill
        self.count += 1
        if self.count > limits.MAX_CELLS:
            self.check_size(self.count)

    def add_rule(self, cells: str, rule: str) -> None:
        self.notes.append(f"Conditional format on {cells}, not applied to the cells here: {rule}")

    def add_margin(self, kind: str, text: str) -> None:
        """Add a page's "header" or "footer", unless it holds only the page's number."""
        line = f"Page {kind}: {' '.join(text.split())}"
        if not re.fullmatch(r"(?i)(?:\W|page|of)*", text) and line not in self.notes:
            self.notes.append(line)

    def check_size(self, cells: int) -> None:
        limits.check(f"Sheet {self.name!r}", cells, limits.MAX_CELLS, "cells")

    def has(self, address: Address) -> bool:
        return address[1] in self.rows.get(address[0], ())

    def grid(self, rows: dict[int, dict[int, Cell]]) -> Grid:
        """`rows` without the empty columns."""
        columns = sorted(set().union(*rows.values()))
        reach = {column: count for count, column in enumerate(columns, 1)}
        self.check_size(sum(reach[max(cells)] for cells in rows.values()))
        filled = [
            Row(number, [cells.get(column, "") for column in columns[: reach[max(cells)]]])
            for number, cells in sorted(rows.items())
        ]
        return Grid(filled, columns)

    def fill_counts(self) -> str:
        counts = Counter(map(describe, self.fills.values())).most_common(12)
        return ", ".join(f"{count} of {colour}" for colour, count in counts)


def with_addresses(sheet: Sheet) -> str:
    """The sheet as Markdown with column letters and row numbers, without empty rows or columns."""
    heading = f"## {sheet}"
    after = [*sheet.failures, *_whole_fills(sheet), *_notes(sheet), *sheet.drawings]
    grid = sheet.grid(_annotated(sheet))
    if not grid.rows:
        return "\n\n".join([heading, *after]) if after else f"{heading}: empty"
    lines = [f"{heading}: {grid.range}"]
    if sheet.fills:
        lines.append(f"Fill colours are in square brackets: {sheet.fill_counts()}.")
    if sheet.merged:
        lines.append(f"Merged cells: {', '.join(cell_range(*merge) for merge in sheet.merged)}")
    lines += _fonts(sheet)
    lines.append(markdown_table(_rows(sheet, grid)))
    return "\n\n".join(["\n".join(lines), *after])


def _annotated(sheet: Sheet) -> dict[int, dict[int, Cell]]:
    """Add to each cell its strike, display, formula and fill. Only changed rows are copied."""
    rows = dict(sheet.rows)

    def cells_of(row: int) -> dict[int, Cell]:
        if rows.get(row) is sheet.rows.get(row):
            rows[row] = dict(rows.get(row, {}))
        return rows[row]

    for row, column in sheet.fonts.get(STRUCK, ()):
        if "~~" not in (text := text_of(rows[row][column])):  # Else its parts say what is struck.
            cells_of(row)[column] = struck(text)
    additions: list[Iterable[tuple[Address, str]]] = [
        ((address, f"({shown})") for address, shown in sheet.shown.items()),
        ((address, f"({formula})") for address, formula in sheet.formulas.items()),
        ((address, f"[{describe(fill)}]") for address, fill in sheet.fills.items()),
    ]
    for pairs in additions:
        for (row, column), addition in pairs:
            cells = cells_of(row)
            cells[column] = f"{text_of(cells.get(column, ''))} {addition}"
    return rows


def _rows(sheet: Sheet, grid: Grid) -> Iterator[list[str]]:
    yield ["", *(column_letters(c) + _hidden(c in sheet.hidden_columns) for c in grid.columns)]
    for number, cells, _ in grid.rows:
        yield [f"{number}{_hidden(number in sheet.hidden_rows)}", *map(text_of, cells)]


def _hidden(is_hidden: bool) -> str:
    return " (hidden)" if is_hidden else ""


def _notes(sheet: Sheet) -> Iterator[str]:
    for (row, column), comment in sorted(sheet.comments.items()):
        yield f"Comment on {column_letters(column)}{row}: {' '.join(comment.split())}"
    yield from sheet.notes[:MAX_NOTES]
    if len(sheet.notes) > MAX_NOTES:
        yield f"({len(sheet.notes) - MAX_NOTES} more formats or headers are not shown.)"


def _fonts(sheet: Sheet) -> Iterator[str]:
    for trait, cells in sheet.fonts.items():
        is_usual = trait.startswith((TYPEFACE, SIZE)) and len(cells) > sheet.count / 2
        if trait != STRUCK and not is_usual:
            yield f"Cells {trait}: {_ranges(cells)}"


def _ranges(cells: list[Address]) -> str:
    """Name the cells in a few ranges, as in "A1:D1, B7"."""
    rows: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for row, column in cells:
        rows[column].append((row, row))
    columns: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    for column in rows:
        for span in _joined(rows[column]):
            columns[span].append((column, column))
    blocks = sorted(
        (top, left, bottom, right)
        for top, bottom in columns
        for left, right in _joined(columns[top, bottom])
    )
    ends = (dict.fromkeys(cell_range(*block).split(":")) for block in blocks)
    return listed(map(":".join, ends), MAX_RANGES)


def _whole_fills(sheet: Sheet) -> Iterator[str]:
    columns = [(column, column, fill) for column, fill in sheet.column_fills.items()]
    for axis, spans, name in (("rows", sheet.row_fills, str), ("columns", columns, column_letters)):
        by_fill: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for first, last, fill in spans:
            by_fill[fill].append((first, last))
        for fill, filled in by_fill.items():
            names = (":".join(map(name, dict.fromkeys(span))) for span in _joined(filled))
            yield f"Whole {axis} filled {describe(fill)}: {listed(names, MAX_RANGES)}"


def _joined(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Join the spans, each a first and a last number, that touch."""
    joined: list[tuple[int, int]] = []
    for first, last in sorted(spans):
        if joined and first <= joined[-1][1] + 1:
            joined[-1] = joined[-1][0], max(last, joined[-1][1])
        else:
            joined.append((first, last))
    return joined
