"""Saving invented reports, and reading the workbook back."""

from pathlib import Path

import openpyxl

from tests.tools.finance.reports import annual, pdf
from tools import extract_financials
from tools.finance.workbook import save_workbook

BOOK = Path("book.xlsx")


def rows(sheet):
    header, *body = openpyxl.load_workbook(BOOK)[sheet].values
    return [dict(zip(header, row, strict=True)) for row in body]


def edit(change):
    book = openpyxl.load_workbook(BOOK)
    change(book)
    book.save(BOOK)


def save(year, *arguments, **options):
    path = pdf(*annual(year, *arguments, **options), name=f"{year}.pdf")
    return save_workbook(BOOK, [extract_financials(path)])


def by_year(sheet, label, column="Line"):
    """The figures of the one row with that label."""
    (row,) = (row for row in rows(sheet) if row[column] == label)
    return {year: figure for year, figure in row.items() if isinstance(year, int) and figure}
