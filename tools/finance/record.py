"""What an extraction returns."""

from dataclasses import dataclass, field
from datetime import date
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from tools.finance.tables.table import Bounds, Number


@dataclass(frozen=True)
class Value:
    """One key's value and where it is printed, or the reason why there is none."""

    value: Number | str | None = None
    page: int | None = None
    label: str | None = None
    box: Bounds | None = None
    unit: int | None = None
    """1000 for 千円 or "in thousands". The value is as printed, and not multiplied by it."""
    currency: str | None = None
    source: str = "text"
    """`text` for the PDF's text layer, `ocr` or `model`."""
    reason: str | None = None


@dataclass(frozen=True)
class Check:
    """An accounting identity, on the figures as printed."""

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
    """Each identity whose lines are all printed."""
    standard: str | None = None
    """`J-GAAP`, `IFRS` or `US GAAP`."""
    consolidated: bool | None = None
    period_end: date | None = None
    months: int | None = None
    """How many the flows cover: 9 in a third-quarter report."""

    def to_record(self) -> dict[str, Any]:
        """Each key's value as it is printed, or None."""
        return {key: each.value for key, each in self.values.items()}

    @property
    def unit(self) -> int | None:
        """The smallest among the values, which nearly always share one."""
        return min((each.unit for each in self.values.values() if each.unit), default=None)

    @property
    def currency(self) -> str | None:
        return next((each.currency for each in self.values.values() if each.currency), None)

    @property
    def failed_checks(self) -> list[Check]:
        return [check for check in self.checks if not check.passed]

    def to_dict(self) -> dict[str, Any]:
        """Everything, in JSON's types."""
        summary = {"record": self.to_record(), "unit": self.unit, "currency": self.currency}
        return {"file": self.file, **summary, **_adapter().dump_python(self, mode="json")}

    @staticmethod
    def from_dict(data: dict[str, Any]) -> "Financials":
        return _adapter().validate_python(data)


@cache
def _adapter() -> TypeAdapter[Financials]:
    return TypeAdapter(Financials)
