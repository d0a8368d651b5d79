"""The accounting identities, which catch a wrong row, a wrong column or a lost sign."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import accumulate, combinations

from tools.finance.checks.agreement import check_agreement
from tools.finance.checks.subtotals import check_subtotals
from tools.finance.fields.rows import find_all, find_line, last_digit, signed
from tools.finance.record import Check, Value
from tools.finance.statements.statement import Statements
from tools.finance.tables.table import Number, Row
from tools.finance.text.vocabulary import FIELDS, IDENTITIES, LINES, SUPPORTING, Identity

MAX_EXTRAS = 6
_TERMS = {**FIELDS, **SUPPORTING} | {
    name.replace("_", " "): LINES[name]
    for name in ("gross_profit", "total_assets", "total_liabilities")
}


def run_checks(values: Mapping[str, Value], statements: Statements) -> list[Check]:
    """Check the identities on `values`, the agreement between statements, and the subtotals."""
    dated = {
        kind: statement for kind, statement in statements.items() if statement.index is not None
    }
    numbers = {k: v.value for k, v in values.items() if isinstance(v.value, int | float)}
    checks = [_check(identity, numbers, dated) for identity in IDENTITIES]
    subtotals = [check for statement in dated.values() for check in check_subtotals(statement)]
    return [*filter(None, checks), *check_agreement(dated), *subtotals]


def suspects(checks: list[Check]) -> set[str]:
    """The keys that appear in a failed check and in no passed check."""
    failed = {key for check in checks if not check.passed for key in check.keys}
    return failed - {key for check in checks if check.passed for key in check.keys}


def without_misreadings(values: dict[str, Value], checks: list[Check]) -> dict[str, Value]:
    """Remove suspect figures that came from OCR: a misreading is more likely than a misprint."""
    doubtful = {key for key in suspects(checks) if key in values and values[key].source == "ocr"}
    return values | {
        key: replace(
            values[key], value=None, reason=f"OCR read {values[key].value}, which failed a check"
        )
        for key in doubtful
    }


def _check(
    identity: Identity, values: Mapping[str, Number], statements: Statements
) -> Check | None:
    keys = (identity.total, *(part.lstrip("-") for part in identity.parts))
    if not (statement := statements.get(_TERMS[identity.total].statement)):
        return None
    column = statement.index or 0

    def figure(row: Row) -> Number:
        return row.values[column] or 0

    numbers = dict(values)
    for key in keys:
        if key not in FIELDS and (row := find_line(statement, _TERMS[key])):
            numbers[key] = signed(figure(row), row.label, _TERMS[key])
    if not all(key in numbers for key in keys):
        return None
    parts = [-numbers[p[1:]] if p.startswith("-") else numbers[p] for p in identity.parts]
    named = [
        signed(figure(row), row.label, _TERMS[name])
        for name in identity.perhaps
        for row in find_all(statement, _TERMS[name].labels)
    ]
    rows = [row for row in statement.table.rows if row.cells[column]]
    edges = [find_line(statement, _TERMS[name]) for name in identity.between or ()]
    places = [rows.index(row) for row in edges if row in rows]
    between = rows[places[0] + 1 : places[1]] if len(places) == 2 else []
    between = [row for row in between if figure(row) and abs(figure(row)) not in map(abs, parts)]
    gap = numbers[identity.total] - sum(parts)
    sums = [
        (round(gap - extra, 6), len(parts) + count)
        for extra, count in _extras(
            [amount for amount in named if amount], list(map(figure, between))
        )
    ]
    # Japanese statements truncate, so each term may be short by up to one in its last digit.
    step = min(last_digit(numbers[key]) for key in keys)
    passing = [miss for miss, terms in sums if abs(miss) <= terms * step + 1e-9]
    text = f"{identity.total} = {' + '.join(identity.parts)}".replace("+ -", "- ")
    return Check(text, keys, min(passing or [miss for miss, _ in sums], key=abs), bool(passing))


def _extras(named: list[Number], between: list[Number]) -> Iterator[tuple[Number, int]]:
    """Yield each sum that optional lines could add to an identity, with its number of lines."""
    runs = [(total, count) for count, total in enumerate(accumulate(between), 1)]
    for size in range(min(len(named), MAX_EXTRAS) + 1):
        for chosen in combinations(named[:MAX_EXTRAS], size):
            yield sum(chosen), size
            for total, count in [*runs, *((amount, 1) for amount in between)] if size < 2 else ():
                # A cost may be printed with or without its sign.
                yield sum(chosen) + total, size + count
                yield sum(chosen) - total, size + count
