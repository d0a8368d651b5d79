"""The standard lines, each for every period that its statement prints."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tools.finance.fields import per_share
from tools.finance.fields.rows import Choice, choose, find_row, signed
from tools.finance.record import Value
from tools.finance.statements.statement import Statement, Statements, period_columns
from tools.finance.tables.table import Cell, Number, Row
from tools.finance.text.vocabulary import LINE_NAMES, LINES
from tools.finance.text.wording import first_named, fold, pattern, plain

_PROFITS = ("operating_income", "pretax_income", "net_income", "eps_basic", "eps_diluted")


@dataclass(frozen=True)
class Tie:
    """Two rows that fit one key or line. The first was taken."""

    name: str
    taken: Value
    other: Value


def read_lines(statements: Statements) -> tuple[dict[str, list[Value]], list[Tie]]:
    """Each standard line's values, newest first. Lines with no current value are left out."""
    lines: dict[str, list[Value]] = {}
    ties = []
    for statement in statements.values():
        for name, rows, choice in _choices(statement):
            row = _with_usual_sign(name, _sum_of(statement, rows, choice.rows), statement, choice)
            if row and row.cells[statement.index or 0]:
                columns = period_columns(statement)
                lines[name] = [value_at(statement, row, i) for i in columns if row.cells[i]]
                if choice.rival is not None:
                    other = value_at(statement, rows[choice.rival], columns[0])
                    ties.append(Tie(name, lines[name][0], other))
    return {name: lines[name] for name in LINE_NAMES if name in lines}, ties


def value_at(statement: Statement, row: Row, index: int) -> Value:
    cell, column = row.cells[index], statement.table.columns[index]
    assert cell
    source = "user" if cell.corrected else "ocr" if statement.table.ocr else "text"
    unit = row.unit or column.unit or 1
    place = row.page, row.label, cell.box
    return Value(
        cell.value, *place, unit, column.currency, source, None, column.period, row.measure
    )


def _choices(statement: Statement) -> Iterator[tuple[str, list[Row], Choice]]:
    """Each line's name, the rows that it was chosen from, and the choice."""
    if statement.index is None:
        return
    for name, line in LINES.items():
        if line.statement == statement.kind and (choice := choose(statement, line)):
            yield name, statement.table.rows, choice
    if statement.kind == "income":
        yield from per_share.choices(statement)


def _sum_of(statement: Statement, rows: list[Row], chosen: list[int]) -> Row:
    """Add rows into one. Its label names each part, and its boxes cover the first page's parts."""
    parts = [rows[at] for at in chosen]
    if len(parts) == 1:
        return parts[0]
    structure, signs = statement.structure, [1] * len(parts)
    if parts[0].measure == "money" and (total := structure.common_total(chosen)) is not None:
        signs = [structure.sign(at, total) * structure.sign(chosen[0], total) for at in chosen]
    cells: list[Cell | None] = []
    for column in zip(*(part.cells for part in parts), strict=True):
        filled = [(cell, part.page) for cell, part in zip(column, parts, strict=True) if cell]
        if not filled:
            cells.append(None)
            continue
        boxes = [cell.box for cell, page in filled if page == filled[0][1]]
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        amount = sum(sign * cell.value for sign, cell in zip(signs, column, strict=True) if cell)
        text = " + ".join(cell.text for cell, _ in filled)
        box = min(lefts), min(tops), max(rights), max(bottoms)
        cells.append(Cell(round(amount, 6), text, box))
    return replace(parts[0], label=" + ".join(part.label for part in parts), cells=tuple(cells))


def _with_usual_sign(name: str, row: Row, statement: Statement, choice: Choice) -> Row | None:
    """Costs are positive, and losses and tax benefits are negative, however they are printed."""
    line = LINES.get(name)
    if name == "income_tax":
        sign = _sign_of_tax(row, choice.rows[0], statement)
    elif name == "interest_expense" and pattern("netted").search(row.label):
        sign = _sign_of_interest(row, choice.rows[0], statement)
        if not sign or sign * (row.values[statement.index or 0] or 0) < 0:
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


def _sign_of_interest(interest: Row, at: int, statement: Statement) -> int:
    """1 if net interest paid is printed as positive, -1 if as negative, and 0 if unknown."""
    for profit in (find_row(statement, LINES[name]) for name in ("pretax_income", "net_income")):
        if profit is not None and statement.structure.covers(profit, at):
            sign = statement.structure.sign(at, profit)
            return sign if _is_unsigned_loss(statement.table.rows[profit]) else -sign
    if pattern("only_an_expense").search(interest.label):
        return -1 if (interest.values[statement.index or 0] or 0) < 0 else 1
    return {"as_expense": 1, "as_income": -1}.get(first_named("net_interest", interest.label), 0)


def _sign_of_tax(tax: Row, at: int, statement: Statement) -> int:
    """1 if a tax expense is printed as positive, else -1. Profit after tax shows which."""
    rows, structure = statement.table.rows, statement.structure
    pretax = find_row(statement, LINES["pretax_income"])
    if pretax is not None and (total := structure.common_total([pretax, at])) is not None:
        sign = structure.sign(pretax, total) * structure.sign(at, total)
        return sign if _is_unsigned_loss(rows[pretax]) else -sign
    if (costs := find_row(statement, LINES["cost_of_sales"])) is not None:
        return -1 if any(value < 0 for value in rows[costs].values if value) else 1
    values = [value for value in tax.values if value]
    is_benefit = bool(pattern("tax_benefit").fullmatch(fold(tax.label)))
    return -1 if values and (values[0] > 0) == is_benefit else 1
