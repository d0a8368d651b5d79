"""Checking that a statement's subtotals add up.

Statements do not say which rows a subtotal covers. So that is learned from a column in which it
does add up, and the same rows must then add up in every other column.
"""

from collections.abc import Iterator

from tools.finance.fields.rows import last_digit
from tools.finance.record import Check
from tools.finance.statements.measures import MONEY
from tools.finance.statements.statement import Statement, period_columns
from tools.finance.tables.table import Number, Row
from tools.finance.text.wording import fold, pattern

MAX_TERMS = 60
CONVINCING = 20
"""A subtotal's rows are trusted only if it is more than this many times its rounding error and
is not a round number. Otherwise the rows may add up by chance."""


def check_subtotals(statement: Statement) -> Iterator[Check]:
    """One check for each subtotal, with the largest difference among its periods."""
    rows = [row for row in statement.table.rows if not row.is_heading and row.measure == MONEY]
    values = [row.values for row in rows]
    columns = {i: [each[i] or 0 for each in values] for i in period_columns(statement)}
    step = min((last_digit(value) for each in columns.values() for value in each), default=1)
    may_be_total = list(map(_may_be_total, rows))
    sums = {index: _sums(column, may_be_total, step) for index, column in columns.items()}
    for at, row in enumerate(rows):
        known = [
            terms
            for index, found in sums.items()
            if (terms := found.get(at)) and _is_convincing(columns[index], at, terms, step)
        ]
        if not known:
            continue
        gaps = {
            index: min((_gap(column, at, terms, step) for terms in known), key=abs)
            for index, column in columns.items()
            if row.cells[index] and at not in sums[index]
        }
        worst = max(gaps, key=lambda index: abs(gaps[index]), default=None)
        name = f"{row.label or 'a subtotal with no label'} on page {row.page}"
        if worst is None or not gaps[worst]:
            yield Check(f"{name} = the sum of its lines", (), 0, True)
        else:
            period = statement.table.columns[worst].period
            when = period.end or statement.table.columns[worst].header
            yield Check(f"{name} ({when}) = the sum of its lines", (), gaps[worst], False)


def _may_be_total(row: Row) -> bool:
    return bool(pattern("subtotal").search(fold(row.label)))


def _sums(column: list[Number], may_be_total: list[bool], step: float) -> dict[int, list[int]]:
    """Map each subtotal to the rows above that add up to it. It replaces them in later sums."""
    found = {}
    open_rows: list[int] = []
    for at, value in enumerate(column):
        total = 0.0
        for count, above in enumerate(
            open_rows[: -MAX_TERMS - 1 : -1] if may_be_total[at] else (), 1
        ):
            total += column[above]
            # A total may repeat a single line, but then exactly.
            if abs(value - total) <= (count > 1) * count * step + 1e-9 and value:
                found[at] = open_rows[-count:]
                del open_rows[-count:]
                break
        open_rows.append(at)
    return found


def _is_convincing(column: list[Number], at: int, terms: list[int], step: float) -> bool:
    filled = sum(bool(column[term]) for term in terms)
    steps = round(abs(column[at]) / step)
    return filled > 1 and steps > CONVINCING * filled and len(str(steps).rstrip("0")) > 1


def _gap(column: list[Number], at: int, terms: list[int], step: float) -> Number:
    """The subtotal minus its terms, or 0 if it adds up.

    A few rows above the terms are tried too: they may be empty in the column that gave the terms.
    """
    gap = round(column[at] - sum(column[term] for term in terms), 6)
    gaps = [gap]
    for above in reversed(range(max(terms[0] - 4, 0), terms[0])):
        gaps.append(gaps[-1] - column[above])
    return 0 if min(map(abs, gaps)) <= (len(terms) + 1) * step + 1e-9 else gap
