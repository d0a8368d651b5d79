"""The sheet of whole statements: a block of rows for each, as it is printed."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from openpyxl.styles import Alignment, PatternFill

from tools.finance.tables.table import Table
from tools.finance.text.units import unit_name
from tools.finance.text.vocabulary import COMPANY, PERIOD, STATEMENT_NAMES
from tools.finance.text.wording import same_name
from tools.finance.workbook.cells import BOLD
from tools.finance.workbook.entry import Entry
from tools.finance.workbook.sheet import Record, Sheet

STATEMENT, LINE, FIGURES = "Statement", "Line", "Figures"
HEADER: Record = {COMPANY: "", PERIOD: "", STATEMENT: "", "Page": None, "Counted in": "", LINE: ""}
MAX_FIGURES = 12
"""The number of figure columns, starting at `FIGURES`. A user's columns must be outside them."""
_GREY, _RIGHT = PatternFill("solid", start_color="E7E6E6"), Alignment(horizontal="right")
_WIDTHS = {COMPANY: 24, PERIOD: 20, STATEMENT: 16, "Counted in": 16, LINE: 64}

Key = tuple[str, str, str]


class StatementSheet:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        if not sheet.columns:
            sheet.add_columns(HEADER | {FIGURES: None})
            for name, width in _WIDTHS.items():
                sheet.widen(sheet.columns[name], width + 4)
        self._named = [sheet.columns[name] for name in HEADER]

    def put(self, entry: Entry, is_main: bool) -> None:
        """Write each statement over its old block of rows, or at the end if it is new or longer."""
        for kind, name in STATEMENT_NAMES.items():
            about = entry.record[COMPANY], entry.record[PERIOD], name.capitalize()
            numbers = self._blocks.get(_key(*about), [])
            if kind not in entry.report.statements or (numbers and not is_main):
                continue
            rows = list(_rows(entry.report.statements[kind], entry))
            if len(rows) > len(numbers):
                self._clear(numbers)
                numbers = list(range(self._last + 1, self._last + 1 + len(rows)))
                self._last = numbers[-1]
                self._style_header(numbers[0], len(rows[0][1]))
            else:
                self._clear(numbers[len(rows) :])
            self._blocks[_key(*about)] = numbers[: len(rows)]
            for number, (words, figures, decimals) in zip(numbers, rows, strict=False):
                for column, text in zip(self._named, (*about, *words), strict=True):
                    self.sheet.write(number, column, text)
                for column, figure in enumerate(figures, self.sheet.columns[FIGURES]):
                    self.sheet.write(number, column, figure, decimals)

    def remove(self, company: object, period: object) -> None:
        for name in STATEMENT_NAMES.values():
            self._clear(self._blocks.pop(_key(company, period, name), []))

    def _clear(self, numbers: list[int]) -> None:
        if not numbers:
            return
        first = self.sheet.columns[FIGURES]
        for number in numbers:
            for column in (*self._named, *range(first, first + MAX_FIGURES)):
                if cell := self.sheet.write(number, column, None):
                    cell.style = "Normal"

    def _style_header(self, number: int, figures: int) -> None:
        first = self.sheet.columns[FIGURES]
        for column in (*self._named, *range(first, first + figures)):
            cell = self.sheet.cells.cell(number, column)
            cell.font, cell.fill = BOLD, _GREY
            if column >= first:
                cell.alignment = _RIGHT
                self.sheet.widen(column, 22)

    @cached_property
    def _blocks(self) -> dict[Key, list[int]]:
        texts: dict[tuple[Any, ...], list[int]] = {}
        for number in range(self.sheet.header_row + 1, self.sheet.cells.max_row + 1):
            about = tuple(self.sheet.read(number, column) for column in self._named[:3])
            texts.setdefault(about, []).append(number)
        return {_key(*about): numbers for about, numbers in texts.items() if all(about)}

    @cached_property
    def _last(self) -> int:
        return self.sheet.cells.max_row


def _key(company: object, period: object, statement: object) -> Key:
    return same_name(company), same_name(period), same_name(statement)


def _rows(table: Table, entry: Entry) -> Iterator[tuple[tuple[Any, ...], list[Any], int]]:
    """Each row's page, unit and label, its figures, and their decimals. The header is first."""
    money = unit_name(table.unit, table.currency)
    headers = [column.header or str(column.period.end or "") for column in table.columns]
    yield (table.page, money, f"{table.title} ({entry.file})"), headers[:MAX_FIGURES], 0
    for note in entry.report.warnings:
        yield (None, None, f"Warning: {note}"), [None] * len(headers[:MAX_FIGURES]), 0
    for row in table.rows:
        is_money = row.measure == "money"
        unit = money if is_money else unit_name(row.unit, table.currency, row.measure)
        is_corrected = any(cell and cell.corrected for cell in row.cells)
        label = f"{row.label} (corrected by you)" if is_corrected else row.label
        words = row.page, None if row.is_heading else unit, label
        yield words, row.values[:MAX_FIGURES], 2 if row.measure == "per_share" else 1
