"""Looking for the statements: in the text layer, and failing that by OCR."""

from collections.abc import Iterator, Mapping, Sequence

from tools.base import limits
from tools.finance.pages import find_statements, names_a_statement, statement_on
from tools.finance.report import Report
from tools.finance.statements import Statements
from tools.finance.vocabulary import OUTLINES, Kind

MAX_OCR_PAGES = 200
READ_IN_FULL = 6
"""A longer scan is skimmed for titles first, since a whole page takes seconds."""
COVER_SCANS = 2
TITLE_SHARE = 0.22


def locate_statements(report: Report, pages: Mapping[Kind, Sequence[int]]) -> Statements:
    """`pages` are those that the user has named for some of the statements."""
    named = {kind: statement_on(report, kind, numbers) for kind, numbers in pages.items()}
    if len(named) == len(OUTLINES):
        return named
    return find_statements(report, report.pages) | named or _by_ocr(report)


def _by_ocr(report: Report) -> Statements:
    scans = [page for page in report.pages if report.is_unreadable(page)]
    limits.check(report.name, len(scans), MAX_OCR_PAGES, "pages that need OCR")
    if not scans:
        return {}
    if statements := find_statements(report, _skimmed(report, scans)):
        return statements
    if len(scans) > 5 * READ_IN_FULL:
        return {}
    for page in scans:  # Its titles may stand further down.
        report.ocr(page)
    return find_statements(report, scans)


def _skimmed(report: Report, scans: list[int]) -> Iterator[int]:
    """Reads the cover, and each page that has a statement's title or follows one that has."""
    follows = False
    for page in scans:
        if len(scans) <= READ_IN_FULL or page <= COVER_SCANS or follows or _is_titled(report, page):
            report.ocr(page)
            follows = names_a_statement(report.text(page))
            yield page


def _is_titled(report: Report, page: int) -> bool:
    return names_a_statement("\n".join(box.text for box in report.glance(page, TITLE_SHARE)))
