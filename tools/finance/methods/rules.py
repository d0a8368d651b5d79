"""The default method: every key from the report's own tables, with no model."""

from dataclasses import dataclass, replace

from tools.finance.checks.doubts import doubts_about, doubts_about_rows, ends_early
from tools.finance.checks.identities import run_checks, without_misreadings
from tools.finance.corrections import Corrections
from tools.finance.fields import per_share
from tools.finance.fields.company import english_name, japanese_name
from tools.finance.fields.lines import Tie, read_lines, value_at
from tools.finance.fields.rows import choose, signed
from tools.finance.fields.splits import share_split
from tools.finance.record import Financials, Value
from tools.finance.statements import cover
from tools.finance.statements.completion import completed
from tools.finance.statements.report import COVER_PAGES, Report
from tools.finance.statements.statement import Statements
from tools.finance.text.periods import Period
from tools.finance.text.vocabulary import (
    COMPANY,
    LINE_NAMES,
    ORDINARY_PROFIT,
    PERIOD,
    REVISION,
    SPLIT,
    STATEMENT_NAMES,
    Field,
    Fields,
)
from tools.finance.text.wording import is_japanese

NOT_IN_ENGLISH = Value(reason="only Japanese reports have this key")


@dataclass
class Reading:
    financials: Financials
    statements: Statements
    japanese: bool


def read_by_rules(
    report: Report, statements: Statements, fields: Fields, corrections: Corrections
) -> Reading:
    labels = [row.label for statement in statements.values() for row in statement.table.rows]
    samples = labels or [report.text(page) for page in report.pages[:COVER_PAGES]]
    japanese = sum(map(is_japanese, samples)) > len(samples) / 3
    company = japanese_name(report) if japanese else english_name(report, statements)
    period = cover.reporting_period(report, statements)
    name = cover.period_name(report, statements, period, japanese)
    if quarter := cover.quarter_in(corrections.period or name.value):
        period = replace(period, months=3 * quarter)
    if end := corrections.period_end:
        period = Period(end.year, end, period.months)
    statements = completed(
        report, statements, period, japanese, corrections.unit, bool(corrections.period)
    )

    standard, ties = read_lines(statements)
    read = {key: _value(statements, key, field, ties) for key, field in fields.items()}
    checks = run_checks(read, statements)
    money = without_misreadings(read, checks)
    misread = {(value.page, value.box) for key, value in read.items() if money[key] is not value}
    lines = {n: v for n, v in standard.items() if (v[0].page, v[0].box) not in misread}

    flags = dict.fromkeys((SPLIT, REVISION), NOT_IN_ENGLISH)
    if japanese:
        flags[SPLIT] = share_split(report, corrections.company or str(company.value or ""), period)
        flags[REVISION] = cover.revised_forecast(report)
        if "net_income" in lines and "eps_basic" not in lines:
            lines |= per_share.from_summary(report, period)
    elif money[ORDINARY_PROFIT].value is None:
        money[ORDINARY_PROFIT] = NOT_IN_ENGLISH
    tables = {
        kind: statement.table
        for kind, statement in statements.items()
        if not statement.is_set_aside
    }
    financials = Financials(
        report.name,
        {COMPANY: company, PERIOD: name, **money, **flags},
        checks,
        cover.accounting_standard(report, statements, japanese),
        any(statement.scope == "consolidated" for statement in statements.values())
        if statements
        else None,
        period.end,
        period.months,
        {kind: tables[kind] for kind in STATEMENT_NAMES if kind in tables},
        {line: lines[line] for line in LINE_NAMES if line in lines},
        doubts_about(report, statements, corrections.settled)
        + doubts_about_rows([tie for tie in ties if not corrections.sets(tie.name)]),
    )
    return Reading(financials, statements, japanese)


def _value(statements: Statements, key: str, field: Field, ties: list[Tie]) -> Value:
    """The key's value. If another row fits as well, that is added to `ties`."""
    name = STATEMENT_NAMES[field.statement]
    if not (statement := statements.get(field.statement)):
        return Value(reason=f"no {name} was found")
    where = f"the {name} on page {statement.table.page}"
    if statement.index is None:
        return Value(reason=f"the headers of {where} do not tell which period is current")
    if not (choice := choose(statement, field)):
        if ends_early(statement):
            return Value(reason=f"{where} ends early, and the rest of it was not found")
        return Value(reason=f"{where} has no such line")
    rows = statement.table.rows
    value = value_at(statement, rows[choice.rows[0]], statement.index)
    assert isinstance(value.value, int | float)
    value = replace(value, value=signed(value.value, value.label or "", field))
    if choice.rival is not None:
        ties.append(Tie(key, value, value_at(statement, rows[choice.rival], statement.index)))
    return value
