"""Earnings per share: from the income statement, or from a Japanese report's first pages."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from tools.finance.fields.rows import Choice
from tools.finance.record import Value
from tools.finance.statements.measures import PER_SHARE
from tools.finance.statements.report import COVER_PAGES, Report
from tools.finance.statements.statement import Statement, period_columns
from tools.finance.tables.cells import figures_in, value_of
from tools.finance.tables.page import page_tables, text_of
from tools.finance.tables.table import Cell, Row, bounds_of
from tools.finance.text.periods import Period, period_of, shifted
from tools.finance.text.wording import pattern, plain
from tools.pdf.geometry.boxes import Line

NAMES = {"eps_basic": "basic", "eps_diluted": "diluted"}
_LABELS = {"eps_basic": "1株当たり純利益", "eps_diluted": "潜在株式調整後1株当たり純利益"}


def choices(statement: Statement) -> Iterator[tuple[str, list[Row], Choice]]:
    """For basic and diluted earnings: the name, the rows of that kind, and the choice."""
    labelled = list(_with_headings(statement.table.rows))
    for name, which in NAMES.items():
        found = [
            (row, block)
            for row, kinds, block in labelled
            if which in kinds and row.cells[statement.index or 0] and not _says("other", row.label)
        ]
        found = [pair for pair in found if not _says("receipt", pair[0].label)] or found
        rows = [row for row, _ in found]
        if choice := _for_all_operations(statement, rows):
            # Adjusted earnings may follow under the same label, after their own rows of money.
            is_apart = choice.rival and found[choice.rival][1] != found[choice.rows[0]][1]
            yield name, rows, Choice(choice.rows) if is_apart else choice


def _for_all_operations(statement: Statement, rows: list[Row]) -> Choice | None:
    """The row that two others add up to, or else one that names no part of the operations."""
    columns = period_columns(statement)
    figures = [[row.values[index] or 0 for index in columns] for row in rows]
    continuing = [at for at, row in enumerate(rows) if _says("continuing", row.label)]
    discontinued = [at for at, row in enumerate(rows) if _says("discontinued", row.label)]
    whole = [at for at in range(len(rows)) if (at in continuing) == (at in discontinued)]
    for first, second, total in combinations(range(len(rows)), 3):
        triples = zip(figures[first], figures[second], figures[total], strict=True)
        adds_up = all(abs(a + b - c) < 0.011 for a, b, c in triples)
        if adds_up and any(figures[second]) and total not in discontinued:
            whole = [total]
            break
    if whole:
        rivals = (at for at in whole if figures[at][0] not in (0, figures[whole[0]][0]))
        return Choice(whole[:1], next(rivals, None))
    if continuing and discontinued:
        return Choice([continuing[0], discontinued[0]])
    has_discontinued = any(
        _says("discontinued", row.label) and any(row.values[index] for index in columns)
        for row in statement.table.rows
    )
    return Choice(continuing[:1]) if continuing and not has_discontinued else None


def _with_headings(rows: list[Row]) -> Iterator[tuple[Row, set[str], int]]:
    """Each per-share row, with its headings put before its label.

    With it come its kinds, basic or diluted, and the number of other lines above it.
    """
    heading = subheading = ""
    kinds, block = {"basic"}, 0
    listed: set[str] = set()
    for row in rows:
        if row.is_heading and pattern("measures", PER_SHARE).search(plain(row.label)):
            heading, subheading, kinds, listed = row.label, "", {"basic"}, set()
        elif row.is_heading:
            subheading = row.label
        elif row.measure != PER_SHARE:
            subheading, block = "", block + 1
        else:
            is_whole = pattern("measures", PER_SHARE).search(plain(row.label))
            # The total of "Basic: continuing, discontinued" may not say "basic" again.
            kinds = _kinds(row.label) or _kinds(subheading) or _kinds(heading) or kinds
            # A whole label below others of its kind is their total, which the heading is not about.
            is_apart = is_whole and not subheading and (kinds <= listed or not _has_a_part(heading))
            words = [row.label] if is_apart else [heading, subheading, row.label]
            listed |= kinds
            yield replace(row, label=" ".join(filter(None, words))), kinds, block
            if is_whole and not heading:
                heading = row.label.partition(" - ")[0] if not _kinds(row.label) else ""


def _has_a_part(label: str) -> bool:
    return _says("continuing", label) != _says("discontinued", label)


def _kinds(label: str) -> set[str]:
    return {which for which in NAMES.values() if _says(which, label)}


def _says(what: str, label: str) -> bool:
    return bool(pattern("earnings_per_share", what).search(plain(label)))


def from_summary(report: Report, period: Period) -> dict[str, list[Value]]:
    """Read earnings per share from the opening summary, where J-GAAP reports print them."""
    for page in report.pages[:COVER_PAGES]:
        if "当たり" not in "".join(report.text(page).split()):
            continue
        found: dict[str, dict[Period, Value]] = {}
        source = "ocr" if page in report.scanned else "text"
        lines = report.lines(page)
        for name, label, dates, cell in list(_in_tanshin(lines)) or _in_filing(lines, page):
            when = _same_term(period_of(dates), period)
            if when and isinstance(cell.value, float):
                value = Value(cell.value, page, label, cell.box, 1, "JPY", source, None, when)
                found.setdefault(name, {}).setdefault(when, replace(value, measure=PER_SHARE))
        if current := {name: values for name, values in found.items() if period in values}:
            return {
                name: sorted(values.values(), key=lambda v: (v.period and v.period.year) or 0)[::-1]
                for name, values in current.items()
            }
    return {}


def _in_tanshin(lines: list[Line]) -> Iterator[tuple[str, str, str, Cell]]:
    """Read a tanshin (earnings release): one row per period, with basic and then diluted EPS."""
    texts = [text_of(line) for line in lines]
    for index, text in enumerate(texts):
        header = "".join(texts[max(index - 5, 0) : index])
        if text.startswith("円銭") and _says("in_summary", header):
            for line in lines[index + 1 : index + 3]:
                dates = " ".join(cell.text for cell in line if cell not in figures_in(line))
                for (name, label), box in zip(_LABELS.items(), figures_in(line), strict=False):
                    yield name, label, dates, Cell(value_of(box.text), box.text, bounds_of(box))
            return


def _in_filing(lines: list[Line], page: int) -> Iterator[tuple[str, str, str, Cell]]:
    """Read the key figures of an EDINET filing, which have a column for each period."""
    for table in page_tables(lines, page)[0]:
        for row in (row for row in table.rows if _says("in_summary", row.label)):
            name = "eps_diluted" if _says("diluted_in_summary", row.label) else "eps_basic"
            for column, cell in zip(table.columns, row.cells, strict=True):
                if cell:
                    yield name, _LABELS[name], column.header, cell


def _same_term(printed: Period, current: Period) -> Period | None:
    """The period, if it is the current one or the same part of an earlier year."""
    if not printed.end or not current.end or printed.end > shifted(current.end, 0):
        return None
    if printed.end.month != current.end.month:
        return None
    end = current.end if printed.end.year == current.end.year else printed.end
    return Period(end.year, end, current.months)
