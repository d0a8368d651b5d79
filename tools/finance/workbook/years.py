"""Laying figures out by years: one company's statements, or every company's standard lines."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any, NamedTuple

from tools.finance.fields.rows import find_row
from tools.finance.statements.statement import period_columns
from tools.finance.text.periods import named_year, shifted
from tools.finance.text.units import split_unit_name, unit_name
from tools.finance.text.vocabulary import (
    COMPANY,
    CURRENCY,
    END,
    LINE_NAMES,
    LINES,
    MONTHS,
    PER_SHARE_LINES,
    STATEMENT_NAMES,
)
from tools.finance.text.wording import company_key, fold, pattern
from tools.finance.workbook.entry import MILLIONS, in_unit
from tools.finance.workbook.sheet import YEAR, Record
from tools.finance.workbook.statements import Block

PERIOD_END, FROM = "Period end", "Taken from"
WEEK = timedelta(7)


class Term(NamedTuple):
    """A column: a year, or the months up to some month. Years sort first."""

    is_interim: bool
    year: int
    month: int = 0
    months: int = 12

    @property
    def title(self) -> int | str:
        return (
            f"{self.months} months to {self.year}-{self.month:02}" if self.is_interim else self.year
        )


def term_of(end: date, months: int | None) -> Term:
    if months in (None, 12):
        return Term(False, named_year(end))
    near = end - WEEK  # A quarter of 13 weeks may end in the first days of the next month.
    return Term(True, near.year, near.month, months or 12)


@dataclass(eq=False)
class YearRow:
    section: str
    label: str
    unit: str
    figures: dict[Term, Any]
    keys: set[str]
    """Each label that the row has had, in the form in which labels are compared."""
    heading: str = ""
    style: str = ""
    """`title`, `heading`, `total`, `source`, `first` of a group, or empty for a plain line."""
    printed: dict[Term, Any] = field(default_factory=dict)
    """Also the figures that a later report has replaced, by which a renamed row is known."""
    line: str | None = None
    """The standard line that it is."""


def label_key(label: str) -> str:
    """A label without the words that change with a figure's sign, such as income and loss."""
    return pattern("changing_words").sub("_", fold(label).removesuffix("net"))


def aligned(rows: list[YearRow], known: list[YearRow]) -> dict[YearRow, YearRow]:
    """Pair each row with the known row for the same line, by its label, figures or meaning."""
    by_label: defaultdict[tuple[str, str, str], list[YearRow]] = defaultdict(list)
    for other in known:
        for key in other.keys:
            by_label[other.section, other.unit, key].append(other)
    pairs: dict[YearRow, YearRow] = {}
    free = dict.fromkeys(known)

    def namesakes(row: YearRow) -> Iterable[YearRow]:
        return (other for key in sorted(row.keys) for other in by_label[row.section, row.unit, key])

    def pair(among: Callable[[YearRow], Iterable[YearRow]], fits: Callable[..., bool]) -> None:
        for row in (row for row in rows if row not in pairs):
            if found := next((one for one in among(row) if one in free and fits(row, one)), None):
                pairs[row] = found
                del free[found]

    pair(namesakes, _agree)
    pair(namesakes, lambda row, other: row.heading == other.heading)
    pair(lambda _: free, _agree)
    pair(namesakes, lambda row, _: bool(row.label))
    pair(lambda row: free if row.line else (), lambda a, b: (a.line, a.unit) == (b.line, b.unit))
    return pairs


def _agree(row: YearRow, other: YearRow) -> bool:
    """Whether two rows have the same figure in at least half of the terms that both have."""
    if (row.section, row.unit) != (other.section, other.unit) or not row.unit:
        return False
    ours, theirs = row.printed or row.figures, other.printed or other.figures
    shared = [term for term in ours.keys() & theirs.keys() if ours[term] or theirs[term]]
    same = [term for term in shared if theirs[term] in (ours[term], -ours[term])]
    return len(same) >= max(len(shared) / 2, 1)


def statement_rows(blocks: list[Block], lines: list[Record]) -> list[YearRow]:
    """A company's statements. Each column is the newest report's, so that it still adds up."""
    ends = {_term_of_lines(row): row[END] for row in lines if row[END]}
    newest_first = sorted(blocks, key=lambda block: block.end or date.min, reverse=True)
    laid_out = []
    for kind, name in STATEMENT_NAMES.items():
        section = name.capitalize()
        rows: list[YearRow] = []
        files: dict[Term, str] = {}
        own = [block for block in newest_first if block.statement.kind == kind]
        for block in own:
            terms = _terms(block)
            new = {term for term in terms.values() if term not in files}
            _merge(rows, list(_rows_of(block, section, terms, len(own) > 1)), new)
            files |= dict.fromkeys(new, block.file)
        if files:
            days = {term: ends[term] for term in files if term in ends}
            title = YearRow(section, PERIOD_END, "", days, {label_key(PERIOD_END)}, style="title")
            source = YearRow(section, FROM, "", files, {label_key(FROM)}, style="source")
            laid_out += [title, *rows, source]
    return laid_out


