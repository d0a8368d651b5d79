"""Choosing the primary statements from all the tables that look like statements."""

from dataclasses import replace

from tools.finance.periods import days_in, western
from tools.finance.statements import Statement, Statements, recency
from tools.finance.vocabulary import OUTLINES
from tools.finance.wording import fold, is_japanese

NEARBY_PAGES = 8
STALE_DAYS = 60
# Thresholds for `Statement.merit`: a primary statement's score, then a small and a large gap.
PRIMARY = 22
CLOSE, FAR = 2, 6


def best_set(candidates: list[Statement]) -> Statements:
    """Choose the best group of nearby statements, since primary ones are printed together."""
    consolidated = {
        each.kind for each in candidates if each.scope == "consolidated" and each.merit > PRIMARY
    }
    if len(consolidated) > 1:  # Prefer these even if the parent company's set is more complete.
        candidates = [each for each in candidates if not each.is_parents]
    best: Statements = {}
    for anchor in candidates:
        near = [
            each
            for each in candidates
            if abs(each.table.page - anchor.table.page) <= NEARBY_PAGES
            and _belong_together(anchor, each)
        ]
        group: Statements = {}
        for kind in OUTLINES:
            if rivals := [each for each in near if each.kind == kind]:
                group[kind] = _most_current(rivals)
        if _rank(group) > _rank(best) + CLOSE or _supersedes(group, best):
            best = group
    return _without_stale({kind: _with_rival(each, candidates) for kind, each in best.items()})


def _with_rival(chosen: Statement, candidates: list[Statement]) -> Statement:
    """Set `rival_page` if a similar statement has other figures, as in a two-company filing."""
    for other in candidates:
        is_alike = (other.kind, other.scope) == (chosen.kind, chosen.scope) and other is not chosen
        is_dated = None not in (other.index, chosen.index)
        if not is_alike or not is_dated or other.merit <= chosen.merit - FAR:
            continue
        ours, theirs = _figures(chosen), _figures(other)
        shared = ours.keys() & theirs.keys()
        differing = sum(ours[label] != theirs[label] for label in shared)
        same_period = recency(other.column) == recency(chosen.column)
        same_money = (other.column.unit, other.column.currency) == (
            chosen.column.unit,
            chosen.column.currency,
        )
        if same_period and same_money and len(shared) > len(ours) / 2 and differing:
            return replace(chosen, rival_page=other.table.page)
    return chosen


def _figures(statement: Statement) -> dict[str, object]:
    cells = ((row.label, row.cells[statement.index or 0]) for row in reversed(statement.table.rows))
    return {fold(label): abs(cell.value) for label, cell in cells if cell and label}


def _without_stale(group: Statements) -> Statements:
    """Clear the current column of outdated statements, so that no figure is taken from them.

    This happens when each period has its own table and the current period's table was missed.
    """
    ends = {
        kind: end
        for kind, each in group.items()
        if (end := each.column.period.end) and _has_a_day(each.column.header)
    }
    stale = {kind for kind, end in ends.items() if (max(ends.values()) - end).days > STALE_DAYS}
    if any(not each.off_cover and each.index is not None for each in group.values()):
        stale |= {kind for kind, each in group.items() if each.off_cover and each.in_a_note}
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
    top = max(each.merit for each in rivals)
    serious = [each for each in rivals if each.merit > top - FAR]
    latest = max(recency(each.column) for each in serious)
    current = [each for each in serious if recency(each.column) == latest]
    top = max(each.merit for each in current)
    return next(each for each in current if each.merit > top - CLOSE)
