"""The two public functions."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tools.base.errors import InputError
from tools.files import limits
from tools.files.document import Source
from tools.files.read import page_numbers
from tools.finance.record import Financials
from tools.finance.report import Report
from tools.finance.rules import read_by_rules
from tools.finance.search import MAX_OCR_PAGES, locate_statements
from tools.finance.tables.joined import TableReader
from tools.finance.tables.table import Table
from tools.finance.units import whose_currency
from tools.finance.vocabulary import load_fields


def extract_tables(path: str | Path, pages: str | int | Iterable[int] | None = None) -> list[Table]:
    """A PDF's tables of figures, ruled or not. One that runs over a page comes back whole.

    `pages`, such as `"1,4-6"`, counts from 1. If the text layer has no table on those pages, the
    ones that are scans are read by OCR. Raises `InputError` if the file cannot be read.
    """
    with Report(path) as report:
        source = Source(Path(path), Path(), page_numbers(pages))
        chosen = sorted(source.chosen_pages(len(report.pages)))
        tables = TableReader(report).read(chosen)
        if not tables and (scans := list(filter(report.is_unreadable, chosen))):
            limits.check(report.name, len(scans), MAX_OCR_PAGES, "pages that need OCR")
            for page in scans:
                report.ocr(page)
            tables = TableReader(report).read(scans)
        text = "\n".join(map(report.text, chosen))
    codes = {sign: whose_currency(sign, text) for sign in "$¥"}
    for table in tables:
        table.columns = [
            replace(column, currency=codes.get(column.currency or "", column.currency))
            for column in table.columns
        ]
    return tables


def extract_financials(path: str | Path, *, fields: str | Path | None = None) -> Financials:
    """The 16 keys of an earnings report, each with the place where it is printed.

    `fields` is a YAML file of further lines to read. Raises `InputError` if the file is damaged or
    locked, or has no financial statements.
    """
    wanted = load_fields(fields)
    with Report(path) as report:
        statements = locate_statements(report)
        if not statements:
            raise InputError(
                f"{report.name} has no balance sheet, income statement or cash-flow statement."
            )
        return read_by_rules(report, statements, wanted).financials
