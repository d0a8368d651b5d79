"""A sheet whose rows are updated in place, whatever its owner has added around them."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell, MergedCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from tools.finance.vocabulary import COMPANY, PERIOD
from tools.finance.wording import same_name

HEADER_ROWS = 20
"""How far down the header may have been pushed."""
MAX_WIDTH = 44

Record = dict[str, Any]
"""A row's values by their columns' names."""


@dataclass
class Sheet:
    cells: Worksheet
    header_row: int = 1

    @staticmethod
    def recognised(cells: Worksheet, names: set[str]) -> "Sheet | None":
        """If it has a header with all of `names`."""
        rows = cells.iter_rows(max_row=min(HEADER_ROWS, cells.max_row), values_only=True)
        found = next((number for number, row in enumerate(rows, 1) if names <= set(row)), None)
        return Sheet(cells, found) if found else None

    @property
    def columns(self) -> dict[str, int]:
        header = reversed(list(enumerate(self.cells[self.header_row], 1)))
        named = {cell.value: index for index, cell in header if isinstance(cell.value, str)}
        return dict(reversed(named.items()))

    def records(self) -> Iterator[tuple[int, Record]]:
        """Each report's row and its number. A formula is read as nothing."""
        columns = self.columns
        for number in self._row_numbers():
            yield number, self._record(number, columns)

    def find(self, record: Record) -> tuple[int, Record] | None:
        """The row of the same company and period."""
        columns = self.columns
        for number in self._row_numbers():
            held = (
                (key, _read(self.cells.cell(number, columns[key]))) for key in (COMPANY, PERIOD)
            )
            if all(same_name(value) == same_name(record[key]) for key, value in held):
                return number, self._record(number, columns)
        return None

    def put(self, record: Record) -> dict[str, tuple[Any, Any]]:
        """Updates the record's row, or adds one. Returns what each changed cell was and is."""
        found = self.find(record)
        columns = self._with_columns(record)
        number = found[0] if found else self._free_row(record)
        changes = {}
        for name, value in record.items():
            cell = self.cells.cell(number, columns[name])
            value = ILLEGAL_CHARACTERS_RE.sub("", value) if isinstance(value, str) else value
            if isinstance(cell, Cell) and cell.data_type != "f" and _read(cell) != value:
                changes[name] = (_read(cell), value)
                _write(cell, value)
                self._fit(columns[name], name, value)
        return changes

    def formulas(self, number: int) -> list[str]:
        """The columns in which that row holds a formula."""
        return [n for n, i in self.columns.items() if self.cells.cell(number, i).data_type == "f"]

    def _row_numbers(self) -> list[int]:
        column = self.columns.get(COMPANY)
        numbers = range(self.header_row + 1, self.cells.max_row + 1)
        return [number for number in numbers if column and self.cells.cell(number, column).value]

    def _record(self, number: int, columns: dict[str, int]) -> Record:
        return {name: _read(self.cells.cell(number, index)) for name, index in columns.items()}

    def _with_columns(self, record: Mapping[str, Any]) -> dict[str, int]:
        columns = self.columns
        last = self.cells.max_column if columns else 0
        for index, name in enumerate((name for name in record if name not in columns), last + 1):
            cell = self.cells.cell(self.header_row, index)
            assert isinstance(cell, Cell)
            _write(cell, name)
            cell.font = Font(name=cell.font.name, size=cell.font.size, bold=True)
            if not isinstance(record[name], str):
                cell.alignment = Alignment(horizontal="right")
            columns[name] = index
            self._fit(index, name, "")
        return columns

    def _free_row(self, record: Record) -> int:
        """Inserting a row would move cells from under the formulas that name them."""
        number = max(self._row_numbers(), default=self.header_row) + 1
        indexes = [index for name, index in self.columns.items() if name in record]
        while any(_is_taken(self.cells.cell(number, index)) for index in indexes):
            number += 1
        return number

    def _fit(self, index: int, *texts: object) -> None:
        widths = (
            sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in str(text)) for text in texts
        )
        dimension = self.cells.column_dimensions[get_column_letter(index)]
        dimension.width = max(dimension.width, min(max(widths) + 4, MAX_WIDTH))


def _is_taken(cell: Cell | MergedCell) -> bool:
    return isinstance(cell, MergedCell) or cell.value is not None


def _read(cell: Cell | MergedCell) -> Any:
    if cell.data_type == "f":
        return None
    return cell.value.date() if isinstance(cell.value, datetime) else cell.value


def _write(cell: Cell, value: Any) -> None:
    cell.value = value
    if isinstance(value, str):
        cell.data_type = "s"  # Or =1+1 would be a formula, and #N/A an error.
        cell.quotePrefix = value.startswith(("=", "+", "-", "@"))
        if not cell.alignment.horizontal:  # Set off from a figure in the column before.
            cell.alignment = Alignment(horizontal="left", indent=1)
    elif isinstance(value, int | float) and cell.number_format == "General":
        # One decimal, so that 31.652 is not taken for 31,652. The cell holds them all.
        cell.number_format = "#,##0" if isinstance(value, int) else "#,##0.0"
