"""The standard lines, each for every period that its statement prints."""

from collections.abc import Sequence
from dataclasses import replace

from tools.finance.fields import per_share
from tools.finance.fields.rows import find_all, find_line, last_digit, signed
from tools.finance.record import Value
from tools.finance.statements.measures import MONEY
from tools.finance.statements.statement import Statement, Statements, period_columns
from tools.finance.tables.table import Cell, Number, Row
from tools.finance.text.vocabulary import FIELDS, LINE_NAMES, LINES, Line
from tools.finance.text.wording import first_named, fold, pattern, plain

_PROFITS = ("operating_income", "pretax_income", "net_income", "eps_basic", "eps_diluted")


def read_lines(statements: Statements) -> dict[str, list[Value]]:
    """Each standard line's values, newest first. Lines with no current value are left out."""
    lines: dict[str, list[Value]] = {}
    for kind, statement in statements.items():
        if statement.index is None:
            continue
        rows = {
            name: _row(statement, line) for name, line in LINES.items() if line.statement == kind
        }
        for name, which in per_share.NAMES.items() if kind == "income" else ():
            rows[name] = per_share.earnings_row(statement.table, statement.index, which)
        columns = period_columns(statement)
        for name, row in rows.items():
            if row and (row := _with_usual_sign(name, row, statement, rows)):
                lines[name] = [value_at(statement, row, i) for i in columns if row.cells[i]]
    return {name: lines[name] for name in LINE_NAMES if name in lines}


def value_at(statement: Statement, row: Row, index: int) -> Value:
    cell, column = row.cells[index], statement.table.columns[index]
    assert cell
    source = "user" if cell.corrected else "ocr" if statement.table.ocr else "text"
    unit = row.unit or column.unit or 1
    place = row.page, row.label, cell.box
    return Value(
        cell.value, *place, unit, column.currency, source, None, column.period, row.measure
    )


def _row(statement: Statement, line: Line) -> Row | None:
    rows = [row for row in _section(statement.table.rows, line.section) if row.measure == MONEY]
    statement = replace(statement, table=replace(statement.table, rows=rows))
    row = find_line(statement, line) or (line.like and find_line(statement, FIELDS[line.like]))
    if row:
        return row
    parts = find_all(statement, line.parts, in_any_period=True)
    total = _sum_of(parts) if len(parts) >= line.least_parts else None
    return total if total and total.cells[statement.index or 0] else None


def _section(rows: list[Row], wanted: str | None) -> list[Row]:
    """Keep the rows of the `wanted` section, to exclude lines such as non-current receivables."""
    if not wanted:
        return rows
    kept, is_inside = [], wanted != "investing" or not any(_is("opens", wanted, r) for r in rows)
    for row in rows:
        if _is("closes", wanted, row):
            is_inside = False
        elif _is("opens", wanted, row):
            is_inside = True
        if is_inside:
            kept.append(row)
    return kept


def _is(edge: str, section: str, row: Row) -> bool:
    return bool(pattern("sections", section, edge).fullmatch(fold(row.label)))


def _sum_of(parts: Sequence[Row]) -> Row:
    """Add rows into one. Its label names each part, and its boxes cover the first page's parts."""
    if len(parts) == 1:
        return parts[0]
    cells: list[Cell | None] = []
    for column in zip(*(part.cells for part in parts), strict=True):
        filled = [(cell, part.page) for cell, part in zip(column, parts, strict=True) if cell]
        if not filled:
            cells.append(None)
            continue
        boxes = [cell.box for cell, page in filled if page == filled[0][1]]
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        total = round(sum(cell.value for cell, _ in filled), 6)
        text = " + ".join(cell.text for cell, _ in filled)
        cells.append(Cell(total, text, (min(lefts), min(tops), max(rights), max(bottoms))))
    return replace(parts[0], label=" + ".join(part.label for part in parts), cells=tuple(cells))


def _with_usual_sign(
    name: str, row: Row, statement: Statement, rows: dict[str, Row | None]
) -> Row | None:
    """Costs are positive, and losses and tax benefits are negative, however they are printed."""
    line = LINES.get(name)
    if name == "income_tax":
        sign = _sign_of_tax(row, statement, rows["pretax_income"], rows["cost_of_sales"])
    elif name == "interest_expense" and "income" in row.label.lower():
        netted = first_named("net_interest", row.label)
        sign = {"as_expense": 1, "as_income": -1}.get(netted, 0)
        if sign * (row.values[statement.index or 0] or 0) <= 0:
            return None  # More interest was earned than paid, and the expense is not printed.
    elif name in _PROFITS and _is_unsigned_loss(row):
        sign = -1
    else:
        return _mapped(row, [signed(v, row.label, line) if v and line else v for v in row.values])
    return _mapped(row, [value and sign * value for value in row.values])


def _mapped(row: Row, values: list[Number | None]) -> Row:
    cells = (
        cell if cell is None or value is None else replace(cell, value=value)
        for cell, value in zip(row.cells, values, strict=True)
    )
    return replace(row, cells=tuple(cells))


def _is_unsigned_loss(row: Row) -> bool:
    label = plain(row.label)
    only_loss = pattern("loss").search(label) and not pattern("gain").search(label)
    return bool(only_loss) and all(value >= 0 for value in row.values if value is not None)


def _sign_of_tax(tax: Row, statement: Statement, pretax: Row | None, costs: Row | None) -> int:
    """1 if a tax expense is printed as positive, else -1. Profit after tax is the main clue."""
    rows, columns = statement.table.rows, period_columns(statement)
    start = max((rows.index(row) + 1 for row in (pretax, tax) if row in rows), default=0)
    misses: dict[int, list[float]] = {1: [], -1: []}
    for index in columns if pretax else ():
        assert pretax
        before, amount = pretax.values[index], tax.values[index]
        after = [v for row in rows[start : start + 8] if (v := row.values[index]) is not None]
        if before and amount and after:
            before = -abs(before) if _is_unsigned_loss(pretax) else before
            for sign, found in misses.items():
                gap = min(abs(abs(before - sign * amount) - abs(value)) for value in after)
                found.append(max(gap - 2 * last_digit(amount), 0) / abs(amount))
    if sum(misses[1]) != sum(misses[-1]):
        return min(misses, key=lambda sign: sum(misses[sign]))
    if costs:
        return -1 if any(value < 0 for value in costs.values if value) else 1
    values = [value for value in tax.values if value]
    is_benefit = bool(pattern("tax_benefit").fullmatch(fold(tax.label)))
    return -1 if values and (values[0] > 0) == is_benefit else 1
