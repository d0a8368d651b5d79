"""The default method: every key from the report's own tables, with no model."""

from dataclasses import dataclass, replace

from tools.finance import cover
from tools.finance.checks import run_checks, without_misreadings
from tools.finance.company import english_name, japanese_name
from tools.finance.lines import find_line, signed
from tools.finance.record import Financials, Value
from tools.finance.report import COVER_PAGES, Report
from tools.finance.splits import share_split
from tools.finance.statements import Statements
from tools.finance.units import whose_currency
from tools.finance.vocabulary import (
    COMPANY,
    ORDINARY_PROFIT,
    PERIOD,
    REVISION,
    SPLIT,
    SUPPORTING,
    Field,
    Fields,
)
from tools.finance.wording import is_japanese

NOT_IN_ENGLISH = Value(reason="only Japanese reports have this key")
_NAMES = {
    "income": "income statement",
    "balance": "balance sheet",
    "cash_flow": "cash-flow statement",
}


@dataclass
class Reading:
    financials: Financials
    supporting: dict[str, Value]
    """Lines that only the checks use."""
    japanese: bool


def read_by_rules(report: Report, statements: Statements, fields: Fields) -> Reading:
    labels = [row.label for each in statements.values() for row in each.table.rows]
    samples = labels or [report.text(page) for page in report.pages[:COVER_PAGES]]
    japanese = sum(map(is_japanese, samples)) > len(samples) / 3
    period = cover.reporting_period(report, statements)
    company = japanese_name(report) if japanese else english_name(report, statements)
    name = cover.period_name(report, statements, period, japanese)
    if quarter := cover.quarter_in(name.value):
        period = replace(period, months=3 * quarter)

    money = {key: _value(statements, field) for key, field in fields.items()}
    supporting = {key: _value(statements, field) for key, field in SUPPORTING.items()}
    checks = run_checks(supporting | money)
    money = _with_currencies(without_misreadings(money, checks), report, japanese)

    flags = dict.fromkeys((SPLIT, REVISION), NOT_IN_ENGLISH)
    if japanese:
        flags[SPLIT] = share_split(report, str(company.value or ""), period)
        flags[REVISION] = cover.revised_forecast(report)
    elif money[ORDINARY_PROFIT].value is None:
        money[ORDINARY_PROFIT] = NOT_IN_ENGLISH
    financials = Financials(
        report.name,
        {COMPANY: company, PERIOD: name, **money, **flags},
        checks,
        cover.accounting_standard(report, statements, japanese),
        any(each.scope == "consolidated" for each in statements.values()) if statements else None,
        period.end,
        period.months,
    )
    return Reading(financials, supporting, japanese)


def _value(statements: Statements, field: Field) -> Value:
    name = _NAMES[field.statement]
    if not (statement := statements.get(field.statement)):
        return Value(reason=f"no {name} was found")
    where = f"the {name} on page {statement.table.page}"
    if statement.index is None:
        return Value(reason=f"the headers of {where} do not tell which period is current")
    if not (row := find_line(statement, field)) or not (cell := row.cells[statement.index]):
        return Value(reason=f"{where} has no such line")
    column, table = statement.column, statement.table
    others = [each.table for each in statements.values()]
    unit = column.unit or table.unit or next((each.unit for each in others if each.unit), 1)
    currency = column.currency or next((each.currency for each in others if each.currency), None)
    value = signed(cell.value, row.label, field)
    return Value(
        value, row.page, row.label, cell.box, unit, currency, "ocr" if table.ocr else "text"
    )


def _with_currencies(money: dict[str, Value], report: Report, japanese: bool) -> dict[str, Value]:
    signs = {each.currency for each in money.values() if each.unit}
    codes = {
        sign: whose_currency(sign or "¥" * japanese or None, report.text_so_far()) for sign in signs
    }
    return {
        key: replace(each, currency=codes[each.currency]) if each.unit else each
        for key, each in money.items()
    }
