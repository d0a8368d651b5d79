"""The accounting identities, which catch a wrong row, a wrong column or a lost sign."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import accumulate

from tools.finance.checks.agreement import check_agreement
from tools.finance.fields.rows import find_row, signed
from tools.finance.record import Check, Value
from tools.finance.statements.statement import Statement, Statements
from tools.finance.statements.structure import last_digit
from tools.finance.tables.table import Number
from tools.finance.text.vocabulary import FIELDS, IDENTITIES, LINES, SUPPORTING, Identity

_TERMS = {**FIELDS, **SUPPORTING} | {
    name.replace("_", " "): LINES[name]
    for name in ("gross_profit", "total_assets", "total_liabilities")
}


def run_checks(values: Mapping[str, Value], statements: Statements) -> list[Check]:
    """Check the identities on `values`, the agreement between statements, and the subtotals."""
    dated = {kind: found for kind, found in statements.items() if found.index is not None}
    numbers = {k: v.value for k, v in values.items() if isinstance(v.value, int | float)}
    checks = [check for identity in IDENTITIES if (check := _check(identity, numbers, dated))]
    reported = {abs(check.difference) for check in checks if not check.passed}
    subtotals = [check for statement in dated.values() for check in _check_subtotals(statement)]
    subtotals = [check for check in subtotals if abs(check.difference) not in reported]
    return [*checks, *check_agreement(dated), *subtotals]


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


def _check_subtotals(statement: Statement) -> Iterator[Check]:
    for at, subtotal in statement.structure.subtotals.items():
        row = statement.table.rows[at]
        name = f"{row.label or 'a subtotal with no label'} on page {row.page}"
        for index, difference in subtotal.misses.items():
            column = statement.table.columns[index]
            when = column.period.end or column.header
            yield Check(f"{name} ({when}) = the sum of its lines", (), difference, False)
        if not subtotal.misses and len(subtotal.terms) > 1:
            yield Check(f"{name} = the sum of its lines", (), 0, True)


def _check(
    identity: Identity, values: Mapping[str, Number], statements: Statements
) -> Check | None:
    keys = (identity.total, *(part.lstrip("-") for part in identity.parts))
    if not (statement := statements.get(_TERMS[identity.total].statement)):
        return None
    places = {key: at for key in keys if (at := find_row(statement, _TERMS[key])) is not None}
    printed = {
        key: signed(_figure(statement, at), statement.table.rows[at].label, _TERMS[key])
        for key, at in places.items()
    }
    numbers = {key: printed[key] for key in printed if key not in FIELDS} | dict(values)
    if not all(key in numbers for key in keys):
        return None
    parts = [-numbers[p[1:]] if p.startswith("-") else numbers[p] for p in identity.parts]
    gap = numbers[identity.total] - sum(parts)
    extras: list[tuple[Number, int]] = [(0, 0)]
    if len(places) == len(keys):
        extras += _extras(statement, list(places.values()))
    # A cost or a liability may be printed with or without its sign.
    gaps = [(round(gap - sign * extra, 6), count) for extra, count in extras for sign in (1, -1)]
    # Japanese statements truncate, so each term may be short by up to one in its last digit.
    step = min(last_digit(numbers[key]) for key in keys)
    passing = [gap for gap, count in gaps if abs(gap) <= (len(parts) + count) * step + 1e-9]
    text = f"{identity.total} = {' + '.join(identity.parts)}".replace("+ -", "- ")
    return Check(text, keys, min(passing or [gap for gap, _ in gaps], key=abs), bool(passing))


def _extras(statement: Statement, places: list[int]) -> list[tuple[Number, int]]:
    """What else may be added to an identity's parts, such as deferred assets, and in how many rows.

    `places` has the row of the total, then those of the parts. If no subtotal shows what is added,
    it may be any row among them, or the last few.
    """
    structure, parts = statement.structure, places[1:]
    is_printed_total = all(structure.covers(places[0], part) for part in parts)
    total = places[0] if is_printed_total else structure.common_total(parts)
    rows = range(min(parts), max(places)) if total is None else range(structure.start(total), total)
    apart = [part for part in parts if not any(structure.covers(part, other) for other in parts)]
    others = [
        at
        for at in rows
        if at not in parts
        and at not in structure.subtotals
        and statement.table.rows[at].measure == "money"
        and _figure(statement, at)
        and not any(structure.covers(part, at) for part in apart)
    ]
    if total is not None:
        return [
            (sum(structure.sign(at, total) * _figure(statement, at) for at in others), len(others))
        ]
    figures = [_figure(statement, at) for at in reversed(others)]
    sums = [(extra, count) for count, extra in enumerate(accumulate(figures), 1)]
    return [*sums, *((figure, 1) for figure in figures)]


def _figure(statement: Statement, at: int) -> Number:
    return statement.table.rows[at].values[statement.index or 0] or 0
