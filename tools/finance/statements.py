"""Whether a table is a statement, and which of its columns is the current period."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from tools.finance.report import Report
from tools.finance.tables.table import Column, Table
from tools.finance.vocabulary import OUTLINES, Kind, count_signs
from tools.finance.wording import first_named, is_japanese, pattern, title_kind

FULL_ROWS = 20
TITLED_ROWS, UNTITLED_ROWS = 5, 9
MERITS = {
    "any": 6,
    "sign": 1,
    "row": 0.5,
    "title": 9,
    "notes": 2,
    "consolidated": 5,
    "parent": -8,
    "summary": -10,
    "undated": -6,
}
"""What each trait adds to a table's claim to be the primary statement."""


@dataclass(frozen=True)
class Statement:
    kind: Kind
    table: Table
    index: int | None
    """Of the current period's column, if the headers tell which it is."""
    scope: str | None
    """`consolidated`, `parent`, or None if the title does not say."""
    merit: float
    """How much it looks like the real thing, and not a summary of it."""
    cites_notes: bool

    @property
    def column(self) -> Column:
        return self.table.columns[self.index or 0]

    @property
    def is_parents(self) -> bool:
        """In Japanese, a title without 連結 is the parent's own."""
        title = self.table.title
        unsaid = self.scope is None and is_japanese(title) and bool(title_kind(title))
        return self.scope == "parent" or unsaid


Statements = dict[Kind, Statement]


def as_statements(report: Report, table: Table) -> Iterator[Statement]:
    titled = title_kind(table.title)
    rows = sum(not row.is_heading for row in table.rows)
    signs = {kind: count_signs(table, kind) for kind in OUTLINES}
    in_the_notes = any(map(pattern("in_the_notes").search, table.heading))
    may_lack_title = not titled and rows >= UNTITLED_ROWS and not in_the_notes
    for kind, count in signs.items():
        by_title = titled == kind and (count >= 2 or (count == 1 and rows >= TITLED_ROWS))
        by_lines = may_lack_title and count >= 3 and (kind == "cash_flow" or signs["cash_flow"] < 2)
        if not (by_title or by_lines):
            continue
        index = current_column(table)
        scope = _scope(table.title if by_title else "", table.columns[index or 0].header)
        if not scope and pattern("parent_page").search(report.text(table.page)):
            scope = "parent"
        footer = pattern("refers_to_notes").search(report.text(table.pages[-1]))
        cites_notes = table.has_notes or bool(footer)
        traits = {
            "any": True,
            "sign": count,
            "row": min(rows, FULL_ROWS),
            "title": by_title,
            "notes": cites_notes,
            "consolidated": scope == "consolidated",
            "parent": scope == "parent",
            "summary": bool(pattern("not_primary").search(table.title)),
            "undated": index is None,
        }
        merit = sum(MERITS[trait] * times for trait, times in traits.items())
        yield Statement(kind, table, index, scope, merit, cites_notes and by_title)


def _scope(title: str, header: str) -> str | None:
    named = first_named("scope", title) or first_named("scope", header)
    return "parent" if named == "parent_only" else named


def current_column(table: Table) -> int | None:
    """The latest period, and of those that end on that day the longest."""
    amounts = [(i, column) for i, column in enumerate(table.columns) if column.role == "amount"]
    group = [pair for pair in amounts if _scope("", pair[1].header) != "parent"] or amounts
    filled = [(i, column) for i, column in group if any(row.cells[i] for row in table.rows)]
    if len(filled) > 1 and not any(c.period.year or _says(c, "current") for _, c in filled):
        return None
    if len(filled) > 1 and not any(column.header for _, column in filled):
        return None
    best = max(filled, key=lambda pair: _preference(pair[1]), default=None)
    return best[0] if best else None


def _preference(column: Column) -> tuple[object, ...]:
    is_current = _says(column, "current") - _says(column, "prior")
    is_whole = _says(column, "total") - _says(column, "partial")
    return is_current >= 0, recency(column), is_current, is_whole


def recency(column: Column) -> tuple[date, int]:
    period = column.period
    return period.end or date(period.year or 1, 12, 31), period.months or 12


def _says(column: Column, what: str) -> bool:
    return bool(pattern("columns", what).search(column.header))
