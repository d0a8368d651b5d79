"""The sheet of standard lines: a row for each company and each period that a report prints."""

import re
from collections import defaultdict
from datetime import date

from openpyxl.styles import PatternFill

from tools.finance.record import Value
from tools.finance.statements.structure import last_digit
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
from tools.finance.workbook.sheet import Record, Sheet

YEAR, RESTATED = "Year", "Restated"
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
_YELLOW = PatternFill("solid", start_color="FFF2CC")

When = tuple[int, date | None]
"""A period's year, and its last day if that is printed."""


def put_lines(sheet: Sheet, entry: Entry, is_main: bool) -> list[str]:
    """Write the report's lines. The newest report's figure wins, whatever the order of saving.

    Returns a remark for each restated figure that is new to the sheet.
    """
    sheet.add_columns(HEADER)
    restated = []
    # One spelling for all of a company's rows, so that a filter finds them all.
    company = next(sheet.records(entry.record[COMPANY]), (0, entry.record))[1][COMPANY]
    for (year, end), values in sorted(_by_period(entry).items(), key=lambda item: str(item[0])):
        months = next(
            (v.period.months for v in values.values() if v.period and v.period.months), None
        )
        currency = next(iter(values.values())).currency
        about = {COMPANY: company, END: end, YEAR: year, MONTHS: months}
        about |= {CURRENCY: currency, UNIT: MILLIONS}
        rows = sheet.records(about[COMPANY])
        number, old = next((row for row in rows if _is_same(row[1], about)), (0, {}))
        new, remarked = _merged(old, values, entry, is_main)
        new |= {name: value for name, value in about.items() if old.get(name) is None}
        if number:
            sheet.update(number, new)
        else:
            number = sheet.add(about | new)
        for name in remarked:
            sheet.cells.cell(number, sheet.columns[name]).fill = _YELLOW
        restated += [f"{end or year} {remark}" for remark in remarked.values()]
    return restated


def remove_lines(sheet: Sheet, company: object, file: str) -> None:
    """Remove the figures that came from a report whose company name or period was wrong."""
    for number, row in list(sheet.records(company)):
        kinds = {kind for kind, column in SOURCES.items() if file_of(row.get(column)) == file}
        left = [kind for kind, column in SOURCES.items() if row.get(column) and kind not in kinds]
        names = [
            *(name for name in LINE_NAMES if LINE_KINDS[name] in kinds),
            *map(SOURCES.get, kinds),
        ]
        if kinds:
            sheet.update(number, dict.fromkeys(map(str, names if left else HEADER)))


def _by_period(entry: Entry) -> dict[When, dict[str, Value]]:
    """Group values by period, even if one statement gives the last day and another the year."""
    dated = [
        (name, v, v.period)
        for name, values in entry.report.lines.items()
        for v in values
        if v.period
    ]
    ends: defaultdict[int | None, set[date]] = defaultdict(set)
    for _, _, period in dated:
        ends[period.year].update([period.end] if period.end else [])
    is_annual = entry.report.months == 12
    periods: defaultdict[When, dict[str, Value]] = defaultdict(dict)
    for name, value, period in dated:
        end = period.end or (
            min(ends[period.year]) if is_annual and len(ends[period.year]) == 1 else None
        )
        if year := end.year if end else period.year:
            periods[year, end][name] = value
    return periods


def _is_same(row: Record, about: Record) -> bool:
    def agree(name: str) -> bool:
        return row.get(name) is None or about[name] is None or row[name] == about[name]

    if row.get(END) and about[END]:
        return bool(row[END] == about[END]) and agree(MONTHS) and agree(CURRENCY)
    # A year that ends in the first days of January is headed by the year before.
    end, year = (row[END], about[YEAR]) if row.get(END) else (about[END], row.get(YEAR))
    named = end.year - (end < date(end.year, 1, 8)) if isinstance(end, date) else about[YEAR]
    return bool(named == year and row.get(MONTHS) == about[MONTHS]) and agree(CURRENCY)


def _merged(
    old: Record, values: dict[str, Value], entry: Entry, is_main: bool
) -> tuple[Record, dict[str, str]]:
    """What to write into the row, and the new remarks on restated lines."""
    new: Record = {}
    remarked = {}
    as_of = str(entry.report.period_end or "")
    for kind, column in SOURCES.items():
        if not (own := {name: value for name, value in values.items() if LINE_KINDS[name] == kind}):
            continue
        held_file, dated = (
            file_of(old.get(column)),
            re.search(r"\(([\d-]{10})\)", str(old.get(column))),
        )
        held_as_of = dated[1] if dated else ""
        is_newest = as_of > held_as_of or (as_of == held_as_of and is_main) or not held_file
        if is_newest:
            pages = ", ".join(
                map(str, sorted({value.page for value in own.values() if value.page}))
            )
            new[column] = entry.file + f" ({as_of})" * bool(as_of) + f", p. {pages}" * bool(pages)
        if held_file == entry.file and entry.report.corrections:
            new |= {name: None for name in LINE_NAMES if LINE_KINDS[name] == kind}
        for name, value in own.items():
            unit = MILLIONS if value.is_money else 1
            figure, held = in_unit(value.value, value.unit, unit), old.get(name)
            if is_newest or held is None:
                new[name] = figure
            if held_file and as_of != held_as_of and _differ(figure, held, value, unit):
                was, file = (held, held_file) if is_newest else (figure, entry.file)
                remarked[name] = f"{name} was {shown(was)} in {file}"
    known = remarks(old.get(RESTATED))
    remarked = {name: remark for name, remark in remarked.items() if remark not in known}
    others = [remark for remark in remarks(old.get(WARNINGS)) if file_of(remark) != entry.file]
    notes = [f"{entry.file}: {note}" for note in entry.notes]
    new[RESTATED] = SEPARATOR.join([*known, *remarked.values()]) or None
    new[WARNINGS] = SEPARATOR.join(sorted([*others, *notes])) or None
    return new, remarked


def _differ(figure: float, held: object, value: Value, unit: int) -> bool:
    """Whether the figure was restated. Rounding to a larger unit does not count."""
    if not isinstance(held, int | float) or not isinstance(value.value, int | float):
        return False
    step = last_digit(value.value) * (value.unit or 1) / unit
    return abs(figure - held) >= max(step, last_digit(round(held, 6))) - 1e-9
