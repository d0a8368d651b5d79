"""A report's tables, with those that run over a page or a panel joined."""

import re
from collections.abc import Iterable
from dataclasses import replace

from tools.finance.statements.report import Report
from tools.finance.statements.statement import is_unfinished
from tools.finance.tables.page import page_tables, text_of
from tools.finance.tables.table import Column, Table
from tools.finance.text.periods import period_of, western, year_in
from tools.finance.text.units import unit_in
from tools.finance.text.wording import first_named, fold, pattern, title_kind
from tools.pdf.geometry.boxes import Line

MAX_BLANK_PAGES = 2
TAIL_LINES = 8
"""How far above the foot of a page a title may stand, to belong to the next page's table."""


class TableReader:
    """Reads tables page by page, and joins those that continue. Pass pages in ascending order."""

    def __init__(self, report: Report) -> None:
        self.tables: list[Table] = []
        self._report = report
        self._page = 0
        self._carried: list[str] = []

    def read(self, pages: Iterable[int]) -> list[Table]:
        for page in pages:
            carried = self._carried if self._follows(self._page, page) else []
            # Only a title is carried over: the rest is the footer, or the last table's notes.
            titles = [i for i, line in enumerate(carried) if title_kind(line)]
            carried = (
                carried[titles[-1] :] if titles and len(carried) - titles[-1] < TAIL_LINES else []
            )
            found, below = page_tables(self._report.lines(page), page, carried)
            if (
                not found
                and self._report.is_blank(page)
                and not any(map(title_kind, below[len(carried) :]))
            ):
                continue
            self._carried = below
            if carried and found and not any(column.header for column in found[0].columns):
                found, self._carried = page_tables(self._with_header(page), page, carried)
            self._page = page
            for table in found:
                table.ocr = page in self._report.scanned
                table.columns = [self._redated(column) for column in table.columns]
                self._add(table)
        return self.tables

    @property
    def ended_with_a_title(self) -> bool:
        return any(map(title_kind, self._carried))

    def _follows(self, page: int, later: int) -> bool:
        """Whether only blank pages, if any, lie between the two."""
        between = range(page + 1, later)
        return len(between) <= MAX_BLANK_PAGES and all(map(self._report.is_blank, between))

    def _redated(self, column: Column) -> Column:
        """A page alone may not show whether 6/1/2026 is in June, but the whole report may."""
        header = self._report.with_clear_dates(column.header)
        if header == column.header:
            return column
        period = period_of(header)
        return replace(column, period=replace(period, months=period.months or column.period.months))

    def _with_header(self, page: int) -> list[Line]:
        """The page's lines, preceded by any column headers left at the end of the page before."""
        lines, tail = self._report.lines(page), self._report.lines(self._page)[-TAIL_LINES:]
        titles = [index for index, line in enumerate(tail) if title_kind(text_of(line))]
        dated = [index for index, line in enumerate(tail) if year_in(western(text_of(line)))]
        if not titles or not dated or dated[-1] <= titles[-1]:
            return lines
        header = tail[titles[-1] + 1 : dated[-1] + 1]
        shift = lines[0][0].top - header[-1][0].bottom - 1
        moved = [
            [c._replace(top=c.top + shift, bottom=c.bottom + shift) for c in h] for h in header
        ]
        return moved + lines

    def _add(self, table: Table) -> None:
        last = self.tables[-1] if self.tables else None
        last = last if last and self._follows(last.pages[-1], table.page) else None
        if last and _repeats(last, table):
            table.title = f"{last.title} {table.title}".strip()
        elif last and self._continues(last, table):
            _append(last, table)
            return
        self.tables.append(table)

    def _continues(self, first: Table, second: Table) -> bool:
        if not _same_columns(first.columns, second.columns):
            return False
        if second.unit and first.unit and second.unit != first.unit:
            return False
        kind = title_kind(first.title)
        if title_kind(second.title):
            scopes = {first_named("scope", table.title) for table in (first, second)}
            again = _first_label(first) == _first_label(second)
            same = _bare(first.title) == _bare(second.title) or is_unfinished(first, kind)
            return title_kind(second.title) == kind and len(scopes) == 1 and same and not again
        if is_unfinished(first, kind):
            return True
        if second.page == first.pages[-1]:
            return not second.title
        running = {_bare(text_of(line)) for line in self._report.lines(first.pages[-1])}
        news = [line for line in second.heading if _bare(line) not in running]
        return all(pattern("table_furniture").search(line) or unit_in([line]) for line in news)


def _repeats(first: Table, second: Table) -> bool:
    """Whether `second` repeats the lines of `first` under one title, as for a quarter and year."""
    if title_kind(second.title):
        return False
    a, b = ({fold(row.label) for row in table.rows} for table in (first, second))
    return bool(title_kind(first.title)) and len(a & b) >= max(len(a) / 2, 3)


def _same_columns(first: list[Column], second: list[Column]) -> bool:
    return len(first) == len(second) and all(
        b.period.year is None
        or (
            (a.period.year == b.period.year and _agree(a.period.end, b.period.end))
            and _agree(a.period.months, b.period.months)
        )
        for a, b in zip(first, second, strict=True)
    )


def _agree(a: object, b: object) -> bool:
    return a is None or b is None or a == b


def _bare(line: str) -> str:
    return re.sub(r"[\W\d]", "", pattern("continued").sub("", line)).lower()


def _first_label(table: Table) -> str:
    return next((fold(row.label) for row in table.rows if not row.is_heading), "")


def _append(first: Table, second: Table) -> None:
    first.rows += second.rows
    first.ocr |= second.ocr
    first.columns = [
        replace(a, unit=a.unit or b.unit, currency=a.currency or b.currency)
        for a, b in zip(first.columns, second.columns, strict=True)
    ]
