"""The functions that `Worker` runs in a child process. They return JSON-compatible data."""

from pathlib import Path
from typing import Any

from tools.finance.all_tables import extract_tables
from tools.finance.corrections import Corrections, corrections_for
from tools.finance.display.pictures import draw_pages
from tools.finance.extract import Extractor
from tools.finance.record import Value
from tools.finance.storage import LocalFile

TIMEOUT = 600
"""Seconds for one report, which leaves room for OCR."""
PROGRESS = "progress.txt"
"""The file, next to the report, in which the child process writes its progress."""


def financials(
    path: Path, show: Path | None, extractor: Extractor, corrections: Corrections
) -> dict[str, Any]:
    """Data for `Financials.from_dict`, plus `pictures`: any page images written to `show`."""

    def watch(note: str) -> None:
        if note:
            path.with_name(PROGRESS).write_text(note, encoding="utf-8")

    found = extractor(path, None, corrections, watch)
    pictures = draw_pages(path, found, show) if show else []
    return found.to_dict() | {"pictures": list(map(str, pictures))}


def figures(path: Path, whole: bool = False) -> dict[str, Any]:
    """The record with its unit, currency and pages. `whole` adds the lines and statements."""
    found = Extractor.load()(path, None, corrections_for(LocalFile(path)))
    result = found.to_record() | {
        "unit": found.unit,
        "currency": found.currency,
        "months": found.months,
        "pages": {key: value.page for key, value in found.values.items() if value.page},
        "failed_checks": list(map(str, found.failed_checks)),
        "read_by_ocr": any(value.source == "ocr" for value in found.values.values()),
    }
    if whole or found.warnings:
        result["warnings"] = found.warnings
    if found.corrections:
        result["corrected_by_user"] = list(found.corrections)
    if whole:
        result["lines"] = {name: list(map(_brief, values)) for name, values in found.lines.items()}
        result["statements"] = {kind: table.to_dict() for kind, table in found.statements.items()}
    return result


def _brief(value: Value) -> dict[str, Any]:
    when = value.period and (value.period.end or value.period.year)
    place = {"period": str(when) if when else None, "page": value.page, "label": value.label}
    return {"value": value.value, "unit": value.unit, **place}


def tables(path: Path, pages: tuple[int, ...] = ()) -> list[dict[str, Any]]:
    return [table.to_dict() for table in extract_tables(path, pages)]
