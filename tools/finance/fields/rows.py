"""Finding a field's line in a statement."""

import re
from collections.abc import Iterator, Sequence

from tools.finance.statements.statement import Statement
from tools.finance.tables.table import Number, Row
from tools.finance.text.vocabulary import FIELDS, Field, Label
from tools.finance.text.wording import fold, pattern, plain


def find_line(statement: Statement, field: Field) -> Row | None:
    """The row with one of the field's labels, or else the subtotal under one of its headings."""
    rows, column = statement.table.rows, statement.index or 0
    if row := _labelled(rows, column, field.labels, field.last):
        return row
    for label in field.headings:
        for index in _matches(rows, label):
            subtotals = list(_subtotals(rows[index:], column)) if rows[index].is_heading else []
            if subtotals:
                # Income statement: take the first subtotal, since the next one is gross profit.
                # Otherwise take the last, since cash flows have intermediate subtotals.
                return subtotals[0 if field.statement == "income" else -1]
            if field.statement == "income" and _has_one_line(rows[index : index + 3], column):
                return rows[index + 1]
    return _labelled(rows, column, field.otherwise, field.last)


def _labelled(rows: list[Row], column: int, labels: list[Label], last: bool) -> Row | None:
    for label in labels:
        if found := [rows[index] for index in _matches(rows, label) if rows[index].cells[column]]:
            totals = (row for row in found if pattern("is_total").search(fold(row.label)))
            return found[-1] if last else next(totals, found[0])
    return None


def find_all(statement: Statement, labels: list[Label], in_any_period: bool = False) -> list[Row]:
    """Every row with one of the labels and a figure for the current period, from the top."""
    rows, column = statement.table.rows, statement.index or 0
    found = (rows[i] for i in sorted({i for label in labels for i in _matches(rows, label)}))
    return [row for row in found if row.cells[column] or (in_any_period and not row.is_heading)]


def signed(value: Number, label: str, field: Field) -> Number:
    """Return `value` with the right sign. Statutory accounts may show a loss only by its label."""
    if field.positive:
        return abs(value)
    return -abs(value) if pattern("unsigned_loss").fullmatch(plain(label)) else value


def _matches(rows: Sequence[Row], label: Label) -> Iterator[int]:
    names = [fold(row.label) for row in rows]

    def any_is(wanted: re.Pattern[str] | None, indexes: list[int]) -> bool:
        return wanted is not None and any(wanted.fullmatch(names[index]) for index in indexes)

    for index, name in enumerate(names):
        if not label.label.fullmatch(name):
            continue
        lines = [i for i, row in enumerate(rows) if not row.is_heading]
        above, below = [i for i in lines if i < index], [i for i in lines if i > index]
        if any_is(label.unless, above + below) or any_is(label.unless_below, below):
            continue
        if any_is(label.unless_above, above):
            continue
        if label.above and not any_is(label.above, list(range(len(rows)))[index + 1 : index + 2]):
            continue
        headings = [i for i in range(index) if rows[i].is_heading and not _is_term(names[i])]
        if label.under and not any_is(label.under, headings[-1:]):
            continue
        first, second = label.between or (None, None)
        if not label.between or (any_is(first, above[-1:]) and any_is(second, below[:1])):
            yield index


def _is_term(name: str) -> bool:
    return bool(pattern("bare_term").fullmatch(name))


def _subtotals(section: Sequence[Row], column: int) -> Iterator[Row]:
    """Yield unlabelled or plain "Total" rows under the heading `section[0]` that equal the sum."""
    heading, total, count = section[0], 0.0, 0
    for row, below in zip(section[1:], [*section[2:], heading], strict=False):
        if row.is_heading and _opens_a_section(row):
            return
        if not (cell := row.cells[column]):
            continue
        name = fold(row.label)
        adds_up = abs(cell.value - total) <= count * last_digit(cell.value)
        # A 合計 (total) that is followed by more lines of the section is only a partial sum.
        leaves_section = below.indent <= heading.indent + 1
        is_last = name == "total" or (pattern("bare_total").fullmatch(name) and leaves_section)
        if count and adds_up and (not name or is_last):
            yield row
            if leaves_section and below.label and section[1].indent > heading.indent + 1:
                return  # The next unlabelled sum, such as total assets, includes other lines.
        elif name and not (adds_up and count > 1):
            total, count = total + cell.value, count + 1


def _has_one_line(rows: Sequence[Row], column: int) -> bool:
    """Whether `rows` start with a heading over a single line, which has no total row."""
    if len(rows) < 3 or not rows[0].is_heading or not rows[1].cells[column]:
        return False
    heading, line, after = rows
    return bool(after.label) and after.indent <= heading.indent + 1 < line.indent


def _opens_a_section(row: Row) -> bool:
    name = fold(row.label)
    headings = (heading for field in FIELDS.values() for heading in field.headings)
    return any(heading.label.fullmatch(name) for heading in headings)


def last_digit(value: Number) -> float:
    """The place value of the last digit, and so the truncation error: 1 for 25, 0.1 for 2.5."""
    return 10.0 ** -len(str(value).partition(".")[2])
