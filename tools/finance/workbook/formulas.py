"""Keeping the user's formulas on their cells when rows or columns move, as Excel does."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import openpyxl
from openpyxl.formatting.formatting import ConditionalFormattingList
from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.worksheet.cell_range import CellRange, MultiCellRange
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.worksheet import Worksheet

_COLUMN, _ROW = r"\$?[A-Z]{1,3}", r"\$?\d+"
_REFERENCE = re.compile(
    r'"(?:[^"]|"")*"|\[[^\]]*\]'  # Text and the names of tables' columns, which are skipped.
    r"|(?<![\w.$!:\]])(?:(?P<sheet>'(?:[^']|'')+'|[\w.]+)!)?"
    rf"(?P<cells>{_COLUMN}{_ROW}(?::{_COLUMN}{_ROW})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW})(?![\w(])"
)

_Holder = tuple[Any, str, Worksheet | None]
"""An object, its attribute that holds a formula, and the sheet that the formula is on."""


class Formulas:
    """Every formula of a workbook: in cells, names, charts, conditional formats and validations."""

    def __init__(self, book: openpyxl.Workbook) -> None:
        self._book = book

    def refer_to(self, sheet: Worksheet, row: int | None = None) -> bool:
        """Whether any formula mentions the sheet, or names only cells in that row of it."""
        formulas = [(getattr(holder, attribute), home) for holder, attribute, home in self._holders]
        if row:
            formulas += [(str(area), sheet) for area in _areas_on(sheet)]
        for formula, home in formulas:
            if row is None and sheet.title.replace("'", "''").casefold() in formula.casefold():
                return True
            for found in _REFERENCE.finditer(formula):
                is_in_row = set(re.findall(r"\d+", found["cells"] or "")) == {str(row)}
                if is_in_row and _is_on(sheet, found, home):
                    return True
        return False

    def insert_rows(self, sheet: Worksheet, at: int, count: int) -> None:
        def moved(row: re.Match[str]) -> str:
            return str(int(row[0]) + count) if int(row[0]) >= at else row[0]

        self._rewrite(sheet, lambda cells: re.sub(r"\d+", moved, cells))
        sheet.insert_rows(at, count)

    def delete_row(self, sheet: Worksheet, at: int) -> None:
        """No formula may name only cells of the row."""

        def moved(row: re.Match[str]) -> str:
            ends_a_range = ":" in row.string[: row.start()]
            is_below = int(row[0]) > at or (ends_a_range and int(row[0]) == at)
            return str(int(row[0]) - 1) if is_below else row[0]

        self._rewrite(sheet, lambda cells: re.sub(r"\d+", moved, cells))
        sheet.delete_rows(at)

    def insert_column(self, sheet: Worksheet, at: int) -> None:
        def moved(letters: re.Match[str]) -> str:
            index = column_index_from_string(letters[0])
            return get_column_letter(index + 1) if index >= at else letters[0]

        self._rewrite(sheet, lambda cells: re.sub(r"[A-Z]+", moved, cells))
        sheet.insert_cols(at)
        widths = sheet.column_dimensions
        for index in range(sheet.max_column, at, -1):
            widths[get_column_letter(index)].width = widths[get_column_letter(index - 1)].width

    def _rewrite(self, sheet: Worksheet, move: Callable[[str], str]) -> None:
        def rewritten(formula: str, home: Worksheet | None) -> str:
            def reference(found: re.Match[str]) -> str:
                if not _is_on(sheet, found, home):
                    return found[0]
                return found[0].removesuffix(found["cells"]) + move(found["cells"])

            return _REFERENCE.sub(reference, formula)

        for holder, attribute, home in self._holders:
            setattr(holder, attribute, rewritten(getattr(holder, attribute), home))
        for home in self._book.worksheets:
            for rule in (rule for area in home.conditional_formatting for rule in area.rules):
                rule.formula = [rewritten(formula, home) for formula in rule.formula]
        # Formats are stored under their ranges, so they are added again once those have moved.
        formats, areas = list(sheet.conditional_formatting), _areas_on(sheet)
        for area in areas:
            area.ranges = {CellRange(move(cells.coord)) for cells in area.ranges}
        sheet.conditional_formatting = ConditionalFormattingList()
        for moved in formats:
            for rule in moved.rules:
                sheet.conditional_formatting.add(str(moved.sqref), rule)

    @cached_property
    def _holders(self) -> list[_Holder]:
        names = [(name, "attr_text", None) for name in self._book.defined_names.values()]
        return [*names, *(found for sheet in self._book.worksheets for found in _holders_on(sheet))]


def _areas_on(sheet: Worksheet) -> list[MultiCellRange]:
    """The ranges that are merged, or have a conditional format or a rule for what may be typed."""
    owners = [*sheet.conditional_formatting, *sheet.data_validations.dataValidation]
    return [sheet.merged_cells, *(owner.sqref for owner in owners)]


def _holders_on(sheet: Any) -> Iterator[_Holder]:
    """openpyxl has no public list of a sheet's charts, or of just the cells that exist."""
    for cell in sheet._cells.values():
        if isinstance(cell.value, ArrayFormula):
            yield from ((cell.value, attribute, sheet) for attribute in ("text", "ref"))
        elif cell.data_type == "f" and isinstance(cell.value, str):
            yield cell, "value", sheet
    yield from ((name, "attr_text", sheet) for name in sheet.defined_names.values())
    for rule in sheet.data_validations.dataValidation:
        yield from ((rule, name, sheet) for name in ("formula1", "formula2") if getattr(rule, name))
    plots = (plot for chart in sheet._charts for plot in chart._charts)
    for series in (series for plot in plots for series in plot.series):
        for data in (series.tx, series.cat, series.val, series.xVal, series.yVal):
            sources = (getattr(data, kind, None) for kind in ("numRef", "strRef"))
            yield from ((source, "f", None) for source in sources if source and source.f)


def _is_on(sheet: Worksheet, reference: re.Match[str], home: Worksheet | None) -> bool:
    if not reference["sheet"]:
        return bool(reference["cells"]) and home is sheet
    return reference["sheet"].strip("'").replace("''", "'").casefold() == sheet.title.casefold()
