"""A sheet's cells, and their text with addresses."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tools.base import limits
from tools.base.markdown import markdown_table
from tools.files.sheets.colours import describe
from tools.files.tables.cells import Cell, text_of
from tools.files.tables.grid import Grid, Row, cell_range, column_letters
from tools.files.tables.table import Merge

Address = tuple[int, int]  # Row and column, from 1.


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
    comments: dict[Address, str] = field(default_factory=dict)
    merged: list[Merge] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    drawings: list[str] = field(default_factory=list)
    """The text of each chart, picture and text box."""
    failures: list[str] = field(default_factory=list)
    """A sentence for each part that could not be read."""
    count: int = 0

    def put(self, address: Address, value: Cell, shown: str = "", fill: str | None = None) -> None:
        if isinstance(value, str):
            value = value.strip()
        if value != "":
            self.rows.setdefault(address[0], {})[address[1]] = value
        elif not fill:
            return
        if shown:
            self.shown[address] = shown
        if fill:
            self.fills[address] = fill
        self.count += 1
        if self.count > limits.MAX_CELLS:
            self.check_size(self.count)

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
    heading = f"## Sheet {sheet.name!r}{' (hidden)' * sheet.hidden}"
    after = [*sheet.failures, *_comments(sheet), *sheet.drawings]
    grid = sheet.grid(_annotated(sheet))
    if not grid.rows:
        return "\n\n".join([heading, *after]) if after else f"{heading}: empty"
    lines = [f"{heading}: {grid.range}"]
    if sheet.fills:
        lines.append(f"Fill colours are in square brackets: {sheet.fill_counts()}.")
    if sheet.merged:
        lines.append(f"Merged cells: {', '.join(cell_range(*each) for each in sheet.merged)}")
    lines.append(markdown_table(_rows(sheet, grid)))
    return "\n\n".join(["\n".join(lines), *after])


def _annotated(sheet: Sheet) -> dict[int, dict[int, Cell]]:
    """Add the displayed value, formula and fill to each cell. Only changed rows are copied."""
    rows = dict(sheet.rows)
    additions: list[Iterable[tuple[Address, str]]] = [
        ((address, f"({shown})") for address, shown in sheet.shown.items()),
        ((address, f"({formula})") for address, formula in sheet.formulas.items()),
        ((address, f"[{describe(fill)}]") for address, fill in sheet.fills.items()),
    ]
    for pairs in additions:
        for (row, column), addition in pairs:
            if rows.get(row) is sheet.rows.get(row):
                rows[row] = dict(rows.get(row, {}))
            rows[row][column] = f"{text_of(rows[row].get(column, ''))} {addition}"
    return rows


def _rows(sheet: Sheet, grid: Grid) -> Iterator[list[str]]:
    hidden = " (hidden)"
    yield ["", *(column_letters(c) + hidden * (c in sheet.hidden_columns) for c in grid.columns)]
    for number, cells in grid.rows:
        yield [f"{number}{hidden * (number in sheet.hidden_rows)}", *map(text_of, cells)]


def _comments(sheet: Sheet) -> Iterator[str]:
    for (row, column), comment in sorted(sheet.comments.items()):
        yield f"Comment on {column_letters(column)}{row}: {' '.join(comment.split())}"
