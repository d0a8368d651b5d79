"""The readers as `Worker` calls them: with results in JSON's types."""

from pathlib import Path
from typing import Any

from tools.finance.extract import extract_financials, extract_tables
from tools.finance.outline import draw_pages

TIMEOUT = 900
"""Seconds for one report, which leaves room for OCR."""


def financials(path: Path, show: Path | None = None) -> dict[str, Any]:
    """For `Financials.from_dict`. With a folder to `show` them in, also `pictures`, its pages."""
    found = extract_financials(path)
    pictures = draw_pages(path, found, show) if show else []
    return found.to_dict() | {"pictures": list(map(str, pictures))}


def tables(path: Path, pages: tuple[int, ...] = ()) -> list[dict[str, Any]]:
    return [table.to_dict() for table in extract_tables(path, pages)]
