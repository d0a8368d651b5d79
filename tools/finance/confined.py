"""The readers as `Worker` calls them: with results in JSON's types."""

from pathlib import Path
from typing import Any

from tools.finance.extract import Extractor, extract_tables
from tools.finance.outline import draw_pages

TIMEOUT = 900
"""Seconds for one report, which leaves room for OCR."""


def financials(
    path: Path, show: Path | None = None, extractor: Extractor | None = None
) -> dict[str, Any]:
    """For `Financials.from_dict`. With a folder to `show` them in, also `pictures`, its pages."""
    found = (extractor or Extractor.load())(path)
    pictures = draw_pages(path, found, show) if show else []
    return found.to_dict() | {"pictures": list(map(str, pictures))}


def figures(path: Path) -> dict[str, Any]:
    """The record with what it takes to read it, and short enough for a model."""
    found = Extractor.load()(path)
    about = {"unit": found.unit, "currency": found.currency, "months": found.months}
    pages = {key: each.page for key, each in found.values.items() if each.page}
    doubts = {
        "failed_checks": list(map(str, found.failed_checks)),
        "read_by_ocr": any(each.source == "ocr" for each in found.values.values()),
    }
    return found.to_record() | about | {"pages": pages} | doubts


def tables(path: Path, pages: tuple[int, ...] = ()) -> list[dict[str, Any]]:
    return [table.to_dict() for table in extract_tables(path, pages)]
