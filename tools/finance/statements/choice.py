"""Choosing the primary statements from all the tables that look like statements."""

from collections.abc import Iterator
from dataclasses import replace

from tools.finance.statements.cover import CoverDate
from tools.finance.statements.report import Report
from tools.finance.statements.statement import (
    Statement,
    Statements,
    count_signs,
    current_column,
    recency,
    scope_of,
)
from tools.finance.tables.page import text_of
from tools.finance.tables.table import Number, Row, Table
from tools.finance.text.periods import days_in, western
from tools.finance.text.vocabulary import OUTLINES
from tools.finance.text.wording import fold, is_japanese, pattern, title_kind

NEARBY_PAGES = 8
STALE_DAYS = 60
# Thresholds for `Statement.merit`: a primary statement's score, then a small and a large gap.
PRIMARY = 22
CLOSE, FAR = 2, 6
FULL_ROWS = 20
HEAD_LINES = 4
TITLED_ROWS, UNTITLED_ROWS = 5, 9
UNTITLED_SIGNS = 3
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


def as_statements(report: Report, table: Table, cover: CoverDate) -> Iterator[Statement]:
    titled = title_kind(table.title)
    rows = sum(not row.is_heading for row in table.rows)
    signs = {kind: count_signs(table, kind) for kind in OUTLINES}
    in_the_notes = any(map(pattern("in_the_notes").search, table.heading))
    may_lack_title = not titled and rows >= UNTITLED_ROWS and not in_the_notes
    for kind, count in signs.items():
        by_title = titled == kind and (count >= 2 or (count == 1 and rows >= TITLED_ROWS))
        by_lines = (
            may_lack_title
            and count >= UNTITLED_SIGNS
            and (kind == "cash_flow" or signs["cash_flow"] < 2)
        )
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


def best_set(candidates: list[Statement]) -> Statements:
    """Choose the best group of nearby statements, since primary ones are printed together."""
    consolidated = {
        statement.kind
        for statement in candidates
        if statement.scope == "consolidated" and statement.merit > PRIMARY
    }
    if len(consolidated) > 1:  # Prefer these even if the parent company's set is more complete.
        candidates = [statement for statement in candidates if not statement.is_parents]
    best: Statements = {}
    for anchor in candidates:
        near = [
            statement
            for statement in candidates
            if abs(statement.table.page - anchor.table.page) <= NEARBY_PAGES
            and _belong_together(anchor, statement)
        ]
        group: Statements = {}
        for kind in OUTLINES:
            if rivals := [statement for statement in near if statement.kind == kind]:
                group[kind] = _most_current(rivals)
        if _rank(group) > _rank(best) + CLOSE or _supersedes(group, best):
            best = group
    if best.keys() >= {"income", "cash_flow"}:
        best["cash_flow"] = _for_the_period_of(best["income"], best["cash_flow"])
    return _without_stale(
        {kind: _with_rival(statement, candidates) for kind, statement in best.items()}
    )


def _for_the_period_of(income: Statement, flows: Statement) -> Statement:
    """An interim report may also give its cash flows for the last twelve months."""
    periods = [column.period if column.role == "amount" else None for column in flows.table.columns]
    wanted = income.column.period
    if flows.column.period == replace(wanted, months=12) != wanted and wanted in periods:
        return replace(flows, index=periods.index(wanted))
    return flows


def _with_rival(chosen: Statement, candidates: list[Statement]) -> Statement:
    """Set `rival_page` if a similar statement has other figures, as in a two-company filing."""
    for other in candidates:
        is_alike = (other.kind, other.scope) == (chosen.kind, chosen.scope) and other is not chosen
        is_dated = None not in (other.index, chosen.index)
        if not is_alike or not is_dated or other.merit <= chosen.merit - FAR:
            continue
        same_period = recency(other.column) == recency(chosen.column)
        same_money = (other.column.unit, other.column.currency) == (
            chosen.column.unit,
            chosen.column.currency,
        )
        if same_period and same_money and _contradicts(other, chosen):
            return replace(chosen, rival_page=other.table.page)
    return chosen


def _contradicts(other: Statement, chosen: Statement) -> bool:
    """Whether `other` has the same lines and another subtotal. A summary keeps the subtotals."""
    ours, theirs = _figures(chosen), _figures(other)
    shared = {fold(row.label) for row in ours} & {fold(row.label) for row in theirs}
    if len(shared) <= len({fold(row.label) for row in ours}) / 2:
        return False
    differing = {
        row
        for row, figure in ours.items()
        if fold(row.label) in shared and all(abs(figure - near) > 1 for near in theirs.values())
    }
    if not differing:
        return False
    subtotals = {chosen.table.rows[at] for at in chosen.structure.subtotals}
    return not subtotals or bool(subtotals & differing)


def _figures(statement: Statement) -> dict[Row, Number]:
    cells = ((row, row.cells[statement.index or 0]) for row in statement.table.rows)
    return {row: abs(cell.value) for row, cell in cells if cell and row.label}


def _without_stale(group: Statements) -> Statements:
    """Clear the current column of outdated statements, so that no figure is taken from them.

    This happens when each period has its own table and the current period's table was missed.
    """
    ends = {
        kind: end
        for kind, statement in group.items()
        if (end := statement.column.period.end) and _has_a_day(statement.column.header)
    }
    stale = {kind for kind, end in ends.items() if (max(ends.values()) - end).days > STALE_DAYS}
    if any(not statement.off_cover and statement.index is not None for statement in group.values()):
        stale |= {
            kind for kind, statement in group.items() if statement.off_cover and statement.in_a_note
        }
    return {kind: replace(s, index=None) if kind in stale else s for kind, s in group.items()}


def _has_a_day(header: str) -> bool:
    return any(year and day for year, _, day in days_in(western(header)))


def _belong_together(anchor: Statement, other: Statement) -> bool:
    if other.scope is None and not is_japanese(other.table.title):
        return anchor.scope != "parent"
    return other.scope == anchor.scope


def _rank(group: Statements) -> float:
    return sum(statement.merit for statement in group.values())


def _supersedes(group: Statements, best: Statements) -> bool:
    """Whether `group` scores about as well as `best` and covers a later or longer period."""
    shared = [
        (recency(group[kind].column), recency(best[kind].column)) for kind in group & best.keys()
    ]
    newer = all(a >= b for a, b in shared) and any(a > b for a, b in shared)
    return newer and _rank(group) > _rank(best) - CLOSE


def _most_current(rivals: list[Statement]) -> Statement:
    top = max(statement.merit for statement in rivals)
    serious = [statement for statement in rivals if statement.merit > top - FAR]
    latest = max(recency(statement.column) for statement in serious)
    current = [statement for statement in serious if recency(statement.column) == latest]
    top = max(statement.merit for statement in current)
    return next(statement for statement in current if statement.merit > top - CLOSE)
