"""Finding the statements while analysing the layout of as few pages as possible."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from tools.base.errors import InputError
from tools.finance.statements.choice import NEARBY_PAGES, UNTITLED_SIGNS, as_statements, best_set
from tools.finance.statements.cover import CoverDate, cover_date
from tools.finance.statements.joining import TableReader
from tools.finance.statements.report import COVER_PAGES, Report
from tools.finance.statements.statement import (
    Statement,
    Statements,
    count_signs,
    current_column,
    is_unfinished,
    scope_of,
)
from tools.finance.tables.table import Table
from tools.finance.text.vocabulary import OUTLINES, Kind
from tools.finance.text.wording import WORDING, is_japanese, pattern, plain, title_kind

MIN_FIGURES = 6
MIN_ROWS = 3
RIVAL_PAGES = 1
FRONT_PAGES = 30
MOST_ADDED_PAGES = 20
"""How far a PDF's page numbers may run ahead of the printed ones."""
_ROW_END = re.compile(r"(?:\d[^.,]?|[\u2010-\u2015\u2212\uff0d])$")
_AMOUNT = re.compile(r"\d[,.' \u2019]\d{3}\b|(?<!\S)[△(-]?\d{1,3}(?:\.\d)?\)?(?!\S)")


def find_statements(report: Report, pages: Sequence[int]) -> Statements:
    """Find the statements on pages with a statement's title, or else on any likely page."""
    skipped: list[int] = []
    chosen, is_sure = _by_titles(report, _skipping_to_item_8(report, pages, skipped))
    if skipped and not (is_sure and _is_in_item_8(report, chosen, skipped[-1] + 1)):
        chosen, is_sure = _by_titles(report, pages)
    if is_sure or chosen.keys() >= {"income", "balance"}:
        return chosen
    return _Chooser(report)(TableReader(report).read(_likely_pages(report, pages)))


def _skipping_to_item_8(report: Report, pages: Sequence[int], skipped: list[int]) -> Iterator[int]:
    """Go from the contents of a Form 10-K to the item with the statements, if it is as listed."""

    def numbers_on(page: int) -> list[str]:
        """The page number after each line that names the item. Its own heading has none."""
        text = report.text(page).lower()
        return pattern("item_8", flags=re.MULTILINE).findall(text) if "supplement" in text else []

    start = 0
    for page in pages:
        if page < start:
            skipped.append(page)
            continue
        yield page
        listed = not start and page <= FRONT_PAGES and max(numbers_on(page), default="")
        if listed and _is_from_the_us(report):
            near = report.pages[int(listed) - 1 : int(listed) + page + MOST_ADDED_PAGES]
            start = next((later for later in near if "" in numbers_on(later)), page)


def _is_from_the_us(report: Report) -> bool:
    """Whether the cover shows that $ is the US dollar. If not, any item may say whose it is."""
    cover = " ".join(map(report.text, report.pages[:COVER_PAGES]))
    return bool(pattern("us_address").search(cover)) and not pattern("has_own_dollar").search(cover)


def _is_in_item_8(report: Report, chosen: Statements, start: int) -> bool:
    """Statements after the item's end may be another company's, in an exhibit."""
    pages = range(start, min(statement.table.page for statement in chosen.values()) + 1)
    return not any(map(pattern("after_item_8").search, map(report.text, pages)))


def _likely_pages(report: Report, pages: Sequence[int]) -> list[int]:
    """The pages of figures around a title, or around enough of a statement's words and rows."""
    signs = {page: _signs_in(report.text(page)) for page in pages}
    likely: set[int] = set()
    for page in pages:
        near = [other for other in (page - 1, page, page + 1) if other in signs]
        kinds = Counter(kind for kind, _ in {sign for other in near for sign in signs[other]})
        count = max(kinds.values(), default=0)
        if count >= UNTITLED_SIGNS or (count and names_a_statement(report.text(page))):
            likely.update(near)
    return [page for page in sorted(likely) if has_figures(report.text(page))]


def _signs_in(text: str) -> set[tuple[str, str]]:
    """The entries of `sign_words` in a page's text, with their kinds, unless it is all prose."""
    if sum(bool(_ROW_END.search(line.rstrip()[-2:])) for line in text.splitlines()) < MIN_ROWS:
        return set()
    letters = plain(text).lower().replace(" ", "")
    return {
        (kind, words)
        for kind, entries in WORDING["sign_words"].items()
        for words in entries
        if any(word in letters for word in words.split())
    }


