"""A sheet's cells, and how a workbook is written out."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, time
from typing import Any

from openpyxl.utils import get_column_letter

from tools.base import limits
from tools.base.markdown import markdown_table
from tools.files.document import PART_CHARS, Document, Source
from tools.files.frames import pandas_call, pandas_options
from tools.files.grid import Row, header_index, is_data
from tools.files.sheets.colours import describe

Address = tuple[int, int]  # Row and column, from 1.
PREVIEW_ROWS = 60


@dataclass
class Sheet:
    """Only the cells that hold something, so that a stray one far away costs nothing."""

    name: str
    hidden: bool = False
    values: dict[Address, str] = field(default_factory=dict)
    formulas: dict[Address, str] = field(default_factory=dict)
    fills: dict[Address, str] = field(default_factory=dict)
    merged: list[str] = field(default_factory=list)

    def put(self, address: Address, value: object, fill: str | None = None) -> None:
        if value is not None and value != "":
            self.values[address] = _text(value)
        if fill:
            self.fills[address] = fill
        self.check_size(len(self.values) + len(self.fills))

    def check_size(self, cells: int) -> None:
        limits.check(f"Sheet {self.name!r}", cells, limits.MAX_CELLS, "cells")


def cell_range(top: int, left: int, bottom: int, right: int) -> str:
    return f"{get_column_letter(left)}{top}:{get_column_letter(right)}{bottom}"


def workbook(source: Source, sheets: list[Sheet], **options: Any) -> Document:
    """Every sheet with its addresses, and pandas code that loads the ones that are tables."""
    sections, parts, calls = [], [], []
    for sheet in sheets:
        sections.append(_with_addresses(sheet))
        if table := _as_table(sheet):
            shown, layout, last_row = table
            which = {"sheet_name": sheet.name} if len(sheets) > 1 else {}
            calls.append(
                pandas_call("read_excel", repr(source.name), which | layout | options, last_row)
            )
            parts.append(shown)
        elif sheet.values or sheet.fills or sheet.formulas:
            parts.append(sections[-1][:PART_CHARS])
    names = ["df", *(f"df{number}" for number in range(2, 6))]
    load = "".join(f"\n{name} = {call}" for name, call in zip(names, calls, strict=False))
    kind = "workbook" if len(sheets) == 1 else f"workbook with {len(sheets)} sheets"
    return Document("\n\n".join(sections), kind, load and f"import pandas as pd{load}", parts)


def _with_addresses(sheet: Sheet) -> str:
    """Columns are headed by their letters, and rows by their numbers. Empty ones are left out."""
    heading = f"## Sheet {sheet.name!r}{' (hidden)' if sheet.hidden else ''}"
    cells = dict(sheet.values)
    for address, formula in sheet.formulas.items():
        cells[address] = f"{cells.get(address, '')} ({formula})"
    for address, fill in sheet.fills.items():
        cells[address] = f"{cells.get(address, '')} [{describe(fill)}]"
    if not cells:
        return f"{heading}: empty"
    rows, columns = (sorted({address[axis] for address in cells}) for axis in (0, 1))
    sheet.check_size(len(rows) * len(columns))
    grid = [["", *map(get_column_letter, columns)]]
    grid += [[str(row), *(cells.get((row, column), "") for column in columns)] for row in rows]
    lines = [f"{heading}: {cell_range(rows[0], columns[0], rows[-1], columns[-1])}"]
    if sheet.fills:
        lines.append(f"Fill colours are in square brackets: {_fill_counts(sheet)}.")
    if sheet.merged:
        lines.append(f"Merged cells: {', '.join(sheet.merged)}")
    return "\n".join([*lines, markdown_table(grid)])


def _as_table(sheet: Sheet) -> tuple[str, dict[str, Any], Row] | None:
    """Its first rows, the options for pandas and its last row. None for a map or a lone row."""
    rows = sorted({row for row, _ in sheet.values})
    is_map = len(sheet.fills.keys() - sheet.values.keys()) > len(sheet.values)
    if len(rows) < 2 or is_map:
        return None
    columns = sorted({column for _, column in sheet.values})
    grid = [[sheet.values.get((row, column), "") for column in columns] for row in rows]
    start = header_index(grid)
    titles, table = [" ".join(row).strip() for row in grid[:start]], grid[start:]
    options: dict[str, Any] = {"skiprows": rows[start] - 1} if rows[start] > 1 else {}
    if is_data(table[0]):
        options["header"] = None
        table.insert(0, [str(column - 1) for column in columns])
    else:
        options |= pandas_options(table[0], table[1:])
    lines = [f"Sheet {sheet.name!r}, {len(table) - 1} rows", *titles]
    if sheet.fills:
        lines.append(f"read_file shows which cells are filled: {_fill_counts(sheet)}.")
    return "\n".join([*lines, markdown_table(table[:PREVIEW_ROWS])]), options, table[-1]


def _fill_counts(sheet: Sheet) -> str:
    counts = Counter(map(describe, sheet.fills.values())).most_common(12)
    return ", ".join(f"{count} of {colour}" for colour, count in counts)


def _text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time.min:
        return value.date().isoformat()
    if isinstance(value, float):
        return f"{value:.15g}"  # As many digits as a spreadsheet keeps.
    return str(value)
