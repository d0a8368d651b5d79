"""Completing a chosen statement with what the rest of the report says about it."""

from dataclasses import replace
from datetime import date

from tools.finance.corrections import Corrections
from tools.finance.measures import PER_SHARE, measured_rows
from tools.finance.per_share import rows_below
from tools.finance.periods import Period, as_date
from tools.finance.report import Report
from tools.finance.statements import Statement, Statements
from tools.finance.tables.table import Column, Row
from tools.finance.units import whose_currency
from tools.finance.wording import pattern

FIXED_DAY = 20
"""A period that ends on the last day of a month, or on this day, does so every year."""


def completed(
    report: Report, statements: Statements, period: Period, japanese: bool, corrections: Corrections
) -> Statements:
    """Give each column a unit, a currency and a period, and each row its measure."""
    tables = [each.table for each in statements.values()]
    usual_unit = next((table.unit for table in tables if table.unit), None)
    usual_sign = next(
        (table.currency for table in tables if table.currency), "¥" * japanese or None
    )
    signs = {column.currency or usual_sign for table in tables for column in table.columns}
    codes = {sign: whose_currency(sign, report.text_so_far()) for sign in signs}

    def complete(statement: Statement) -> Statement:
        table = statement.table
        columns = [
            replace(
                column,
                period=_period(column, statement, period, bool(corrections.period)),
                unit=corrections.unit or column.unit or table.unit or usual_unit or 1,
                currency=codes[column.currency or usual_sign],
            )
            if column.role != "percent"
            else column
            for column in table.columns
        ]
        table = replace(table, columns=columns, rows=_without_footer(table.rows))
        table.rows = measured_rows(table, statement.kind == "income")
        if statement.kind == "income" and all(row.measure != PER_SHARE for row in table.rows):
            table.rows += rows_below(report, table)
        return replace(statement, table=table, has_unit=bool(usual_unit))

    return {kind: complete(statement) for kind, statement in statements.items()}


def _without_footer(rows: list[Row]) -> list[Row]:
    """Drop the footer rows: a reference to the notes, and perhaps a name and page number."""
    last = max(index for index, row in enumerate(rows) if not row.is_heading)
    is_below_notes = last > 1 and pattern("refers_to_notes").search(rows[last - 1].label)
    if is_below_notes and rows[last - 1].is_heading and sum(map(bool, rows[last].cells)) == 1:
        last = max((i for i, row in enumerate(rows[:last]) if not row.is_heading), default=last)
    return rows[: last + 1]


def _period(column: Column, statement: Statement, report: Period, is_corrected: bool) -> Period:
    """Complete the column's period, since a header may give only a year, or 当期 or 前期."""
    own, current = column.period, statement.column.period
    is_current = statement.index is not None and column is statement.column
    months = None if statement.kind == "balance" else own.months or current.months or report.months
    if is_current and is_corrected:
        return replace(report, months=months)
    end = own.end
    if not end and report.end and not statement.off_cover:
        years_back = current.year - own.year if own.year and current.year else None
        is_same_year = current.year in (
            None,
            report.end.year,
            report.end.year - (report.end.month <= 6),
        )
        if is_same_year and (is_current or years_back == 0):
            end = report.end
        elif is_same_year and years_back and (months or report.months == 12):
            end = _years_before(report.end, years_back)
    return Period(own.year or (end.year if end else None), end, months)


def _years_before(end: date, years: int) -> date | None:
    """The period's end `years` earlier, or None for a 52-week year, whose last day varies."""
    if end == as_date(end.year, end.month, None):
        return as_date(end.year - years, end.month, None)
    return end.replace(year=end.year - years) if end.day == FIXED_DAY else None
