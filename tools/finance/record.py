"""What an extraction returns."""

from dataclasses import dataclass, field
from datetime import date
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from tools.finance.tables.table import Bounds, Number, Table
from tools.finance.text.periods import Period


@dataclass(frozen=True)
class Value:
    """One key's value and where it is printed, or the reason why there is none."""

    value: Number | str | None = None
    page: int | None = None
    label: str | None = None
    box: Bounds | None = None
    unit: Number | None = None
    """1000 for 千円 or "in thousands". The value is as printed, and not multiplied by it."""
    currency: str | None = None
    source: str = "text"
    """`text` for the PDF's text layer, `ocr`, `model`, or `user` for a correction."""
    reason: str | None = None
    period: Period | None = None
    measure: str = "money"
    """For a figure: `money`, `per_share`, `shares` or `ratio`. Cents a share have the unit 0.01."""

    @property
    def is_money(self) -> bool:
        return bool(self.unit) and self.measure == "money"


@dataclass(frozen=True)
class Check:
    """An accounting identity or a subtotal, on the figures as printed."""

    identity: str
    keys: tuple[str, ...]
    difference: Number
    passed: bool

    def __str__(self) -> str:
        return f"{self.identity} is off by {self.difference:,}"


@dataclass
class Financials:
    file: str
    values: dict[str, Value]
    checks: list[Check] = field(default_factory=list)
    """The checks that could be run, because all their lines are printed."""
    standard: str | None = None
    """`J-GAAP`, `IFRS`, `US GAAP`, or another that the report names, such as `Swiss GAAP`."""
    consolidated: bool | None = None
    period_end: date | None = None
    months: int | None = None
    """The months that the income and cash flows cover: 9 in a third-quarter report."""
    statements: dict[str, Table] = field(default_factory=dict)
    """The statements found, with all their periods, by kind: `income`, `balance`, `cash_flow`."""
    lines: dict[str, list[Value]] = field(default_factory=dict)
    """The standard lines that are printed, each with its newest period first."""
    doubts: list[str] = field(default_factory=list)
    """The warnings other than failed checks."""
    corrections: dict[str, Number | str | None] = field(default_factory=dict)
    """The name of each item that the user corrected, with the value that was read before."""

    def to_record(self) -> dict[str, Any]:
        """Each key's value as it is printed, or None."""
        return {key: value.value for key, value in self.values.items()}

    @property
    def unit(self) -> int | None:
        """The smallest unit among the money values, which nearly always share one unit."""
        units = (int(value.unit or 1) for value in self._figures() if value.is_money)
        return min(units, default=None)

    @property
    def currency(self) -> str | None:
        return next((value.currency for value in self._figures() if value.currency), None)

    @property
    def warnings(self) -> list[str]:
        """Each doubt about this report, failed checks included."""
        return [*self.doubts, *(f"Failed check: {check}" for check in self.failed_checks)]

    @property
    def failed_checks(self) -> list[Check]:
        return [check for check in self.checks if not check.passed]

    def to_dict(self) -> dict[str, Any]:
        """The whole result as JSON-compatible data."""
        summary = {"record": self.to_record(), "unit": self.unit, "currency": self.currency}
        data = _adapter().dump_python(self, mode="json")
        for kind, table in self.statements.items():
            dumped = data["statements"][kind]
            dumped |= {"pages": table.pages, "unit": table.unit, "currency": table.currency}
            for row, dumped_row in zip(table.rows, dumped["rows"], strict=True):
                dumped_row["values"] = row.values
        return {"file": self.file, **summary, "warnings": self.warnings, **data}

    @staticmethod
    def from_dict(data: dict[str, Any]) -> "Financials":
        return _adapter().validate_python(data)

    def _figures(self) -> list[Value]:
        keys = [value for value in self.values.values() if value.unit]
        return keys or [values[0] for values in self.lines.values()]


@cache
def _adapter() -> TypeAdapter[Financials]:
    return TypeAdapter(Financials)
