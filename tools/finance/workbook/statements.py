"""The sheet of whole statements: a block of rows for each, as it is printed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from math import ceil
from typing import Any

from openpyxl.styles import Alignment

from tools.finance.statements.statement import Statement, current_column
from tools.finance.tables.table import Cell, Column, Row, Table
from tools.finance.text.periods import period_of, unclear_date
from tools.finance.text.units import unit_name
from tools.finance.text.vocabulary import COMPANY, END, MONTHS, PERIOD, STATEMENT_NAMES, Kind
from tools.finance.text.wording import company_key, pattern, same_name
from tools.finance.workbook.cells import BOLD, GREY, text_width
from tools.finance.workbook.entry import Entry
from tools.finance.workbook.sheet import Record, Sheet

STATEMENT, COUNTED_IN, LINE, FIGURES = "Statement", "Counted in", "Line", "Figures"
HEADER: Record = {COMPANY: "", PERIOD: "", STATEMENT: "", "Page": None, COUNTED_IN: "", LINE: ""}
MAX_FIGURES = 12
"""The number of figure columns, starting at `FIGURES`. A user's columns must be outside them."""
_WARNING = "Warning: "
_WRAPPED, _RIGHT = Alignment(wrap_text=True), Alignment(horizontal="right", wrap_text=True)
_FIGURE_WIDTH = 22
_WIDTHS = {COMPANY: 24, PERIOD: 20, STATEMENT: 16, COUNTED_IN: 16, LINE: 64}

Key = tuple[str, str, str]


@dataclass
class Block:
    """One report's statement, as it is read back from the sheet."""

    statement: Statement
    units: list[str]
    """What each row is counted in."""
    file: str
    end: date | None
    months: int | None


