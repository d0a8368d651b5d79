"""A sheet with the years across its columns. A row keeps its place, so formulas stay right."""

import re
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, Self

from openpyxl.styles import Alignment, Border, Font, Side
from openpyxl.worksheet.worksheet import Worksheet

from tools.finance.text.wording import company_key
from tools.finance.workbook.cells import BOLD, GREY, Grid
from tools.finance.workbook.formulas import Formulas
from tools.finance.workbook.sheet import HEADER_ROWS
from tools.finance.workbook.statements import COUNTED_IN, FIGURES, LINE
from tools.finance.workbook.years import Term, YearRow, aligned, label_key

ALL_COMPANIES = ("Standard line", "Company", COUNTED_IN)
"""The headers of the sheet for all companies. One company's has its name, `LINE` and the last."""
_WIDTHS, _YEAR_WIDTH = (26, 70, 18), 14
_FONTS = {
    "title": BOLD,
    "total": BOLD,
    "heading": Font(name="Calibri", size=11, italic=True),
    "source": Font(name="Calibri", size=8, color="595959"),
}
_HEADER = Alignment(horizontal="right", wrap_text=True)
_FITTED = Alignment(horizontal="right", shrink_to_fit=True)
_RULE = Border(top=Side("thin"))
_TERM = re.compile(r"(?:(\d\d?) months to )?((?:19|20)\d\d)(?:-(\d\d))?")


