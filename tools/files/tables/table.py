"""A table as it is loaded, with a record of all that was done to it."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tools.files.tables.cells import Cell, kind_of, text_of
from tools.files.tables.columns import Column, decimal_marks, read_column
from tools.files.tables.grid import (
    Grid,
    Row,
    cell_range,
    column_kinds,
    column_of,
    examples_of,
    listed,
    rows_named,
)
from tools.files.tables.header import SAMPLE_ROWS, column_names, could_be_data, find_header
from tools.files.tables.split import split
from tools.files.tables.totals import Body, label_of, sort_rows

Merge = tuple[int, int, int, int]  # Top, left, bottom and right, from 1.
MAX_COVER_ROWS = 8
MAX_EMPTY_CELLS = 100_000
RULE = re.compile(r"(?:[-=_]{3,})?")


@dataclass
class Table:
    grid: Grid
    """The piece of the sheet that the table came from, with its titles and notes."""
    header: range
    """Indexes into the grid's rows."""
    body: Body
    columns: list[Column] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """What was left out or converted, and what is doubtful."""
    sheet: str = ""

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def titles(self) -> list[Row]:
        return self.grid.rows[: self.header.start]

    @property
    def range(self) -> str:
        top = self.grid.rows[self.header.start]
        bottom = self.body.data[-1] if self.body.data else top
        return cell_range(top.number, self.grid.columns[0], bottom.number, self.grid.columns[-1])

    @property
    def height(self) -> int:
        """The number of rows of data."""
        return sum(row.height for row in self.body.data)

    @property
    def size(self) -> int:
        return self.height * len(self.columns)

    @property
    def has_amounts(self) -> bool:
        """Whether the table has a header, a column of numbers, and more than one row."""
        has_numbers = any(column.type == "number" for column in self.columns)
        return bool(self.header) and has_numbers and len(self.body.data) > 1

    @property
    def is_cover(self) -> bool:
        """Whether this is only a few lines or labelled values, like a report's author and date."""
        is_small = len(self.columns) <= 2 and len(self.grid.rows) <= MAX_COVER_ROWS
        return is_small and not self.has_amounts

    def records(self, count: int | None = None) -> Iterator[Sequence[str]]:
        """The first `count` rows of data, or all of them, as the text that pandas is given."""
        columns = []
        for index, column in enumerate(self.columns):
            cells = column_of(self.body.data[:count], index)
            texts = {cell: column.rewrite(cell) for cell in set(cells) if isinstance(cell, str)}
            columns.append(
                [texts[cell] if isinstance(cell, str) else text_of(cell) for cell in cells]
            )
        return zip(*columns, strict=True)


def find_tables(
    grid: Grid, decimal_mark: str, merges: Sequence[Merge] = ()
) -> tuple[list[Table], list[Grid]]:
    """Return the tables, with the main one first, and the pieces that are not tables.

    `decimal_mark` is the one to expect in text, or "" if it is unknown.
    """
    pieces = split(grid) if grid.rows else []
    widest = max((len(piece.columns) for piece in pieces if len(piece.rows) > 1), default=0)
    tables, others = [], []
    for piece in pieces:
        is_narrow = len(piece.columns) == 1 < widest
        is_remark = is_narrow and column_kinds(piece.rows[:SAMPLE_ROWS]).get(0) != "number"
        if len(pieces) > 1 and (len(piece.rows) < 2 or is_remark):
            others.append(piece)
        else:
            tables.append(_table(piece, decimal_mark, merges))
    most = max((table.size for table in tables), default=0)
    tables.sort(key=lambda table: table.is_cover and table.size < most)
    if tables and others:
        ranges = listed(piece.range for piece in others)
        tables[0].remarks.append(f"Without the cells outside the table ({ranges}).")
    return tables, others


def _table(grid: Grid, decimal_mark: str, merges: Sequence[Merge]) -> Table:
    header = find_header(grid.rows)
    header_rows = grid.rows[header.start : header.stop]
    headings = [row.cells for row in header_rows]
    rows = grid.rows[header.stop :]
    repeats = [row.number for row in rows if row.cells in headings]
    if repeats:
        rows = [row for row in rows if row.cells not in headings]
    if rules := [row.number for row in rows if _is_rule(row)]:
        rows = [row for row in rows if not _is_rule(row)]
    table = Table(grid, header, sort_rows(rows, len(grid.columns)))
    if rules:
        table.remarks.append(f"Without the lines of dashes ({rows_named(rules)}).")
    table.remarks += _left_out(table, repeats)
    _fill_merged_labels(table, merges)
    width = _width(table, max(map(len, headings), default=0))
    names = column_names(header_rows, width)
    cells = [examples_of(table.body.data, index) for index in range(width)]
    marks = decimal_marks(cells)
    table.columns = [
        read_column(name, column, marks, decimal_mark)
        for name, column in zip(names, cells, strict=True)
    ]
    table.remarks += _about_names(table, header_rows)
    remarks = [remark for column in table.columns for remark in column.remarks]
    table.remarks += remarks[:8]
    if len(remarks) > 8:
        others = dict.fromkeys(repr(column.name) for column in table.columns if column.remarks)
        table.remarks.append(f"There is more of this kind, in {len(others)} columns in all.")
    if table.height > len(table.body.data):  # Skipped rows were not counted.
        table.remarks = [re.sub(r" and [\d,]+ more", " and more", text) for text in table.remarks]
    return table