class StatementSheet:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        if not sheet.columns:
            sheet.add_columns(HEADER | {FIGURES: None})
            for name, width in _WIDTHS.items():
                sheet.widen(sheet.columns[name], width + 4)
        self._width = sheet.cells.max_column
        self._named = [sheet.columns[name] for name in HEADER]

    def put(self, entry: Entry, is_main: bool) -> None:
        """Write each statement over its old block of rows, or at the end if it is new or longer."""
        for kind, name in STATEMENT_NAMES.items():
            about = entry.record[COMPANY], entry.record[PERIOD], name.capitalize()
            numbers = self._blocks.get(_key(*about), [])
            if kind not in entry.report.statements or (numbers and not is_main):
                continue
            rows = list(_rows(entry.report.statements[kind], entry))
            self._width = max(self._width, self.sheet.columns[FIGURES] + len(rows[0][1]) - 1)
            if len(rows) > len(numbers):
                self._clear(numbers)
                numbers = list(range(self._last + 1, self._last + 1 + len(rows)))
                self._last = numbers[-1]
            else:
                self._clear(numbers[len(rows) :])
            self._blocks[_key(*about)] = numbers[: len(rows)]
            for number, (words, figures, decimals) in zip(numbers, rows, strict=False):
                for column, text in zip(self._named, (*about, *words), strict=True):
                    self.sheet.write(number, column, text)
                for column, figure in enumerate(figures, self.sheet.columns[FIGURES]):
                    self.sheet.write(number, column, figure, decimals)
            self._style_header(numbers[0], len(rows[0][1]))

    def blocks(self, report: Record) -> Iterator[Block]:
        """The statements of the report that has this row on its company's sheet."""
        for kind, name in STATEMENT_NAMES.items():
            numbers = self._blocks.get(_key(report[COMPANY], report[PERIOD], name))
            if numbers and (block := self._read(kind, numbers, report)):
                yield block

    def _read(self, kind: Kind, numbers: list[int], report: Record) -> Block | None:
        read, places = self.sheet.read, self.sheet.columns
        figures = range(places[FIGURES], min(places[FIGURES] + MAX_FIGURES, self._width + 1))
        header, *body = numbers
        if not self.sheet.cells.cell(header, places[FIGURES]).alignment.wrap_text:
            self._style_header(header, sum(bool(read(header, column)) for column in figures))
        rows, units = [], []
        for number in body:
            label, unit = (str(read(number, places[name]) or "") for name in (LINE, COUNTED_IN))
            values = (read(number, column) for column in figures)
            cells = tuple(
                Cell(v, "", (0, 0, 0, 0)) if isinstance(v, int | float) else None for v in values
            )
            if any(cells) or not (unit or label.startswith(_WARNING)):
                is_money = not unit.endswith(("a share", "shares", "a ratio"))
                rows.append(Row(label, cells, 0, measure="money" if is_money else "other"))
                units.append(unit)
        months = report.get(MONTHS) if isinstance(report.get(MONTHS), int) else None
        table = Table("", [_column(str(read(header, at) or ""), kind) for at in figures], rows)
        if (index := current_column(table)) is None:
            return None
        length = table.columns[index].period.months  # Only the first header may say "Year ended".
        table.columns = [
            replace(column, period=replace(column.period, months=column.period.months or length))
            for column in table.columns
        ]
        if table.columns[index].header.isascii():  # 第3四半期 may be nine months, and not three.
            months = length or months
        file = re.search(r" ?\(((?:[^()]|\([^()]*\))*)\)$", str(read(header, places[LINE])))
        end = report.get(END) if isinstance(report.get(END), date) else None
        return Block(
            Statement(kind, table, index, None, 0, False),
            units,
            file[1] if file else "",
            end,
            months,
        )

    def remove(self, company: object, period: object) -> None:
        for name in STATEMENT_NAMES.values():
            self._clear(self._blocks.pop(_key(company, period, name), []))

    def _clear(self, numbers: list[int]) -> None:
        if not numbers:
            return
        first = self.sheet.columns[FIGURES]
        for number in numbers:
            self.sheet.cells.row_dimensions.pop(number, None)
            for column in (*self._named, *range(first, first + MAX_FIGURES)):
                if cell := self.sheet.write(number, column, None):
                    cell.style = "Normal"

    def _style_header(self, number: int, figures: int) -> None:
        first = self.sheet.columns[FIGURES]
        for column in (*self._named, *range(first, first + figures)):
            cell = self.sheet.cells.cell(number, column)
            cell.font, cell.fill = BOLD, GREY
            cell.alignment = _RIGHT if column >= first else _WRAPPED
            if column >= first:
                self.sheet.widen(column, _FIGURE_WIDTH)
        # LibreOffice does not make a row taller for wrapped text when it opens a file.
        headers = (self.sheet.read(number, column) for column in range(first, first + figures))
        title = self.sheet.read(number, self.sheet.columns[LINE])
        needed = [
            text_width(title) / _WIDTHS[LINE],
            *(text_width(h) / (_FIGURE_WIDTH - 4) for h in headers),
        ]
        self.sheet.cells.row_dimensions[number].height = 15 * ceil(max(needed))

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


def _column(header: str, kind: Kind) -> Column:
    roles = (
        role
        for role in ("change", "forecast", "percent")
        if pattern("columns", role).search(header)
    )
    period = period_of(header)
    return Column(
        header, replace(period, months=None) if kind == "balance" else period, next(roles, "amount")
    )


def _key(company: object, period: object, statement: object) -> Key:
    return company_key(company), same_name(period), same_name(statement)


def _header(column: Column) -> str:
    """The header as printed, with the last day if the header leaves that open, as 6/1/2026 does."""
    if column.period.end and (not column.header or unclear_date(column.header)):
        return f"{column.header} {column.period.end}".strip()
    return column.header


def _rows(table: Table, entry: Entry) -> Iterator[tuple[tuple[Any, ...], list[Any], int]]:
    """Each row's page, unit and label, its figures, and their decimals. The header is first."""
    money = unit_name(table.unit, table.currency)
    headers = list(map(_header, table.columns))
    yield (table.page, money, f"{table.title} ({entry.file})"), headers[:MAX_FIGURES], 0
    for note in entry.report.warnings:
        yield (None, None, _WARNING + note), [None] * len(headers[:MAX_FIGURES]), 0
    for row in table.rows:
        is_money = row.measure == "money"
        unit = money if is_money else unit_name(row.unit, table.currency, row.measure)
        is_corrected = any(cell and cell.corrected for cell in row.cells)
        label = f"{row.label} (corrected by you)" if is_corrected else row.label
        words = row.page, None if row.is_heading else unit, label
        yield words, row.values[:MAX_FIGURES], 2 if row.measure == "per_share" else 1
