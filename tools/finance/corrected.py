"""Putting a user's corrections into a result."""

from dataclasses import replace

from tools.base.errors import InputError
from tools.finance.checks import run_checks
from tools.finance.corrections import Corrections
from tools.finance.cover import NO, YES
from tools.finance.measures import MONEY, PER_SHARE
from tools.finance.per_share import NAMES
from tools.finance.periods import Period
from tools.finance.record import Financials, Value
from tools.finance.statements import Statements
from tools.finance.tables.table import Number
from tools.finance.vocabulary import (
    COMPANY,
    ENGLISH,
    LINE_NAMES,
    LINES,
    PERIOD,
    REVISION,
    SPLIT,
    Fields,
)

_KEYS = {english.casefold(): key for key, english in ENGLISH.items()}
_TWINS = {line.like: name for name, line in LINES.items() if line.like}


def corrected(
    found: Financials, statements: Statements, corrections: Corrections, fields: Fields
) -> Financials:
    """Apply the corrections. A figure is changed in `values`, `lines` and `statements` alike."""
    if corrections == Corrections():
        return found
    for key, said in ((COMPANY, corrections.company), (PERIOD, corrections.period)):
        if said:
            found.corrections[key] = found.values[key].value
            found.values[key] = Value(said, source="user")
    found.corrections |= {f"pages of {kind}": None for kind in corrections.pages}
    if corrections.unit:
        found.corrections["unit"] = None
    for said, figures in corrections.values.items():
        name = said if said in found.values or said in LINE_NAMES else _KEYS.get(said.casefold())
        for when, figure in figures.items():
            if name in (SPLIT, REVISION) and figure in (YES, NO):
                found.corrections[name] = found.values[name].value
                found.values[name] = Value(figure, source="user")
            elif name in (*fields, *LINE_NAMES) and not isinstance(figure, str):
                _correct(found, name, when, figure)
            else:
                raise InputError(
                    f"The corrections for {found.file} cannot set {said} to {figure}.",
                    f"Name a key such as 売上高, or one of: {', '.join(LINE_NAMES)}.",
                )
    found.checks = run_checks(found.values, statements)
    return found


def _correct(found: Financials, name: str, when: str, figure: Number | None) -> None:
    key = name if name in found.values else LINES[name].like if name in LINES else None
    line = name if name in LINE_NAMES else _TWINS.get(name)
    values = found.lines.get(line or "", [])
    old = _in_period(found, name, values, when) if when else _current(found, name, values)
    found.corrections[f"{name} {when}".strip()] = old.value
    new = replace(
        old, value=figure, source="user", reason=None if figure is not None else "removed by you"
    )

    def is_same(other: Value) -> bool:
        return other is old or bool(old.box and (other.page, other.box) == (old.page, old.box))

    was_missing = old.value is None and not when
    for each, value in found.values.items():
        if is_same(value) or (
            was_missing and each == key and (each == name or value.value is None)
        ):
            found.values[each] = new
    if was_missing and line and not values:
        found.lines[line] = [old]
    for each, held in list(found.lines.items()):
        changed = [new if is_same(value) else value for value in held]
        # Drop a line whose current value was removed, or an earlier period would look current.
        found.lines[each] = [v for v in changed if v.value is not None]
        if changed[0].value is None:
            del found.lines[each]
    if figure is not None:
        _correct_cell(found, old, figure)


def _current(found: Financials, name: str, values: list[Value]) -> Value:
    """The current value as it was read, or an empty value with the right unit and period."""
    if name in found.values and found.values[name].value is not None:
        return found.values[name]
    if name not in found.values and values:
        return values[0]
    line = LINES.get(name) or LINES.get(_TWINS.get(name, ""))
    months = None if line and line.statement == "balance" else found.months
    end = found.period_end
    period = Period(end.year if end else None, end, months)
    unit, measure = (1, PER_SHARE) if name in NAMES else (found.unit or 1, MONEY)
    return Value(unit=unit, currency=found.currency, period=period, measure=measure)


def _in_period(found: Financials, name: str, values: list[Value], when: str) -> Value:
    periods = [value.period or Period() for value in values]
    for value, period in zip(values, periods, strict=True):
        if when in (str(period.end), str(period.year)):
            return value
    printed = ", ".join(str(period.end or period.year) for period in periods) or "none"
    raise InputError(
        f"The corrections for {found.file} name {name} for {when}. Its periods are: {printed}."
    )


def _correct_cell(found: Financials, old: Value, figure: Number) -> None:
    """Correct the cell but keep its sign convention, since costs may be printed in brackets."""
    for table in found.statements.values():
        for at, row in enumerate(table.rows):
            for index, cell in enumerate(row.cells):
                if cell and (row.page, cell.box) == (old.page, old.box):
                    value = figure if cell.value == old.value else -figure
                    cells = list(row.cells)
                    cells[index] = replace(cell, value=value, corrected=True)
                    table.rows[at] = replace(row, cells=tuple(cells))