class YearSheet(Grid):
    def __init__(self, cells: Worksheet, header_row: int, named: list[int]) -> None:
        """`named` has the columns of a row's section, label and unit."""
        super().__init__(cells)
        self.header_row, self._named = header_row, named

    @classmethod
    def new(cls, cells: Worksheet, company: str | None) -> Self:
        sheet = cls(cells, 1, [1, 2, 3])
        headers = (company, LINE, COUNTED_IN) if company else ALL_COMPANIES
        for column, (header, width) in enumerate(zip(headers, _WIDTHS, strict=True), 1):
            sheet.write(1, column, header)
            sheet.set_width(column, width if company else min(width, 36))
            sheet.fit(column, header)
            cells.cell(1, column).font = BOLD
        cells.row_dimensions[1].height = 30  # "9 months to 2025-12" takes two lines.
        cells.freeze_panes = "D2"
        return sheet

    @classmethod
    def recognised(cls, cells: Worksheet) -> Self | None:
        rows = cells.iter_rows(max_row=min(HEADER_ROWS, cells.max_row), values_only=True)
        for number, row in enumerate(rows, 1):
            if COUNTED_IN in row and FIGURES not in row:
                first = next(filter(None, row))
                headers = ALL_COMPANIES if first == ALL_COMPANIES[0] else (first, LINE, COUNTED_IN)
                if first not in (LINE, COUNTED_IN) and all(header in row for header in headers):
                    return cls(cells, number, [row.index(header) + 1 for header in headers])
        return None

    @property
    def company(self) -> str | None:
        """None on the sheet for all companies."""
        first = self.read(self.header_row, self._named[0])
        return None if first == ALL_COMPANIES[0] else str(first)

    def rename(self, company: str) -> None:
        self.write(self.header_row, self._named[0], company)

    def show(self, rows: list[YearRow], before: list[YearRow], formulas: Formulas) -> None:
        """Write `rows`. `before` is what the sheet was last made from: the rest is the user's."""
        terms = {term for row in rows for term in row.figures}
        old_terms = {term for row in before for term in row.figures}
        columns = self._with_columns(terms, formulas)
        columns = {term: column for term, column in columns.items() if term in terms | old_terms}
        numbers = self._held(columns)
        places = {row: numbers.pop(held) for row, held in aligned(rows, list(numbers)).items()}
        gone = {numbers[held] for held in aligned(before, list(numbers)).values()}
        for number in sorted(gone, reverse=True):
            for column in (*self._named, *columns.values()):
                self.write(number, column, None)
            is_empty = all(cell.value is None for cell in self.cells[number])
            if is_empty and not formulas.refer_to(self.cells, number):
                formulas.delete_row(self.cells, number)
                places = {row: n - 1 if n > number else n for row, n in places.items()}
                self.was_rearranged = True
        for term in (old_terms - terms) & columns.keys():
            self.write(self.header_row, columns[term], None)
        self._place(rows, places, formulas)
        for row in rows:
            self._write_row(places[row], row, columns)

    def _with_columns(self, terms: set[Term], formulas: Formulas) -> dict[Term, int]:
        """Give each term a column, in order of time, and return the columns of all terms."""
        columns: dict[Term, int] = {}
        for column in range(self._named[-1] + 1, self.cells.max_column + 1):
            if found := _TERM.fullmatch(str(self.read(self.header_row, column))):
                term = Term(bool(found[1]), int(found[2]), int(found[3] or 0), int(found[1] or 12))
                columns.setdefault(term, column)
        for term in sorted(terms - columns.keys()):
            earlier = [column for other, column in columns.items() if other < term]
            at = max(earlier, default=self._named[-1]) + 1
            if at <= self.cells.max_column:
                formulas.insert_column(self.cells, at)
                columns = {other: n + 1 if n >= at else n for other, n in columns.items()}
                self.was_rearranged = True
            columns[term] = at
            self.write(self.header_row, at, term.title, decimals=None)
            cell = self.cells.cell(self.header_row, at)
            cell.font, cell.alignment = BOLD, _HEADER
            self.set_width(at, _YEAR_WIDTH)
        return columns

    def _held(self, columns: dict[Term, int]) -> dict[YearRow, int]:
        """The rows that are on the sheet, with their numbers."""
        key: Callable[[str], str] = label_key if self.company else company_key
        held, heading = {}, ""
        for number in range(self.header_row + 1, self.cells.max_row + 1):
            section, label, unit = (str(self.read(number, at) or "") for at in self._named)
            values = {term: self.read(number, column) for term, column in columns.items()}
            figures = {term: value for term, value in values.items() if value is not None}
            if section:
                held[YearRow(section, label, unit, figures, {key(label)}, heading)] = number
                if not unit and self.company:
                    heading = "" if figures else key(label)
        return held

    def _place(self, rows: list[YearRow], places: dict[YearRow, int], formulas: Formulas) -> None:
        """Add each new row to `places`, below the row that it follows."""
        last = self.header_row
        for is_placed, run in groupby(rows, set(places).__contains__):
            new = list(run)
            if not is_placed:
                if last < self.cells.max_row:
                    formulas.insert_rows(self.cells, last + 1, len(new))
                    places |= {row: n + len(new) for row, n in places.items() if n > last}
                    self.was_rearranged = True
                places |= {row: number for number, row in enumerate(new, last + 1)}
                self.cells.cell(places[new[-1]], self._named[0])  # So that `max_row` counts them.
            last = places[new[-1]]

    def _write_row(self, number: int, row: YearRow, columns: dict[Term, int]) -> None:
        decimals = 2 if _is_small(row.figures.values()) or row.unit.endswith("a share") else 1
        words = zip(self._named, (row.section, row.label, row.unit), strict=True)
        figures = ((column, row.figures.get(term)) for term, column in columns.items())
        for column, value in (*words, *figures):
            cell = self.cells.cell(number, column)
            is_new = not cell.has_style
            self.write(number, column, value, decimals)
            if not is_new:
                continue
            if row.style in _FONTS and (column != self._named[0] or row.style == "title"):
                cell.font = _FONTS[row.style]
            if row.style == "title":
                cell.fill = GREY
            elif row.style == "first":
                cell.border = _RULE
            elif row.style == "source" and column not in self._named:
                cell.alignment = _FITTED


def _is_small(figures: Iterable[Any]) -> bool:
    """Whether one decimal of a million would hide most of the row's digits."""
    return all(isinstance(f, int | float) and abs(f) < 10 for f in figures) and any(
        round(f, 1) != f for f in figures
    )
