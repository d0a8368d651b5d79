"""Which tables are the primary statements, and which of their columns is the current period."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from tools.finance.report import Report
from tools.finance.tables.joined import TableReader
from tools.finance.tables.page import title_kind
from tools.finance.tables.table import Column, Table
from tools.finance.vocabulary import OUTLINES, Kind, count_signs, is_unfinished
from tools.finance.wording import first_named, is_japanese, pattern, plain

NEARBY_PAGES = 8
MIN_FIGURES = 8
FULL_ROWS = 20
UNTITLED_ROWS = 9
_AMOUNT = re.compile(r"\d[,.' ]\d{3}\b|(?<!\S)[△(-]?\d{1,3}(?:\.\d)?\)?(?!\S)")


@dataclass(frozen=True)
class Statement:
    kind: Kind
    table: Table
    index: int | None
    """Of the current period's column, if the headers tell which it is."""
    scope: str | None
    """`consolidated`, `parent`, or None if the title does not say."""
    merit: float
    """How much it looks like the real thing, and not a summary of it."""
    cites_notes: bool

    @property
    def column(self) -> Column:
        return self.table.columns[self.index or 0]


Statements = dict[Kind, Statement]


def find_statements(report: Report, pages: Iterable[int]) -> Statements:
    """Only pages with a statement's title are laid out, unless those turn out not to be enough."""
    reader = TableReader(report)
    chosen: Statements = {}
    seen, expected = [], False
    for page in pages:
        seen.append(page)
        text = report.text(page)
        is_titled = names_a_statement(text)
        if (is_titled or expected) and has_figures(text):
            tables = reader.read([page])
            last = tables[-1] if tables and tables[-1].pages[-1] == page else None
            expected = is_titled or bool(last and is_unfinished(last, title_kind(last.title)))
            chosen = _best_set(report, tables)
        elif is_titled and page + 1 in report.pages and has_figures(report.text(page + 1)):
            reader.read([page])  # The title may be all that fitted at the foot of this page.
            expected = True
        else:
            expected = False
        if not expected and _is_conclusive(chosen):
            return chosen
    if chosen.keys() >= {"income", "balance"}:
        return chosen
    likely = [page for page in seen if has_figures(report.text(page))]
    return _best_set(report, TableReader(report).read(likely))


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


def _is_conclusive(chosen: Statements) -> bool:
    """No later table could beat audited, consolidated statements."""
    sure = [s for s in chosen.values() if s.scope == "consolidated" and s.cites_notes]
    return len(sure) == len(OUTLINES) and all(s.column.period.months in (None, 12) for s in sure)


def _best_set(report: Report, tables: list[Table]) -> Statements:
    """Primary statements stand together, and summaries of them do not."""
    candidates = [statement for table in tables for statement in _as_statements(report, table)]
    best: Statements = {}
    for anchor in candidates:
        near = [
            each
            for each in candidates
            if abs(each.table.page - anchor.table.page) <= NEARBY_PAGES
            and _belong_together(anchor, each)
        ]
        group: Statements = {}
        for kind in OUTLINES:
            if rivals := [each for each in near if each.kind == kind]:
                group[kind] = _most_current(rivals)
        if _rank(group) > _rank(best) + 2 or _supersedes(group, best):
            best = group
    return best


def _belong_together(anchor: Statement, other: Statement) -> bool:
    """In Japanese, a title without 連結 is the parent's own."""
    if other.scope is None and not is_japanese(other.table.title):
        return anchor.scope != "parent"
    return other.scope == anchor.scope


def _rank(group: Statements) -> float:
    return sum(statement.merit for statement in group.values())


def _supersedes(group: Statements, best: Statements) -> bool:
    """Whether it is as good, and for a later or longer period."""
    shared = [
        (_recency(group[kind].column), _recency(best[kind].column)) for kind in group & best.keys()
    ]
    newer = all(a >= b for a, b in shared) and any(a > b for a, b in shared)
    return newer and _rank(group) > _rank(best) - 2


def _most_current(rivals: list[Statement]) -> Statement:
    top = max(each.merit for each in rivals)
    serious = [each for each in rivals if each.merit > top - 6]
    latest = max(_recency(each.column) for each in serious)
    current = [each for each in serious if _recency(each.column) == latest]
    top = max(each.merit for each in current)
    return next(each for each in current if each.merit > top - 2)


def _as_statements(report: Report, table: Table) -> Iterator[Statement]:
    titled = title_kind(table.title)
    rows = sum(not row.is_heading for row in table.rows)
    signs = {kind: count_signs(table, kind) for kind in OUTLINES}
    for kind, count in signs.items():
        by_title = titled == kind and count >= 2
        by_lines = (
            not titled and rows >= UNTITLED_ROWS and count >= 3 and not signs["cash_flow"] > 1
        )
        by_lines |= not titled and rows >= UNTITLED_ROWS and kind == "cash_flow" and count == 3
        if not (by_title or by_lines):
            continue
        index = current_column(table)
        scope = _scope(table.title if by_title else "", table.columns[index or 0].header)
        cites_notes = bool(pattern("refers_to_notes").search(report.text(table.pages[-1])))
        merit = (
            6
            + count
            + min(rows, FULL_ROWS) / 2
            + 9 * by_title
            + 2 * (cites_notes or table.has_notes)
        )
        merit += {"consolidated": 5, "parent": -8, None: 0}[scope]
        merit -= 10 * bool(pattern("not_primary").search(table.title)) + 6 * (index is None)
        yield Statement(kind, table, index, scope, merit, cites_notes and by_title)


def _scope(title: str, header: str) -> str | None:
    named = first_named("scope", title) or first_named("scope", header)
    return "parent" if named == "parent_only" else named


def current_column(table: Table) -> int | None:
    """The latest period, and of those that end on that day the longest."""
    amounts = [(i, column) for i, column in enumerate(table.columns) if column.role == "amount"]
    group = [pair for pair in amounts if _scope("", pair[1].header) != "parent"] or amounts
    filled = [(i, column) for i, column in group if any(row.cells[i] for row in table.rows)]
    if len(filled) > 1 and not any(c.period.year or _says(c, "current") for _, c in filled):
        return None
    if len(filled) > 1 and not any(column.header for _, column in filled):
        return None
    best = max(filled, key=lambda pair: _preference(pair[1]), default=None)
    return best[0] if best else None


def _preference(column: Column) -> tuple[object, ...]:
    is_current = _says(column, "current") - _says(column, "prior")
    is_whole = _says(column, "total") - _says(column, "partial")
    return is_current >= 0, _recency(column), is_current, is_whole


def _recency(column: Column) -> tuple[date, int]:
    period = column.period
    return period.end or date(period.year or 1, 12, 31), period.months or 12


def _says(column: Column, what: str) -> bool:
    return bool(pattern("columns", what).search(column.header))
