"""Warnings that the wrong statements may have been chosen, or that they may have been misread."""

from collections.abc import Iterator

from tools.finance.fields.lines import Tie
from tools.finance.fields.rows import choose
from tools.finance.record import Value
from tools.finance.statements.cover import cover_date
from tools.finance.statements.report import Report
from tools.finance.statements.statement import Statement, Statements, is_unfinished, rival_column
from tools.finance.text.periods import unclear_date
from tools.finance.text.vocabulary import LINES, OUTLINES, STATEMENT_NAMES
from tools.finance.text.wording import fold, is_japanese, pattern, plain, title_kind

BESIDE_PAGES = 3


def doubts_about(report: Report, statements: Statements, settled: set[str]) -> list[str]:
    """One sentence for each doubt, naming the statements that it is about.

    `settled` is what the user has corrected: kinds of statement, `period` or `unit`.
    """
    doubted: dict[str, list[Statement]] = {}
    for kind, statement in statements.items():
        if statement.is_set_aside:
            found = ["this is a note on another period, and the statement itself was not found"]
        else:
            found = list(_of_the_reading(report, statement, settled))
            if kind not in settled:
                found += _of_the_choice(report, statement, statements, settled)
        for doubt in found:
            doubted.setdefault(doubt, []).append(statement)
    return [f"{_named(about)}: {doubt}." for doubt, about in doubted.items()]


def doubts_about_rows(ties: list[Tie]) -> list[str]:
    """One sentence for each pair of rows that the arithmetic could not decide between."""
    by_rows: dict[tuple[str, str], list[str]] = {}
    for tie in ties:
        by_rows.setdefault((_cited(tie.taken), _cited(tie.other)), []).append(tie.name)
    return [
        f"Two rows fit {' and '.join(names)}: {taken} was taken, and not {other}."
        for (taken, other), names in by_rows.items()
    ]


def _cited(value: Value) -> str:
    label = f'"{value.label}"' if value.label else "a row with no label"
    return f"{label} ({value.value:,}, p. {value.page})"


def ends_early(statement: Statement) -> bool:
    """Whether the statement stops before its last section, as when a page of it was missed."""
    if statement.index is None or not is_unfinished(statement.table, statement.kind):
        return False
    return not all(choose(statement, LINES[name]) for name in OUTLINES[statement.kind].last_lines)


def _named(statements: list[Statement]) -> str:
    names = (
        f"{STATEMENT_NAMES[statement.kind]} (p. {statement.table.page})" for statement in statements
    )
    return ", ".join(names).capitalize()


def _of_the_choice(
    report: Report, statement: Statement, statements: Statements, settled: set[str]
) -> Iterator[str]:
    table, period = statement.table, statement.column.period
    if _is_parents(report, statement):
        yield "these are the parent company's own figures, and not the group's"
    if statement.in_a_note:
        yield "this looks like a table in the notes, and not the primary statement"
    elif pattern("not_as_reported").search(table.title):
        yield f'the title "{table.title}" is not that of a primary statement'
    elif not title_kind(table.title) and not _is_beside_a_titled(statement, statements):
        yield "the table has no statement's title, so it may be a summary or a note"
    if statement.rival_page:
        yield f"page {statement.rival_page} has another for the same period, with other figures"
    if statement.index is None or "period" in settled:
        return
    cover = cover_date(report)
    latest = max(statement.column.period.year or 0 for statement in statements.values())
    if statement.off_cover:
        yield f"the figures are for {period.end or period.year}, but the cover says {cover}"
    elif period.year and period.year < latest and not _shares_its_end(statement, statements):
        yield f"the figures are for {period.year}, but another statement is for {latest}"


def _of_the_reading(report: Report, statement: Statement, settled: set[str]) -> Iterator[str]:
    table = statement.table
    if statement.index is None:
        yield "no column could be matched to the current period, so no figure was taken"
    elif rival := rival_column(statement):
        yield f'two columns fit: "{statement.column.header}" was taken, and not "{rival.header}"'
    if ends_early(statement):
        last = next((row.label for row in reversed(table.rows) if row.label), "")
        yield f'it ends early, at "{last}" on page {table.pages[-1]}, so its last lines are missing'
    unclear = unclear_date(statement.column.header)
    if unclear and "period" not in settled and not report.date_order.is_sure:
        order = "month" if report.date_order.month_first else "day"
        yield f"the date {unclear} could be read in two ways, and was read with the {order} first"
    if table.ocr:
        yield "read by OCR, which can mistake a digit"
    unit_known = statement.has_unit or "unit" in settled
    if not unit_known and pattern("scaled").search(plain(report.text(table.page))):
        yield "no unit was found over the columns, but the page speaks of thousands or millions"


def _is_parents(report: Report, statement: Statement) -> bool:
    """Whether these are a parent company's own figures, although it has a group."""
    if is_japanese(statement.table.title):
        return statement.is_parents and bool(pattern("has_a_group").search(plain(report.text(1))))
    labels = (fold(row.label) for row in statement.table.rows)
    holds_subsidiaries = statement.scope is None and any(map(pattern("parents_line").match, labels))
    return statement.scope == "parent" or holds_subsidiaries


def _is_beside_a_titled(statement: Statement, statements: Statements) -> bool:
    return any(
        title_kind(other.table.title) and abs(page - statement.table.page) <= BESIDE_PAGES
        for other in statements.values()
        for page in other.table.pages
    )


def _shares_its_end(statement: Statement, statements: Statements) -> bool:
    """Whether all statements end on the same day, as fiscal 2025 and 31 January 2026 may."""
    ends = {
        statement.column.period.end
        for statement in statements.values()
        if statement.index is not None
    }
    return len(ends) == 1 and None not in ends
