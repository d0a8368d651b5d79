"""One report's figures as a table in the terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cli.terminal import printable
from tools.finance.record import Financials, Value

_UNITS: dict[float, str] = {
    1: "",
    1000: "thousands of ",
    10**6: "millions of ",
    10**9: "billions of ",
}
_SOURCES = {"ocr": " (OCR)", "model": " (model)"}


def show_figures(financials: Financials) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Key", no_wrap=True)
    table.add_column("Value", justify="right", overflow="fold", min_width=15)
    table.add_column("Page", justify="right", no_wrap=True)
    table.add_column("Printed as", max_width=60, overflow="fold")
    for key, each in financials.values.items():
        cells = key, _value(each, financials), str(each.page or ""), _origin(each)
        table.add_row(*map(_text, cells), style="dim" if each.value is None else "")
    scope = {True: "consolidated", False: "not consolidated", None: None}[financials.consolidated]
    facts = (
        _unit(financials.unit, financials.currency),
        financials.standard,
        scope,
        financials.months and f"{financials.months} months",
    )
    console = Console(highlight=False)
    console.print(_text(financials.file), style="bold", soft_wrap=True)
    console.print(_text(", ".join(str(fact) for fact in facts if fact)), table)
    for check in financials.failed_checks:
        console.print(_text(f"Failed check: {check}"), style="red", soft_wrap=True)
    passed = len(financials.checks) - len(financials.failed_checks)
    console.print(f"Checks passed: {passed} of {len(financials.checks)}\n")


def _value(each: Value, financials: Financials) -> str:
    if not isinstance(each.value, int | float):
        return each.value or "-"
    own_unit = f" ({_unit(each.unit, each.currency)})" if each.unit != financials.unit else ""
    return f"{each.value:,}{own_unit}"


def _origin(each: Value) -> str:
    label = each.label if each.label or not each.box else "(a subtotal with no label)"
    return (each.reason or label or "") + _SOURCES.get(each.source, "")


def _unit(unit: float | None, currency: str | None) -> str | None:
    return (
        f"in {_UNITS.get(unit, f'{unit:,} ')}{currency or 'an unnamed currency'}" if unit else None
    )


def _text(text: str) -> Text:
    """`Text` keeps a report's brackets from being read as markup."""
    return Text(printable(text))
