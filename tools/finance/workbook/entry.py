"""One report as the workbook holds it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import PurePath
from typing import Any

from tools.finance.record import Financials
from tools.finance.storage import readable_name
from tools.finance.text.vocabulary import (
    COMPANY,
    CURRENCY,
    END,
    MONTHS,
    NOTES,
    PERIOD,
    SOURCE,
    STANDARD,
    UNIT,
)
from tools.finance.text.wording import company_key, same_name
from tools.finance.workbook.sheet import Record

MILLIONS = 1_000_000
WARNINGS = "Warnings"
SEPARATOR = " | "
"""Separates the remarks within one cell."""
_SOURCES = {"ocr": "Read by OCR", "model": "From a model"}


@dataclass
class Entry:
    report: Financials
    file: str

    @cached_property
    def record(self) -> Record:
        """The report's row on the company's sheet."""
        report, unit = self.report, self.report.unit
        values = {
            key: in_unit(value.value, value.unit, unit if value.is_money else 1)
            if value.unit
            else value.value
            for key, value in report.values.items()
        }
        figures = [
            value for value in report.values.values() if value.unit and value.value is not None
        ]
        pages = ", ".join(map(str, sorted({value.page for value in figures if value.page})))
        return values | {
            COMPANY: values[COMPANY] or PurePath(self.file).stem,
            PERIOD: values[PERIOD] or self.file,
            UNIT: unit,
            CURRENCY: report.currency,
            MONTHS: report.months,
            END: report.period_end,
            STANDARD: report.standard,
            SOURCE: f"{self.file}, p. {pages}" if pages else self.file,
            NOTES: SEPARATOR.join(self.notes) or None,
        }

    @property
    def company(self) -> str:
        return company_key(self.record[COMPANY])

    @property
    def notes(self) -> list[str]:
        notes = list(self.report.warnings)
        for source, words in _SOURCES.items():
            if keys := [key for key, value in self.report.values.items() if value.source == source]:
                notes.append(f"{words}: {', '.join(keys)}")
        if self.report.corrections:
            notes.append(f"Corrected by you: {', '.join(self.report.corrections)}")
        return notes

    @property
    def money(self) -> list[str]:
        """The keys that hold an amount of money."""
        return [
            k
            for k, value in self.report.values.items()
            if value.is_money and value.value is not None
        ]

    @property
    def as_read(self) -> Record:
        """The company and the period before the user corrected them."""
        read = self.report.corrections
        company = read.get(COMPANY, self.record[COMPANY]) or PurePath(self.file).stem
        return {COMPANY: company, PERIOD: read.get(PERIOD, self.record[PERIOD]) or self.file}


def entries(reports: Iterable[Financials]) -> Iterator[Entry]:
    """Yield an entry per report, numbering those with the same file name, company and period."""
    seen: Counter[tuple[str, ...]] = Counter()
    for report in reports:
        file = readable_name(report.file)
        company, period = (report.values[key].value for key in (COMPANY, PERIOD))
        key = (file, company_key(company), same_name(period))
        seen[key] += 1
        yield Entry(report, file if seen[key] == 1 else f"{file} #{seen[key]}")


def in_order(unordered: Iterable[Entry]) -> list[Entry]:
    """Group by company, oldest first. Within a period, the report with most figures is first."""
    companies: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in sorted(unordered, key=lambda e: (e.report.period_end or date.min, -len(e.money))):
        companies[entry.company].append(entry)
    return [entry for company in companies.values() for entry in company]


def file_of(source: object) -> str:
    """The file name in a source such as `report.pdf, p. 3, 4`, which may end with a remark."""
    return re.split(r", p\. \d| \(\d{4}-\d\d-\d\d\)|: ", str(source or ""))[0]


def remarks(cell: object) -> list[str]:
    return str(cell).split(SEPARATOR) if cell else []


def in_unit(value: Any, unit: Any, wanted: float | None) -> Any:
    if not isinstance(value, int | float) or not isinstance(unit, int | float):
        return None
    scaled = round(value * unit / (wanted or unit), 8)
    return int(scaled) if scaled == int(scaled) else scaled


def shown(value: object) -> str:
    if value is None:
        return "empty"
    return f"{value:,}" if isinstance(value, int | float) else str(value)
