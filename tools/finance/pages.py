"""Finding the statements while laying out as few pages as possible."""

import re
from collections.abc import Iterable

from tools.finance.choice import NEARBY_PAGES, best_set
from tools.finance.report import Report
from tools.finance.statements import Statements, as_statements
from tools.finance.tables.joined import TableReader
from tools.finance.tables.table import Table
from tools.finance.vocabulary import OUTLINES, is_unfinished
from tools.finance.wording import is_japanese, pattern, plain, title_kind

MIN_FIGURES = 6
_AMOUNT = re.compile(r"\d[,.' \u2019]\d{3}\b|(?<!\S)[△(-]?\d{1,3}(?:\.\d)?\)?(?!\S)")


def find_statements(report: Report, pages: Iterable[int]) -> Statements:
    """Only pages with a statement's title are laid out, unless those turn out not to be enough."""
    reader = TableReader(report)
    chosen: Statements = {}
    seen, expected, unfinished = [], False, False
    for page in pages:
        seen.append(page)
        text = report.text(page)
        is_titled = names_a_statement(text)
        expected = expected or _may_be_the_cash_flows(text, page, chosen)
        if unfinished or ((is_titled or expected) and has_figures(text)):
            tables = reader.read([page])
            last = tables[-1] if tables and tables[-1].pages[-1] == page else None
            kind = title_kind(last.title) if last else None
            unfinished = bool(last and is_unfinished(last, kind))
            # Minority interests may follow the owners' equity, and the year may follow the quarter.
            may_go_on = is_titled and kind in ("balance", "income")
            expected = unfinished or may_go_on or reader.ended_with_a_title
            chosen = _choose(report, tables)
        elif is_titled and page + 1 in report.pages and has_figures(report.text(page + 1)):
            reader.read([page])  # The title may be all that fitted at the foot of this page.
            expected = True
        else:
            expected = False
        if not expected and _is_conclusive(chosen, page):
            return chosen
    if chosen.keys() >= {"income", "balance"}:
        return chosen
    likely = [page for page in seen if has_figures(report.text(page))]
    return _choose(report, TableReader(report).read(likely))


def _choose(report: Report, tables: list[Table]) -> Statements:
    return best_set([statement for table in tables for statement in as_statements(report, table)])


def names_a_statement(text: str) -> bool:
    """A quick look, which may say yes too often."""
    if is_japanese(text):  # Its characters may come one to a line.
        return bool(pattern("title_words", "japanese").search("".join(text.split())))
    lines = text.lower().splitlines()
    return any(
        title_kind(plain(candidate)) in OUTLINES
        for line, below in zip(lines, [*lines[1:], ""], strict=False)
        if len(line) < 130 and pattern("title_words", "english").search(line)
        for candidate in (line.title(), f"{line} {below}".title()[:80])
    )


def has_figures(text: str) -> bool:
    return len(_AMOUNT.findall(text)) >= MIN_FIGURES


def _may_be_the_cash_flows(text: str, page: int, chosen: Statements) -> bool:
    """Their title may be a picture, or worded in a way that we do not know."""
    is_near = any(page - each.table.page <= NEARBY_PAGES for each in chosen.values())
    return is_near and "cash_flow" not in chosen and bool(pattern("cash_flow_words").search(text))


def _is_conclusive(chosen: Statements, page: int) -> bool:
    """No later table could beat audited, consolidated statements, but one for a longer period."""
    sure = [s for s in chosen.values() if s.scope == "consolidated" and s.cites_notes]
    if len(sure) < len(OUTLINES):
        return False
    is_annual = all(each.column.period.months in (None, 12) for each in sure)
    return is_annual or page > max(each.table.pages[-1] for each in sure) + NEARBY_PAGES