def _by_titles(report: Report, pages: Iterable[int]) -> tuple[Statements, bool]:
    """The best statements on pages with a title, and whether no other page could have better."""
    reader, choose = TableReader(report), _Chooser(report)
    chosen: Statements = {}
    expected = unfinished = False
    for page in pages:
        text = report.text(page)
        is_titled = names_a_statement(text)
        if expected and not is_titled and report.is_blank(page):
            chosen = choose(reader.read([page]))
            continue
        expected = expected or _may_be_the_cash_flows(text, page, chosen)
        if unfinished or ((is_titled or expected) and has_figures(text)):
            tables = reader.read([page])
            last = tables[-1] if tables and tables[-1].pages[-1] == page else None
            kind = title_kind(last.title) if last else None
            unfinished = bool(last and is_unfinished(last, kind))
            # Minority interests may follow the owners' equity, and the year may follow the quarter.
            may_go_on = is_titled and kind in ("balance", "income")
            expected = unfinished or may_go_on or reader.ended_with_a_title
            chosen = choose(tables)
        elif is_titled and page + 1 in report.pages and has_figures(report.text(page + 1)):
            reader.read([page])  # The title may be all that fitted at the foot of this page.
            expected = True
        else:
            expected = False
        if not expected and _is_conclusive(chosen, page):
            return chosen, True
    return chosen, False


def statement_on(report: Report, kind: Kind, pages: Sequence[int]) -> Statement:
    """The statement on the pages that the user has named, whatever its title."""
    if beyond := [page for page in pages if page not in report.pages]:
        raise InputError(
            f"The corrections name page {beyond[0]}, but {report.name} has {len(report.pages)}."
        )
    for page in pages:
        if not TableReader(report).read([page]) and report.is_unreadable(page):
            report.ocr(page)
    tables = TableReader(report).read(pages)
    if not tables:
        raise InputError(
            f"The corrections name page {pages[0]} of {report.name}, which has no table of figures."
        )
    table = max(tables, key=lambda found: (count_signs(found, kind), len(found.rows)))
    for other in tables:
        if other.page > table.pages[-1] and len(other.columns) == len(table.columns):
            table.rows += other.rows
    index = current_column(table)
    return Statement(kind, table, index, scope_of(report, table, index), 0, False)


class _Chooser:
    """Picks the best statements among the tables so far. A table is rescored only if it grew."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._judged: dict[tuple[int, int], tuple[Table, list[Statement]]] = {}
        self._cover: CoverDate | None = None

    def __call__(self, tables: list[Table]) -> Statements:
        self._cover = self._cover or cover_date(self._report)
        candidates = []
        for table in tables:
            if (key := (id(table), len(table.rows))) not in self._judged:
                self._judged[key] = table, list(as_statements(self._report, table, self._cover))
            candidates += self._judged[key][1]
        return best_set(candidates)


def names_a_statement(text: str) -> bool:
    """Whether the text seems to have a statement's title. Fast, but gives false positives."""
    if is_japanese(text):  # Japanese text may be extracted with one character per line.
        return bool(pattern("title_words", "japanese").search("".join(text.split())))
    lines = text.lower().splitlines()
    has_a_title_word = pattern("title_words", "english", flags=0).search
    return any(
        title_kind(plain(candidate)) in OUTLINES
        for line, below in zip(lines, [*lines[1:], ""], strict=False)
        if len(line) < 130 and has_a_title_word(line.rstrip())
        for candidate in (line.title(), f"{line} {below}".title()[:80])
    )


def has_figures(text: str) -> bool:
    return len(list(islice(_AMOUNT.finditer(text), MIN_FIGURES))) == MIN_FIGURES


def _may_be_the_cash_flows(text: str, page: int, chosen: Statements) -> bool:
    """Whether the page may hold the missing cash flows, under an unknown or image-only title."""
    is_near = any(page - statement.table.page <= NEARBY_PAGES for statement in chosen.values())
    return is_near and "cash_flow" not in chosen and bool(pattern("cash_flow_words").search(text))


def _is_conclusive(chosen: Statements, page: int) -> bool:
    """Whether the search can stop, because audited, consolidated statements have been found.

    Only a table for a longer period could be better, so interim reports are searched further.
    """
    audited = [statement.table.page for statement in chosen.values() if statement.cites_notes]
    # A statement that cites no notes also counts as audited if it follows two that do.
    start = max(audited) if len(audited) > 1 else page + 1
    sure = [
        statement
        for statement in chosen.values()
        if statement.scope == "consolidated"
        and (statement.cites_notes or statement.table.page >= start)
    ]
    if len(sure) < len(OUTLINES) or any(
        statement.off_cover or statement.in_a_note for statement in sure
    ):
        return False
    is_annual = all(statement.column.period.months in (None, 12) for statement in sure)
    # A second company's statements would follow at once, or after the changes in equity.
    last = max(statement.table.pages[-1] for statement in sure)
    return page > last + (RIVAL_PAGES if is_annual else NEARBY_PAGES)
