"""A statement, and which of its columns hold the current and the earlier periods."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from tools.finance.statements.report import Report
from tools.finance.statements.structure import Structure
from tools.finance.tables.table import Column, Row, Table
from tools.finance.text.vocabulary import OUTLINES, Field, Kind
from tools.finance.text.wording import first_named, fold, is_japanese, pattern, title_kind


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

    @cached_property
    def names(self) -> list[str]:
        """The rows' labels in the form in which they are matched."""
        names, ending = [], ""
        for row in self.table.rows:
            name = fold(row.label)
            if row.is_heading:
                # Discontinued operations may repeat the three totals' labels, under a heading.
                is_apart = pattern("discontinued_flows").fullmatch(name)
                ending = "discontinuedoperations" if is_apart else ""
            names.append(name + ending if name.endswith("activities") else name)
        return names

    @cached_property
    def choices(self) -> dict[int, tuple[Field, Any]]:
        """Each field that has been looked for and the result, by the field's `id`."""
        return {}

    @cached_property
    def structure(self) -> Structure:
        return Structure(self.table.rows, period_columns(self))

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
    # An interim report may add the last twelve months to its year to date.
    latest = max((recency(c)[0] for _, c in filled), default=None)
    lengths = {c.period.months for _, c in filled if c.period.end == latest}
    if 9 in lengths or lengths >= {3, 6}:
        filled = [(i, c) for i, c in filled if c.period.months != 12]
    if lengths & {3, 6, 9, 12}:  # A young company may add all the time since its inception.
        filled = [(i, c) for i, c in filled if (c.period.months or 0) <= 12]
    best = max(filled, key=lambda pair: _preference(pair[1], table), default=None)
    return best[0] if best else None


def rival_column(statement: Statement) -> Column | None:
    """Another column with other figures, which the headers cannot tell from the current one."""
    table = statement.table
    preference = _preference(statement.column, table)
    for index, column in enumerate(table.columns):
        is_alike = column.role == "amount" and column.period.year
        if not is_alike or _preference(column, table) != preference:
            continue
        pairs = [(row.values[statement.index or 0], row.values[index]) for row in table.rows]
        differing = sum(bool(ours and theirs and ours != theirs) for ours, theirs in pairs)
        if 2 * differing > len(pairs):
            return column
    return None


def period_columns(statement: Statement) -> list[int]:
    """The current column, then one for each earlier period of the same length, newest first."""
    if statement.index is None:
        return []
    table, current = statement.table, statement.column
    best: dict[date, int] = {}
    is_parents = _scope("", current.header) == "parent"
    for index, column in enumerate(table.columns):
        is_alike = (column.role, column.currency) == ("amount", current.currency)
        is_alike &= (_scope("", column.header) == "parent") == is_parents
        is_dated = column.period.year or _says(column, "prior")
        is_earlier = not column.period.year or recency(column)[0] < recency(current)[0]
        if is_alike and is_dated and is_earlier and column.period.months == current.period.months:
            rival = best.setdefault(recency(column)[0], index)
            if _preference(column, table) > _preference(table.columns[rival], table):
                best[recency(column)[0]] = index
    return [statement.index, *(best[end] for end in sorted(best, reverse=True))]


def _preference(column: Column, table: Table) -> tuple[object, ...]:
    is_current, is_whole = (
        _leaning(column, "current", "prior"),
        _leaning(column, "total", "partial"),
    )
    is_as_reported = not pattern("restatement").search(column.header)
    # A translation for the reader's convenience is given for one period only.
    in_its_currency = sum(other.currency == column.currency for other in table.columns)
    scope = {"consolidated": 1, "parent": -1}.get(_scope("", column.header) or "", 0)
    traits = is_current, is_as_reported, is_whole, scope, in_its_currency
    return is_current >= 0, recency(column), *traits


def _leaning(column: Column, towards: str, away: str) -> int:
    """1 or -1 if the header says only one of the two, and otherwise 0."""
    if _says(column, towards) == _says(column, away):
        return 0
    return 1 if _says(column, towards) else -1


def recency(column: Column) -> tuple[date, int]:
    period = column.period
    return period.end or date(period.year or 1, 12, 31), period.months or 12


def _says(column: Column, what: str) -> bool:
    return bool(pattern("columns", what).search(column.header))


def count_signs(table: Table, kind: Kind) -> int:
    return _matched(OUTLINES[kind].signs, table.rows)


def is_unfinished(table: Table, kind: str | None) -> bool:
    """Whether a statement of this kind has yet to reach its last lines."""
    ends = next((outline.ends for name, outline in OUTLINES.items() if name == kind), [])
    return _matched(ends, [row for row in table.rows if not row.is_heading]) < len(ends)


def _matched(patterns: list[re.Pattern[str]], rows: list[Row]) -> int:
    labels = [fold(row.label) for row in rows]
    return sum(any(map(pattern.fullmatch, labels)) for pattern in patterns)