def _merge(rows: list[YearRow], older: list[YearRow], terms: set[Term]) -> None:
    """Add an older report's figures for `terms`. A row of its own goes below the one it follows."""
    pairs = aligned(older, rows)
    place = 0
    for row, below in zip(older, [*older[1:], None], strict=False):
        row.figures = {term: figure for term, figure in row.printed.items() if term in terms}
        if same := pairs.get(row):
            same.figures |= row.figures
            same.printed |= row.printed
            same.keys |= row.keys
            place = rows.index(same) + 1
        elif row.figures or (terms and row.style == "heading" and below not in pairs):
            rows.insert(place, row)
            place += 1


def _rows_of(
    block: Block, section: str, terms: dict[int, Term], is_compared: bool
) -> Iterator[YearRow]:
    heading = ""
    statement = block.statement
    standard = (name for name, line in LINES.items() if line.statement == statement.kind)
    lines = {find_row(statement, LINES[name]): name for name in standard} if is_compared else {}
    for at, (row, counted_in) in enumerate(zip(statement.table.rows, block.units, strict=True)):
        key = label_key(row.label)
        if row.is_heading:
            yield YearRow(section, row.label, "", {}, {key}, heading, "heading")
            heading = key
            continue
        multiple, things = split_unit_name(counted_in)
        unit, wanted = f"millions of {things}", MILLIONS
        if row.measure != "money" and things != "shares":
            unit, wanted = things, 1
        values = {term: row.values[index] for index, term in terms.items() if row.cells[index]}
        printed = {term: in_unit(value, multiple, wanted) for term, value in values.items()}
        style = "total" if at in statement.structure.subtotals else ""
        yield YearRow(section, row.label, unit, {}, {key}, heading, style, printed, lines.get(at))


def _terms(block: Block) -> dict[int, Term]:
    """The term of each column of amounts, counted back from the report's own period."""
    statement = block.statement
    current = statement.column.period
    end = block.end or current.end or (date(current.year, 12, 31) if current.year else None)
    if not end:
        return {}
    own = term_of(end, block.months)
    terms = {}
    for index in period_columns(statement):
        period = statement.table.columns[index].period
        is_same_season = period.end and (end - period.end + WEEK).days % 365 < 15
        years_back = current.year - period.year if current.year and period.year else 1
        if index == statement.index:
            terms[index] = own
        elif statement.kind == "balance" and own.is_interim and not is_same_season:
            terms[index] = term_of(period.end or shifted(end, -own.months), None)
        elif period.end:
            terms[index] = term_of(period.end, own.months)
        else:
            terms[index] = own._replace(year=own.year - years_back)
    return {index: term for index, term in terms.items() if index == statement.index or term != own}


def line_rows(lines: Iterable[Record]) -> list[YearRow]:
    """The standard lines, with the companies below one another in each."""
    rows: dict[str, dict[tuple[str, str], YearRow]] = {name: {} for name in (END, *LINE_NAMES)}
    for record in lines:
        if not (term := _term_of_lines(record)):
            continue
        company, key = str(record[COMPANY]), company_key(record[COMPANY])
        for name, companies in rows.items():
            if not isinstance(record.get(name), int | float | date):
                continue
            measure = "per_share" if name in PER_SHARE_LINES else "money"
            unit = unit_name(MILLIONS if measure == "money" else 1, record[CURRENCY], measure)
            unit = "" if name == END else unit
            style = "" if companies else "first"
            row = companies.setdefault(
                (key, unit), YearRow(name, company, unit, {}, {key}, style=style)
            )
            # A balance sheet with no flows beside it gives way to that of a whole year.
            if record[MONTHS] or term not in row.figures:
                row.figures[term] = record[name]
    return [row for companies in rows.values() for row in companies.values()]


def _term_of_lines(record: Record) -> Term | None:
    months = record[MONTHS] if isinstance(record[MONTHS], int) else None
    if isinstance(record[END], date):
        return term_of(record[END], months)
    is_a_year = isinstance(record[YEAR], int) and months in (None, 12)
    return Term(False, record[YEAR]) if is_a_year else None
