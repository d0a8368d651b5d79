"""The sheet of standard lines: a row for each company and each period that a report prints."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date

from openpyxl.styles import PatternFill

from tools.finance.record import Value
from tools.finance.statements.structure import last_digit
from tools.finance.text.periods import named_year
from tools.finance.text.vocabulary import (
    COMPANY,
    CURRENCY,
    END,
    LINE_KINDS,
    LINE_NAMES,
    MONTHS,
    UNIT,
)
from tools.finance.workbook.entry import (
    MILLIONS,
    SEPARATOR,
    WARNINGS,
    Entry,
    file_of,
    in_unit,
    remarks,
    shown,
)
from tools.finance.workbook.sheet import YEAR, Record, Sheet

RESTATED = "Restated"
SOURCES = {"income": "Income source", "balance": "Balance source", "cash_flow": "Cash flow source"}
HEADER: Record = {
    COMPANY: "",
    END: None,
    YEAR: None,
    MONTHS: None,
    CURRENCY: "",
    UNIT: None,
    **dict.fromkeys(LINE_NAMES),
    **dict.fromkeys((RESTATED, WARNINGS, *SOURCES.values()), ""),
}
SAME_DAYS = 7
"""Two reports may give one period's end differently, as the month's end and as its last Sunday."""
_HOLDS = "As restated in "
_REMARK = re.compile(r"(\w+) was (-?[\d,.]+) in (.+)")
_YELLOW = PatternFill("solid", start_color="FFF2CC")

When = tuple[int, date | None]
"""A period's year, and its last day if that is printed."""


def put_lines(sheet: Sheet, entry: Entry, company: str, is_main: bool) -> list[str]:
    """Write the report's lines. The newest report's figure wins, whatever the order of saving.

    Returns a remark for each restated figure that is new to the sheet.
    """
    sheet.add_columns(HEADER)
    restated = []
    for (year, end), values in sorted(_by_period(entry).items(), key=lambda item: str(item[0])):
        months = (value.period.months for value in values.values() if value.period)
        row = dict.fromkeys(HEADER) | {COMPANY: company, END: end, YEAR: year, UNIT: MILLIONS}
        row |= {MONTHS: next(filter(None, months), None), **_figures(entry, values)}
        number, old = next(
            (held for held in sheet.records(company) if _is_same(held[1], row)), (0, {})
        )
        known = remarks(old.get(RESTATED))
        steps = {name: _step(value) for name, value in values.items()}
        merged = _merged(_without(old, entry), row, is_main, steps)
        _write(sheet, number or sheet.add(merged), merged)
        new = filter(_REMARK.fullmatch, remarks(merged[RESTATED]))
        restated += [f"{end or year} {remark}" for remark in new if remark not in known]
    return restated


def join_repeats(sheet: Sheet, company: str, is_in_use: Callable[[int], bool]) -> None:
    """Give a company's rows one spelling, and each period one row.

    A row that the user's formulas or cells need is never emptied, and gets the joined figures too.
    """
    periods: list[dict[int, Record]] = []
    for number, row in sheet.records(company):
        same = next((rows for rows in periods if _repeats(row, rows.values())), None)
        if same is None:
            periods.append(same := {})
        same[number] = row
    for rows in periods:
        # The row of the period's own report comes last, so that its last day counts.
        first, *others = sorted(rows.values(), key=_is_from_its_own_report)
        merged = _merged({}, first, False, {}) if not others else first
        for other in others:
            merged = _merged(merged, other, False, {})
        kept = [number for number in rows if others and is_in_use(number)] or [min(rows)]
        for number in rows:
            _write(
                sheet,
                number,
                merged | {COMPANY: company} if number in kept else dict.fromkeys(HEADER),
            )


def _repeats(row: Record, others: Iterable[Record]) -> bool:
    """Whether other reports gave the rows for one period. A user's row or copy is no repeat."""

    def sources(record: Record) -> set[str]:
        return {str(record[column]) for column in SOURCES.values() if record[column]}

    return all(
        _is_same(row, other) and sources(row) and sources(other) and sources(row) != sources(other)
        for other in others
    )