def _is_rule(row: Row) -> bool:
    last = row.cells[-1]  # It is never empty, so it settles nearly every row.
    if not (isinstance(last, str) and last.endswith(("-", "=", "_"))):
        return False
    return all(RULE.fullmatch(text_of(cell)) for cell in row.cells)


def _left_out(table: Table, repeats: list[int]) -> Iterator[str]:
    body = table.body
    if repeats:
        yield f"Without the repeated header ({rows_named(repeats)})."
    if len(body.totals) == 1:
        label = label_of(body.totals[0])[:40] or "last"
        place = rows_named(body.totals)
        yield f"Without the {label} row ({place}), which is the sum of those above."
    elif body.totals:
        yield f"Without the totals ({rows_named(body.totals)}), which are sums of the rows above."
    if body.notes:
        yield f"Without the notes under the table ({rows_named(body.notes)})."
    if body.doubtful:
        labels = listed((f"{label_of(r)[:40]!r} (row {r.number})" for r in body.doubtful), 3)
        yield f"Kept as data, but check whether it is a total or a summary: {labels}."


def _about_names(table: Table, header: Sequence[Row]) -> Iterator[str]:
    if not header:
        yield f"It has no header, so the columns are {listed(table.names)}."
    elif could_be_data(header[-1], table.body.data[:SAMPLE_ROWS]) and len(header) == 1:
        yield f"Row {header[0].number} is taken as the header. Check that it is not data."
    elif len(header) > 1:
        yield f"The header's {len(header)} rows are joined: {listed(map(repr, table.names), 12)}."
    elif unnamed := [name for i, name in enumerate(table.names) if header[0].at(i) == ""]:
        yield f"Cells with no header are in {listed(unnamed)}."
        rows = table.body.data
        longer = [row for row in rows if len(row.cells) > len(header[0].cells)]
        if len(longer) == len(rows) > 1:  # R writes no name for the column of row names.
            yield "Each row is longer than the header: check that the names fit their columns."
        elif longer:
            yield f"Check that no cell was split in two, in {rows_named(longer)}."


def _fill_merged_labels(table: Table, merges: Sequence[Merge]) -> None:
    """Copy a merged label into each row it spans. Amounts are not copied, or sums would grow."""
    rows, columns = table.body.data, table.grid.columns
    numbers = [row.number for row in rows] if merges else []
    filled, amounts = [], []
    for merge in merges:
        top, left, bottom, _ = merge
        first, last = bisect_left(numbers, top), bisect_right(numbers, bottom)
        index = bisect_left(columns, left)
        if last - first < 2 or numbers[first] != top or left not in columns[index : index + 1]:
            continue
        label = rows[first].at(index)
        if index and kind_of(label) == "number":
            amounts.append(cell_range(*merge))
        elif label != "":
            filled.append(cell_range(*merge))
            for row in rows[first + 1 : last]:
                row.cells.extend([""] * (index + 1 - len(row.cells)))
                row.cells[index] = label
    if filled:
        table.remarks.append(f"Merged labels fill their rows ({listed(filled, 3)}).")
    if amounts:
        table.remarks.append(f"Merged numbers are only in their first row ({listed(amounts, 3)}).")


def _width(table: Table, header_width: int) -> int:
    """The number of columns, which is normally the length of the longest row.

    If that would leave the table almost empty, the extra cells of long rows are joined into one.
    """
    rows = table.body.data
    lengths: Counter[int] = Counter()
    for row in rows:
        lengths[len(row.cells)] += row.height
    width = max(header_width, *lengths, 1)
    cells = sum(length * count for length, count in lengths.items())
    room = (10 * cells + MAX_EMPTY_CELLS) // max(table.height, 1)
    if width <= room:
        return width
    width = min(max(header_width, lengths.most_common(1)[0][0]) + 1, room)
    for row in rows:
        if len(row.cells) > width:
            rest: list[Cell] = [", ".join(map(text_of, row.cells[width - 1 :]))]
            row.cells[width - 1 :] = rest
    table.remarks.append(f"Cells from column {width} on are joined in one: few rows have them.")
    return width
