"""Completing a chosen statement with what the rest of the report says about it."""

from dataclasses import replace

from tools.finance.statements.cover import stated_period
from tools.finance.statements.measures import PER_SHARE, measured_rows
from tools.finance.statements.report import Report
from tools.finance.statements.statement import Statement, Statements
from tools.finance.tables.page import page_tables
from tools.finance.tables.table import Column, Row, Table
from tools.finance.text.periods import Period, earlier_end, fiscal_years
from tools.finance.text.units import whose_currency
from tools.finance.text.wording import pattern, plain, title_kind


def completed(
    report: Report,
    statements: Statements,
    period: Period,
    japanese: bool,
    unit: int | None,
    is_corrected: bool,
) -> Statements:
    """Give each column a unit, a currency and a period, and each row its measure.

    `unit` is the one that the user gave, and `is_corrected` says that they gave `period`.
    """
    tables = [statement.table for statement in statements.values()]
    usual_unit = next((table.unit for table in tables if table.unit), None)
    usual_sign = next(
        (table.currency for table in tables if table.currency), "¥" if japanese else None
    )
    signs = {column.currency or usual_sign for table in tables for column in table.columns}
    codes = {sign: whose_currency(sign, report.text_read()) for sign in signs}

    def complete(statement: Statement) -> Statement:
        table = statement.table
        columns = [
            replace(
                column,
                period=_period(report, column, statement, period, is_corrected),
                unit=unit or column.unit or table.unit or usual_unit or 1,
                currency=codes[column.currency or usual_sign],
            )
            if column.role != "percent"
            else column
            for column in table.columns
        ]
        table = replace(table, columns=columns, rows=_with_whole_subtotals(table.rows))
        table.rows = measured_rows(table, statement.kind)
        if statement.kind == "income" and all(row.measure != PER_SHARE for row in table.rows):
            table.rows += _per_share_rows_below(report, table)
        return replace(statement, table=table, has_unit=bool(usual_unit))

    return {kind: complete(statement) for kind, statement in statements.items()}


def _with_whole_subtotals(rows: list[Row]) -> list[Row]:
    """Join the rows of a subtotal with no label that was set on a new line for each period."""
    joined = rows[:1]
    for row in rows[1:]:
        pairs = list(zip(joined[-1].cells, row.cells, strict=True))
        if row.label or joined[-1].label or any(map(all, pairs)):
            joined.append(row)
        else:
            joined[-1] = replace(row, cells=tuple(first or second for first, second in pairs))
    return joined


def _period(
    report: Report, column: Column, statement: Statement, reported: Period, is_corrected: bool
) -> Period:
    """Complete the column's period, since a header may give only a year, or 当期 or 前期."""
    own, current = stated_period(report, column), statement.column.period
    is_current = statement.index is not None and column is statement.column
    months = (
        None if statement.kind == "balance" else own.months or current.months or reported.months
    )
    if is_current and is_corrected:
        return replace(reported, months=months)
    end = own.end
    if not end and reported.end and not statement.off_cover:
        years_back = current.year - own.year if own.year and current.year else None
        is_same_year = current.year in (None, *fiscal_years(reported.end))
        if is_same_year and (is_current or years_back == 0):
            end = reported.end
        elif is_same_year and years_back and (months or reported.months in (None, 12)):
            end = earlier_end(reported.end, years_back, report.text_so_far())
    return Period(own.year or (end.year if end else None), end, months)


def _per_share_rows_below(report: Report, table: Table) -> list[Row]:
    """The per-share rows that follow an income statement in a small table of their own."""
    last, width = table.rows[-1], len(table.columns)
    names_earnings = pattern("earnings_per_share", "named").search
    bottom = max(cell.box[3] for cell in last.cells if cell)
    for page in (last.page, last.page + 1):
        if page not in report.pages or not names_earnings(plain(report.text(page))):
            continue
        for other in page_tables(report.lines(page), page)[0]:
            columns = other.columns[-width:]
            top = next(cell.box[1] for row in other.rows for cell in row.cells if cell)
            years = zip(table.columns, columns, strict=False)
            agree = all(b.period.year in (None, a.period.year) for a, b in years)
            is_dated = len({column.period.year for column in columns}) > 1
            if (
                (page, top) < (last.page, bottom)
                or len(columns) < width
                or (is_dated and not agree)
            ):
                continue
            if title_kind(other.title) not in (None, "income") or _is_a_note(other):
                return []
            rows = [replace(row, cells=row.cells[-width:]) for row in other.rows]
            rows = measured_rows(replace(other, columns=columns, rows=rows), "income")
            if found := [index for index, row in enumerate(rows) if row.measure == PER_SHARE]:
                start = max((i + 1 for i in range(found[0]) if not rows[i].is_heading), default=0)
                return rows[start : found[-1] + 1]
    return []


def _is_a_note(table: Table) -> bool:
    return any(map(pattern("in_the_notes").search, table.heading))
