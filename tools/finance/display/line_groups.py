"""The standard lines laid out for reading: a table for each statement, a column for each period."""

from collections.abc import Iterator
from dataclasses import dataclass

from tools.finance.record import Financials, Value
from tools.finance.tables.table import Row, Table
from tools.finance.text.vocabulary import LINE_KINDS, STATEMENT_NAMES
from tools.finance.text.wording import plain


@dataclass(frozen=True)
class LineGroup:
    title: str
    periods: list[str]
    rows: dict[str, list[Value | None]]
    """By the line's name, with one entry for each period."""


def by_periods(financials: Financials) -> Iterator[LineGroup]:
    for kind, title in STATEMENT_NAMES.items():
        lines = {
            name: {period_name(value, index): value for index, value in enumerate(values)}
            for name, values in financials.lines.items()
            if LINE_KINDS[name] == kind
        }
        fullest_first = sorted(lines.values(), key=len, reverse=True)
        periods = list(dict.fromkeys(period for values in fullest_first for period in values))
        if periods:
            rows = {name: list(map(values.get, periods)) for name, values in lines.items()}
            yield LineGroup(title.capitalize(), periods, rows)


def period_name(value: Value, index: int) -> str:
    when = value.period and (value.period.end or value.period.year)
    return str(when) if when else "earlier" if index else "current"


def figure_text(value: object, measure: str) -> str:
    """Format a number with thousands separators, and a per-share amount with two decimals."""
    if not isinstance(value, int | float):
        return ""
    return f"{value:,.2f}" if measure == "per_share" and round(value, 2) == value else f"{value:,}"


def cell_texts(statement: Table, row: Row) -> list[str]:
    """Format a row's figures. A percentage gets its sign, so that it does not look like money."""
    texts = []
    for cell, column in zip(row.cells, statement.columns, strict=True):
        if cell and (column.role == "percent" or "%" in plain(cell.text)):
            texts.append(f"{cell.value:,}%")
        else:
            texts.append(figure_text(cell and cell.value, row.measure))
    return texts
