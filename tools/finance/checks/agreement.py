"""Checking that the statements agree with one another on profit and on cash."""

from collections.abc import Iterator
from itertools import combinations

from tools.finance.fields.rows import find_all, find_row
from tools.finance.record import Check
from tools.finance.statements.statement import Statement, Statements, recency
from tools.finance.statements.structure import last_digit
from tools.finance.tables.table import Number, Row
from tools.finance.text.vocabulary import LINES, SUPPORTING
from tools.finance.text.wording import fold, pattern


def check_agreement(statements: Statements) -> Iterator[Check]:
    if not (flows := statements.get("cash_flow")):
        return
    if (income := statements.get("income")) and (check := _profit(income, flows)):
        yield check
    if (balance := statements.get("balance")) and (check := _cash(balance, flows)):
        yield check


def _profit(income: Statement, flows: Statement) -> Check | None:
    """Check that the cash-flow statement's opening profit is also in the income statement."""
    first = next(row for row in flows.table.rows if not row.is_heading)
    start = _amount(flows, first)
    if start is None or first not in find_all(flows, SUPPORTING["opening profit"].labels):
        return None
    if recency(income.column)[1] != recency(flows.column)[1]:
        return None
    profits = find_all(income, SUPPORTING["any profit"].labels)
    others = [abs(value) for row in profits if (value := _amount(income, row)) is not None]
    printed = find_all(income, SUPPORTING["opening profit"].labels)
    if _is_pretax(first) not in map(_is_pretax, printed):
        return None
    gap = min((abs(start) - other for other in others), key=abs)
    identity = f"{first.label} in the cash flows = the same in the income statement"
    check = _check(identity, ("net_income",), gap, income, flows, first)
    return check if check.passed or not _mentions("other_profit", income, flows) else None


def _is_pretax(row: Row) -> bool:
    return bool(pattern("before_tax").search(fold(row.label)))


def _cash(balance: Statement, flows: Statement) -> Check | None:
    """Compare the two cash figures. A mismatch is ignored if they may define cash differently."""
    last, at = find_row(flows, SUPPORTING["closing cash"]), find_row(balance, LINES["cash"])
    if last is None or at is None:
        return None
    closing, cash = flows.table.rows[last], balance.table.rows[at]
    end, held = _amount(flows, closing), _amount(balance, cash)
    assert end is not None
    assert held is not None
    # Restricted cash may count too, and so may the next lines, such as a bank's deposits elsewhere.
    others = find_all(balance, SUPPORTING["other cash"].labels)[:3]
    others += balance.table.rows[at + 1 : at + 4]
    extras = [_amount(balance, row) or 0 for row in dict.fromkeys(others)]
    sums = (sum(chosen) for size in range(5) for chosen in combinations(extras, size))
    gap = min((end - held - extra for extra in sums), key=abs)
    identity = "closing cash in the cash flows = cash in the balance sheet"
    check = _check(identity, ("cash",), gap, balance, flows, closing)
    is_plain = all(pattern("plain_cash").fullmatch(fold(row.label)) for row in (closing, cash))
    is_explained = any(
        _amount(flows, row) == held for row in flows.table.rows[-8:] if row != closing
    )
    may_differ = not is_plain or is_explained or _mentions("other_cash", balance, flows)
    return check if check.passed or not may_differ else None


def _amount(statement: Statement, row: Row) -> Number | None:
    """The row's current value times its unit, since two statements may use different units."""
    cell = row.cells[statement.index or 0]
    return cell.value * (statement.column.unit or 1) if cell else None


def _check(
    identity: str, keys: tuple[str, ...], gap: float, other: Statement, flows: Statement, row: Row
) -> Check:
    unit = flows.column.unit or 1
    step = last_digit(row.values[flows.index or 0] or 0) * max(unit, other.column.unit or 1)
    difference = round(gap / unit, 6)
    shown = int(difference) if difference == int(difference) else difference
    return Check(identity, keys, shown, abs(gap) <= 2 * step)


def _mentions(what: str, *statements: Statement) -> bool:
    labels = (fold(row.label) for statement in statements for row in statement.table.rows)
    return any(map(pattern(what).search, labels))
