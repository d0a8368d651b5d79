"""Whether a table is a statement, and which of its columns is the current period."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from tools.finance.cover_date import CoverDate
from tools.finance.report import Report
from tools.finance.tables.page import text_of
from tools.finance.tables.table import Column, Table
from tools.finance.vocabulary import OUTLINES, Kind, count_signs
from tools.finance.wording import first_named, is_japanese, pattern, title_kind

FULL_ROWS = 20
HEAD_LINES = 4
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
    "note": -8,
    "off_cover": -10,
}
"""The points that each trait adds to a table's score, `Statement.merit`."""


@dataclass(frozen=True)
class Statement:
    kind: Kind
    table: Table
    index: int | None
    """The index of the current period's column, or None if the headers do not identify it."""
    scope: str | None
    """`consolidated`, `parent`, or None if the title does not say."""
    merit: float
    """A score for how likely the table is to be the primary statement and not a summary."""
    cites_notes: bool
    in_a_note: bool = False
    off_cover: bool = False
    """Whether its period is not the one that the cover names."""
    rival_page: int | None = None
    """The page of an equally good table that has different figures for the same period."""
    has_unit: bool = True

    @property
    def column(self) -> Column:
        return self.table.columns[self.index or 0]

    @property
    def is_set_aside(self) -> bool:
        return self.in_a_note and self.off_cover and self.index is None

    @property
    def is_parents(self) -> bool:
        """Whether it covers only the parent company, as a Japanese title without 連結 implies."""
        title = self.table.title
        unsaid = self.scope is None and is_japanese(title) and bool(title_kind(title))
        return self.scope == "parent" or unsaid


Statements = dict[Kind, Statement]


def as_statements(report: Report, table: Table, cover: CoverDate) -> Iterator[Statement]:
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
        scope = scope_of(report, table, index)
        footer = pattern("refers_to_notes").search(report.text(table.pages[-1]))
        cites_notes = table.has_notes or bool(footer)
        in_a_note = _is_in_a_note(report, table)
        off_cover = index is not None and cover.rules_out(table.columns[index].period)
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
            "note": in_a_note,
            "off_cover": off_cover,
        }
        merit = sum(MERITS[trait] * times for trait, times in traits.items())
        yield Statement(
            kind, table, index, scope, merit, cites_notes and by_title, in_a_note, off_cover
        )


def _is_in_a_note(report: Report, table: Table) -> bool:
    restates = any(pattern("restatement").search(column.header) for column in table.columns)
    head = map(text_of, report.lines(table.page)[:HEAD_LINES])
    return restates or any(map(pattern("notes_page").search, head))


def scope_of(report: Report, table: Table, index: int | None) -> str | None:
    title = table.title if title_kind(table.title) else ""
    scope = _scope(title, table.columns[index or 0].header)
    is_parents_page = not scope and pattern("parent_page").search(report.text(table.page))
    return "parent" if is_parents_page else scope


def _scope(title: str, header: str) -> str | None:
    named = first_named("scope", title) or first_named("scope", header)
    return "parent" if named == "parent_only" else named


def current_column(table: Table) -> int | None:
    """The index of the column for the latest period. Of those ending that day, the longest."""
    amounts = [(i, column) for i, column in enumerate(table.columns) if column.role == "amount"]
    group = [pair for pair in amounts if _scope("", pair[1].header) != "parent"] or amounts
    filled = [(i, column) for i, column in group if any(row.cells[i] for row in table.rows)]
    if len(filled) > 1 and not any(c.period.year or _says(c, "current") for _, c in filled):
        return None
    if len(filled) > 1 and not any(column.header for _, column in filled):
        return None
    best = max(filled, key=lambda pair: _preference(pair[1]), default=None)
    return best[0] if best else None


def period_columns(statement: Statement) -> list[int]:
    """The current column, then one for each earlier period of the same length, newest first."""
    if statement.index is None:
        return []
    current = statement.column
    best: dict[date, int] = {}
    is_parents = _scope("", current.header) == "parent"
    for index, column in enumerate(statement.table.columns):
        is_alike = (column.role, column.currency) == ("amount", current.currency)
        is_alike &= (_scope("", column.header) == "parent") == is_parents
        is_dated = column.period.year or _says(column, "prior")
        is_earlier = not column.period.year or recency(column)[0] < recency(current)[0]
        if is_alike and is_dated and is_earlier and column.period.months == current.period.months:
            rival = best.setdefault(recency(column)[0], index)
            if _preference(column) > _preference(statement.table.columns[rival]):
                best[recency(column)[0]] = index
    return [statement.index, *(best[end] for end in sorted(best, reverse=True))]


def _preference(column: Column) -> tuple[object, ...]:
    is_current = _says(column, "current") - _says(column, "prior")
    is_whole = _says(column, "total") - _says(column, "partial")
    is_whole -= 2 * bool(pattern("restatement").search(column.header))
    return is_current >= 0, recency(column), is_current, is_whole


def recency(column: Column) -> tuple[date, int]:
    period = column.period
    return period.end or date(period.year or 1, 12, 31), period.months or 12


def _says(column: Column, what: str) -> bool:
    return bool(pattern("columns", what).search(column.header))
