"""Looking for the statements: in the text layer, and failing that by OCR."""

from collections.abc import Mapping, Sequence

from tools.base import limits
from tools.finance.statements.report import Report
from tools.finance.statements.search import (
    find_statements,
    has_figures,
    names_a_statement,
    statement_on,
)
from tools.finance.statements.statement import Statement, Statements
from tools.finance.text.vocabulary import OUTLINES, Kind
from tools.finance.text.wording import pattern

MAX_OCR_PAGES = 200
READ_IN_FULL = 6
"""With more scanned pages than this, look for titles first: OCR of a full page takes seconds."""
COVER_SCANS = 2
NEARBY_SCANS = 3
SHORT_REPORT = 30
"""Pages. Statements are about 30% of the way into a short report, and 60% into a longer one."""
TITLE_SHARE = 0.22


def locate_statements(report: Report, pages: Mapping[Kind, Sequence[int]]) -> Statements:
    """Find the statements. `pages` holds any page numbers that the user gave for them."""
    named = {kind: statement_on(report, kind, numbers) for kind, numbers in pages.items()}
    if len(named) == len(OUTLINES):
        return named
    return find_statements(report, report.pages) | named or _by_ocr(report)


def _by_ocr(report: Report) -> Statements:
    scans = [page for page in report.pages if report.is_unreadable(page)]
    limits.check(report.name, len(scans), MAX_OCR_PAGES, "pages that need OCR")
    if len(scans) > READ_IN_FULL:
        statements = _Skimmer(report, scans).statements()
        if statements or len(scans) > 5 * READ_IN_FULL:
            return statements
    for count, page in enumerate(scans, 1):  # Titles may be lower down than the skim looked.
        report.watch(f"OCR of page {page} ({count} of {len(scans)})")
        report.ocr(page)
    return find_statements(report, scans)


class _Skimmer:
    """Looks at the top of each page for a title, and stops once it has a set of statements."""

    def __init__(self, report: Report, scans: list[int]) -> None:
        self._report, self._scans = report, scans
        self._seen: set[int] = set()

    def statements(self) -> Statements:
        for page in self._scans:
            if page <= COVER_SCANS:
                self._look_at(page, in_full=True)
        found: Statements = {}
        for page in likeliest_first(self._report, self._scans):
            if page not in self._seen and self._look_at(page):
                self._look_around(page)
                found = self._found()
                if found.keys() >= {"income", "balance"} and not any(
                    map(_is_doubtful, found.values())
                ):
                    return found
        return self._found()

    def _found(self) -> Statements:
        return find_statements(self._report, sorted(self._report.scanned))

    def _look_around(self, page: int) -> None:
        """Read the pages near `page`, since statements are adjacent and may span two pages."""
        self._look_at(page + 1, in_full=True)
        near = [scan for scan in self._scans if abs(scan - page) <= NEARBY_SCANS]
        for other in near:
            goes_on = other == page + 1 and names_a_statement(self._report.text(other))
            if goes_on or (other not in self._seen and self._look_at(other)):
                self._look_around(other)

    def _look_at(self, page: int, in_full: bool = False) -> bool:
        """OCR the whole page if `in_full` or it has a statement's title. Return whether it did."""
        if page not in self._scans or page in self._report.scanned:
            return False
        self._seen.add(page)
        self._report.watch(f"OCR of page {page} ({len(self._seen)} of at most {len(self._scans)})")
        top = [] if in_full else self._report.glance(page, TITLE_SHARE)
        if is_wanted := in_full or names_a_statement("\n".join(box.text for box in top)):
            self._report.ocr(page)
        return is_wanted


def likeliest_first(report: Report, scans: list[int]) -> list[int]:
    """Sort scans: near the auditor's report or notes first, then with figures, then by position."""
    readable = [page for page in report.pages if page not in scans]
    marks = [page for page in readable if pattern("beside_statements").search(report.text(page))]
    usual = len(report.pages) * (0.3 if len(report.pages) <= SHORT_REPORT else 0.6)

    def unlikelihood(page: int) -> tuple[bool, bool, float]:
        is_marked = any(abs(page - mark) <= NEARBY_SCANS for mark in marks)
        return not is_marked, not has_figures(report.text(page)), abs(page - usual)

    return sorted(scans, key=unlikelihood)


def _is_doubtful(statement: Statement) -> bool:
    return statement.is_parents or statement.in_a_note or statement.off_cover