def remove_lines(sheet: Sheet, company: object, file: str) -> None:
    """Remove the figures that came from a report whose company name or period was wrong."""
    for number, row in list(sheet.records(company)):
        kinds = {kind for kind, column in SOURCES.items() if file_of(row.get(column)) == file}
        left = [kind for kind, column in SOURCES.items() if row.get(column) and kind not in kinds]
        names = [name for name in LINE_NAMES if LINE_KINDS[name] in kinds]
        if kinds:
            gone = [*names, *(SOURCES[kind] for kind in kinds)] if left else HEADER
            _write(sheet, number, row | dict.fromkeys(gone))


def row_for(sheet: Sheet, period: Record) -> Record:
    """The row of that company and period, or an empty one."""
    rows = (row for _, row in sheet.records(period[COMPANY]))
    return next((row for row in rows if _is_same(row, period)), {})


def earlier_figures(row: Record) -> dict[str, dict[str, float]]:
    """The figures that were restated, by line and then by the file that gave them."""
    earlier: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for found in filter(None, map(_REMARK.fullmatch, remarks(row.get(RESTATED)))):
        if found[1] in LINE_KINDS:
            earlier[found[1]][found[3]] = in_unit(float(found[2].replace(",", "")), 1, 1)
    return earlier


def file_for(row: Record, name: str) -> str:
    return file_of(row.get(SOURCES[LINE_KINDS[name]]))


def _by_period(entry: Entry) -> dict[When, dict[str, Value]]:
    """Group values by period, even if one statement gives the last day and another the year."""
    whens: list[tuple[str, Value, When]] = []
    for name, values in entry.report.lines.items():
        # A column headed 2024 ended in 2025 if the one headed 2025 ended in 2026.
        newest = values[0].period
        lag = named_year(newest.end) - newest.year if newest and newest.end and newest.year else 0
        for value in values:
            if (period := value.period) and period.end:
                whens.append((name, value, (named_year(period.end), period.end)))
            elif period and period.year:
                whens.append((name, value, (period.year + max(lag, 0), None)))
    periods: defaultdict[When, dict[str, Value]] = defaultdict(dict)
    for name, value, (year, end) in whens:
        ends = {day for _, _, (other, day) in whens if day and other == year}
        is_plain = entry.report.months == 12 and len(ends) == 1
        periods[year, end or (min(ends) if is_plain else None)][name] = value
    return periods


def _figures(entry: Entry, values: dict[str, Value]) -> Record:
    """The cells that one report has for one period."""
    row: Record = {
        name: in_unit(value.value, value.unit, _unit(value)) for name, value in values.items()
    }
    as_of = f" ({entry.report.period_end})" if entry.report.period_end else ""
    for kind, column in SOURCES.items():
        if own := [value for name, value in values.items() if LINE_KINDS[name] == kind]:
            pages = ", ".join(map(str, sorted({value.page for value in own if value.page})))
            row[column] = f"{entry.file}{as_of}, p. {pages}" if pages else entry.file + as_of
    row[CURRENCY] = next(iter(values.values())).currency
    row[WARNINGS] = SEPARATOR.join(f"{entry.file}: {note}" for note in entry.notes)
    return row


def _unit(value: Value) -> int:
    return MILLIONS if value.is_money else 1


def _step(value: Value) -> float:
    """The last printed digit, in the sheet's unit."""
    printed = value.value if isinstance(value.value, int | float) else 0
    return last_digit(printed) * (value.unit or 1) / _unit(value)


def _without(row: Record, entry: Entry) -> Record:
    """The row without what an earlier reading of the same report left in it."""
    others = [remark for remark in remarks(row.get(WARNINGS)) if file_of(remark) != entry.file]
    restated = [
        text for text in remarks(row.get(RESTATED)) if not text.endswith(f" in {entry.file}")
    ]
    row = row | {WARNINGS: SEPARATOR.join(others), RESTATED: SEPARATOR.join(restated)}
    if entry.report.corrections:
        row |= {name: None for name in LINE_NAMES if file_for(row, name) == entry.file}
    return row


