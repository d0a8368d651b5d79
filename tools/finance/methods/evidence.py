"""A model's answer counts only if it is printed on the page that it cites."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tools.finance.fields.rows import signed
from tools.finance.record import Value
from tools.finance.statements.cover import NO, YES, printed_at
from tools.finance.statements.report import Report
from tools.finance.statements.statement import current_column
from tools.finance.tables.cells import figures_in, is_figure, value_of
from tools.finance.tables.page import page_tables, text_of
from tools.finance.tables.table import bounds_of
from tools.finance.text.units import currency_in, unit_in, whose_currency
from tools.finance.text.vocabulary import COMPANY, PERIOD, Field
from tools.finance.text.wording import plain, same_name

_PERIOD = re.compile(r"\d{4}年\d\d?月期(?:第[1-3]四半期)?|\d{4}-\d\d-\d\d")


def verified(
    report: Report, pages: list[int], key: str, field: Field | None, answer: object
) -> Value:
    """Return the model's answer if the report supports it, or else an empty value with a reason.

    `pages` are the pages that the model was shown. A key with no `field` is not a figure.
    """
    answer = answer if isinstance(answer, dict) else {"value": answer}
    said = plain(str(answer.get("value")))
    page = next((page for page in pages if str(page) == str(answer.get("page"))), None)
    if answer.get("value") is None:
        return Value(reason="the model found none")
    if field:
        found = _figure(report, page, said.replace(" ", ""), field) if page else None
    else:
        found = _words(report, page, key, said)
    if found:
        return replace(found, source="model")
    where = f"page {page}" if page else "a page that it cites"
    return Value(reason=f"the model gave {said[:60]}, which is not printed on {where}")


def _words(report: Report, page: int | None, key: str, said: str) -> Value | None:
    """Verify a text answer. Periods and flags are inferred, so only their format is checked."""
    if key == PERIOD:
        return Value(said.replace("期第", "期 第"), page) if _PERIOD.fullmatch(said) else None
    if key != COMPANY:
        return Value(said, page) if said in (YES, NO) else None
    for line in report.lines(page) if page and same_name(said) else ():
        if page and same_name(said) in same_name(text_of(line)):
            return printed_at(report, page, line, said)
    return None


def _figure(report: Report, page: int, said: str, field: Field) -> Value | None:
    if not is_figure(said):
        return None
    wanted = signed(value_of(said), "", field)
    for printed in _printed_figures(report, page):
        assert isinstance(printed.value, int | float)
        if (value := signed(printed.value, printed.label or "", field)) == wanted:
            currency = whose_currency(printed.currency, report.text_so_far())
            return replace(printed, value=value, unit=printed.unit or 1, currency=currency)
    return None


def _printed_figures(report: Report, page: int) -> Iterator[Value]:
    """Yield the page's figures, current period first, since a number may appear twice."""
    lines = report.lines(page)
    texts = [text_of(line) for line in lines]
    unit, currency = unit_in(texts), currency_in(texts)
    for table in page_tables(lines, page)[0]:
        current = current_column(table)
        for index in sorted(range(len(table.columns)), key=lambda index: index != current):
            column = table.columns[index]
            counted_in = column.unit or unit, column.currency or currency
            for row in table.rows:
                if cell := row.cells[index]:
                    yield Value(cell.value, page, row.label, cell.box, *counted_in)
    for line in lines:  # Also look outside tables, since the rules may have missed the table.
        for figure in figures_in(line):
            yield Value(
                value_of(figure.text), page, line[0].text, bounds_of(figure), unit, currency
            )
