"""One report's figures as tables in the terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cli.terminal import printable
from tools.finance.display.line_groups import LineGroup, by_periods, cell_texts, figure_text
from tools.finance.record import Financials, Value
from tools.finance.tables.table import Table as Statement
from tools.finance.text.units import unit_name
from tools.finance.text.vocabulary import ENGLISH

_SOURCES = {"ocr": " (OCR)", "model": " (model)", "user": " (corrected by you)"}


def show_figures(financials: Financials, english: bool = False, statements: bool = False) -> None:
    scope = {True: "consolidated", False: "not consolidated", None: None}[financials.consolidated]
    facts = (
        financials.unit and f"in {unit_name(financials.unit, financials.currency)}",
        financials.standard,
        scope,
        financials.months and f"{financials.months} months",
    )
    console = Console(highlight=False)
    console.print(_text(financials.file), style="bold", soft_wrap=True)
    console.print(_text(", ".join(str(fact) for fact in facts if fact)), _keys(financials, english))
    for table in financials.statements.values() if statements else ():
        console.print("", _text(f"{table.title} (page {table.page})"), _statement(table), sep="\n")
    for group in () if statements else by_periods(financials):
        console.print("", _lines(group, financials))
    for warning in financials.warnings:
        console.print(_text(f"Warning: {warning}"), style="red", soft_wrap=True)
    if financials.corrections:
        console.print(_text(f"Corrected by you: {', '.join(financials.corrections)}"))
    passed = len(financials.checks) - len(financials.failed_checks)
    console.print(f"Checks passed: {passed} of {len(financials.checks)}\n")


def _table(first: str, *figures: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column(first, overflow="fold")
    for header in figures:
        table.add_column(_text(header), justify="right", overflow="fold")
    return table


def _keys(financials: Financials, english: bool) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Key", no_wrap=True)
    table.add_column("Value", justify="right", overflow="fold", min_width=15)
    table.add_column("Page", justify="right", no_wrap=True)
    table.add_column("Printed as", max_width=60, overflow="fold")
    for key, found in financials.values.items():
        name = ENGLISH.get(key, key) if english else key
        cells = name, _value(found, financials), str(found.page or ""), _origin(found)
        table.add_row(*map(_text, cells), style="dim" if found.value is None else "")
    return table


def _lines(group: LineGroup, financials: Financials) -> Table:
    table = _table(group.title, *group.periods, "Page")
    for name, values in group.rows.items():
        newest = financials.lines[name][0]
        figures = (_figure(found) if found else "" for found in values)
        cells = name + _own_unit(newest, financials), *figures, str(newest.page or "")
        table.add_row(*map(_text, cells))
    return table


def _figure(found: Value) -> str:
    return figure_text(found.value, found.measure) + ("*" if found.source == "user" else "")


def _statement(statement: Statement) -> Table:
    table = _table("", *(column.header for column in statement.columns))
    for row in statement.rows:
        figures = cell_texts(statement, row)
        table.add_row(_text(row.label), *figures, style="bold" if row.is_heading else "")
    return table


def _value(found: Value, financials: Financials) -> str:
    if not isinstance(found.value, int | float):
        return found.value or "-"
    return f"{found.value:,}{_own_unit(found, financials)}"


def _own_unit(found: Value, financials: Financials) -> str:
    is_usual = found.is_money and found.unit == financials.unit
    return "" if is_usual else f" ({unit_name(found.unit, found.currency, found.measure)})"


def _origin(found: Value) -> str:
    label = found.label if found.label or not found.box else "(a subtotal with no label)"
    return ((found.reason or label or "") + _SOURCES.get(found.source, "")).strip()


def _text(text: str) -> Text:
    """Wrap `text` so that Rich does not read a report's brackets as markup."""
    return Text(printable(text))
