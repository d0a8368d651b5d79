"""`extract_tables`: every table of a PDF, with accounts read as the statements are."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

from tools.base import limits
from tools.base.document import Source
from tools.files.read import page_numbers
from tools.finance.statements.joining import TableReader
from tools.finance.statements.report import Report
from tools.finance.statements.scans import MAX_OCR_PAGES
from tools.finance.statements.search import names_a_statement
from tools.finance.tables.cells import figure_in
from tools.finance.tables.grids import AnyTable, as_table
from tools.finance.tables.table import Table
from tools.finance.text.units import currency_in, whose_currency
from tools.finance.text.wording import title_kind
from tools.pdf.reading import Part, whole_tables


def extract_tables(
    path: str | Path, pages: str | int | Iterable[int] | None = None
) -> list[AnyTable]:
    """A PDF's tables, ruled or not. One that runs over a page comes back whole.

    `pages`, such as `"1,4-6"`, counts from 1. If the text layer has no table on those pages, the
    ones that are scans are read by OCR. Raises `InputError` if the file cannot be read.
    """
    with Report(path) as report:
        source = Source(Path(path), Path(), page_numbers(pages))
        chosen = sorted(source.chosen_pages(len(report.pages)))
        tables = _tables_on(report, chosen)
        if not tables and (scans := list(filter(report.is_unreadable, chosen))):
            limits.check(report.name, len(scans), MAX_OCR_PAGES, "pages that need OCR")
            for page in scans:
                report.ocr(page)
            tables = _tables_on(report, scans)
        text = "\n".join(map(report.text, chosen))
    codes = {sign: whose_currency(sign, text) for sign in "$¥"}
    for table in tables:
        table.columns = [
            replace(column, currency=codes.get(column.currency or "", column.currency))
            for column in table.columns
        ]
    return tables


def _tables_on(report: Report, pages: Sequence[int]) -> list[AnyTable]:
    reader, contents = TableReader(report), {}
    for page in pages:  # Both at once, while the page is open.
        contents[page] = report.content(page)
        text = report.text(page)
        follows_a_table = bool(reader.tables) and page - reader.tables[-1].pages[-1] <= 2
        if (
            follows_a_table
            or reader.ended_with_a_title
            or names_a_statement(text)
            or currency_in([text])
        ):
            reader.read([page])
    found = whole_tables(contents)
    parts = [part for table in found for part in table]
    accounts = [
        table
        for table in reader.tables
        if title_kind(table.title) or (table.currency and _is_better_as_accounts(table, parts))
    ]
    tables = [cast(AnyTable, table) for table in accounts]
    for whole in found:
        if rest := [part for part in whole if _share_in(accounts, part) < 0.5]:
            tables.append(as_table(rest))
            tables[-1].ocr = rest[0].page in report.scanned
    return sorted(tables, key=lambda table: (table.page, _top(table) if accounts else 0))


def _share_in(tables: list[Table], part: Part, with_text: bool = False) -> float:
    """How many of the part's figures, or of all its cells but the labels, the tables have."""
    rows = [row for table in tables for row in table.rows if row.page == part.page]
    boxes = [cell.box for row in rows for cell in row.cells if cell]
    cells = [cell for row in part.grid.rows for cell in row[1:] if cell]
    wanted = [cell for cell in cells if with_text or figure_in(cell)] if boxes else []
    held = sum(
        any(
            top < cell.middle < bottom and left < cell.right and cell.left < right
            for left, top, right, bottom in boxes
        )
        for cell in wanted
    )
    return held / max(len(wanted), 1)


def _is_better_as_accounts(table: Table, parts: list[Part]) -> bool:
    """Accounts have only figures, and their headers take no notice of rules between columns."""
    near = [part for part in parts if part.page in table.pages]
    shares = [(_share_in([table], part, with_text=True), part.grid) for part in near]
    ruled = [row for share, grid in shares if share and grid.is_ruled for row in grid.rows]
    in_ruled = sum(bool(cell and figure_in(cell)) for row in ruled for cell in row[1:])
    has_more = sum(bool(cell) for row in table.rows for cell in row.cells) > in_ruled
    return has_more and all(share == 0 or share > 0.9 for share, _ in shares)


def _top(table: AnyTable) -> float:
    """Tables side by side share a band of the page, and so keep their order."""
    return next((cell.box[1] // 100 for row in table.rows for cell in row.cells if cell), 0)