def _is_same(row: Record, other: Record) -> bool:
    def agree(name: str) -> bool:
        return row.get(name) is None or other.get(name) is None or row[name] == other[name]

    if isinstance(row.get(END), date) and isinstance(other.get(END), date):
        is_near = abs((row[END] - other[END]).days) <= SAME_DAYS
        return is_near and agree(MONTHS) and agree(CURRENCY)
    is_annual = {row.get(MONTHS), other.get(MONTHS)} == {None, 12}
    is_as_long = row.get(MONTHS) == other.get(MONTHS) or is_annual
    return bool(_year(row)) and _year(row) == _year(other) and is_as_long and agree(CURRENCY)


def _year(row: Record) -> object:
    return named_year(row[END]) if isinstance(row.get(END), date) else row.get(YEAR)


def _as_of(source: object) -> str:
    """The last day of the report that a source names, as text that sorts by time."""
    found = re.search(r"\(([\d-]{10})\)", str(source))
    return found[1] if found else ""


def _is_from_its_own_report(row: Record) -> bool:
    return any(_as_of(row.get(column)) == str(row[END]) for column in SOURCES.values())


def _merged(old: Record, new: Record, wins_a_tie: bool, steps: dict[str, float]) -> Record:
    """One period's row from two. In each statement the figures of the later report count."""
    row = {name: new.get(name) if old.get(name) is None else old[name] for name in HEADER}
    row[END] = new[END] or old.get(END)
    row[YEAR] = _year(row)
    said = [*remarks(old.get(RESTATED)), *remarks(new.get(RESTATED))]
    for kind, column in SOURCES.items():
        if not old.get(column) or not new.get(column):
            continue
        held, given = _as_of(old[column]), _as_of(new[column])
        is_newer = given > held or (given == held and wins_a_tie)
        later, earlier = (new, old) if is_newer else (old, new)
        row[column] = later[column]
        for name in LINE_NAMES:
            if LINE_KINDS[name] == kind and later.get(name) is not None:
                row[name] = later[name]
                if given != held and _differ(new.get(name), old.get(name), steps.get(name)):
                    said.append(f"{name} was {shown(earlier[name])} in {file_of(earlier[column])}")
    warnings = {*remarks(old.get(WARNINGS)), *remarks(new.get(WARNINGS))}
    return row | {
        RESTATED: _restated(row, said),
        WARNINGS: SEPARATOR.join(sorted(warnings)) or None,
    }


def _restated(row: Record, said: list[str]) -> str | None:
    """The remarks on figures that still differ, after one on whose figures the row holds."""
    kept, files = [], set()
    for remark in dict.fromkeys(said):
        found = _REMARK.fullmatch(remark)
        if found and found[1] in LINE_KINDS and found[2] != shown(row[found[1]]):
            files.add(file_for(row, found[1]))
            kept.append(remark)
        elif not found and not remark.startswith(_HOLDS):
            kept.append(remark)  # The user's own.
    return SEPARATOR.join([_HOLDS + ", ".join(sorted(files)), *kept] if files else kept) or None


def _differ(figure: object, held: object, step: float | None) -> bool:
    """Whether the figure was restated. Rounding to a larger unit does not count."""
    if not isinstance(figure, int | float) or not isinstance(held, int | float):
        return False
    return abs(figure - held) >= max(step or last_digit(figure), last_digit(round(held, 6))) - 1e-9


def _write(sheet: Sheet, number: int, row: Record) -> None:
    marked = earlier_figures({RESTATED: sheet.read(number, sheet.columns[RESTATED])})
    sheet.update(number, {name: row.get(name) for name in HEADER})
    restated = earlier_figures(row)
    for name in {*marked, *restated}:
        cell = sheet.cells.cell(number, sheet.columns[name])
        cell.fill = _YELLOW if name in restated else PatternFill()
