"""What a report says about itself: its period, its accounting standard, and a revised forecast."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from tools.finance.record import Value
from tools.finance.statements.report import COVER_PAGES, Report
from tools.finance.statements.statement import Statement, Statements
from tools.finance.tables.page import text_of
from tools.finance.tables.table import Column, bounds_of
from tools.finance.text.periods import (
    Period,
    as_date,
    days_in,
    fiscal_years,
    normalised,
    period_of,
    shifted,
    stated_days,
    western,
    year_in,
)
from tools.finance.text.wording import WORDING, first_named, fold, is_japanese, pattern, plain
from tools.pdf.geometry.boxes import Line, merged

YES, NO = "有", "無"
SAME_DAYS = 20  # A year of 52 weeks ends near the end of a month, and 2月期 may end on the 20th.


@dataclass(frozen=True)
class CoverDate:
    end: date | None = None
    year: int | None = None
    """Set when the cover gives only a year, as in "Annual Report 2025"."""

    def rules_out(self, period: Period) -> bool:
        if self.end and period.end:
            return abs((self.end - period.end).days) > SAME_DAYS
        if self.end and period.year:
            return period.year < fiscal_years(self.end)[0]
        return bool(self.year and period.year and period.year < self.year)

    def __str__(self) -> str:
        return str(self.end or self.year)


def cover_date(report: Report) -> CoverDate:
    texts = [plain(report.text(page)) for page in report.pages[:COVER_PAGES]]
    for number, text in enumerate(texts, 1):
        title = is_japanese(text) and pattern("cover", "period").search(western(text))
        if title and 1 <= int(title[2]) <= 12:
            quarter = 2 if title[4] else int(title[3] or 4)
            year_end = as_date(int(title[1]), int(title[2]), None)
            return CoverDate(shifted(year_end, 3 * quarter - 12))
        phrases = pattern("cover", "ended" if number == 1 else "form_ended").findall(western(text))
        ends = [
            as_date(*day)
            for phrase in phrases
            for day in _first_day(report.with_clear_dates(phrase))
        ]
        if ends:
            return CoverDate(max(ends))
    annual = pattern("cover", "annual_report").search(texts[0]) if texts else None
    return CoverDate(year=year_in(annual[0]) if annual else None)


def _first_day(phrase: str) -> list[tuple[int, int, int]]:
    return [(year, month, day) for year, month, day in days_in(phrase)[:1] if year and day]


def printed_at(report: Report, page: int, line: Line, value: str) -> Value:
    source = "ocr" if page in report.scanned else "text"
    return Value(value, page, text_of(line), bounds_of(merged(line)), source=source)


def cover_lines(report: Report, holding: str = "") -> Iterator[tuple[int, Line]]:
    """Yield (page, line) for the cover pages, skipping pages whose text lacks `holding`."""
    for page in report.pages[:COVER_PAGES]:
        for line in report.lines(page) if holding in report.text(page) else ():
            yield page, line


def reporting_period(report: Report, statements: Statements) -> Period:
    """The balance sheet's date, and the months that the income or cash-flow statement covers."""
    periods = [stated_period(report, statement.column) for statement in _by_authority(statements)]
    year = next((period.year for period in periods if period.year), None)
    end = next((period.end for period in periods if period.end), None) or _day_in(report, year)
    flows = [statements[kind] for kind in ("income", "cash_flow") if kind in statements]
    months = next((s.column.period.months for s in flows if s.column.period.months), None)
    if months is None and flows:
        cover = western(plain(report.text(1)))
        interim = pattern("cover", "interim").search(cover[:2000])
        months = period_of(cover[:2000]).months if interim else 12
    return Period(end.year if end else year, end, months)


def stated_period(report: Report, column: Column) -> Period:
    """The column's period. An English header that names only the month does not give the day."""
    end, days = column.period.end, days_in(column.header)
    if not end or not days or days[-1][2] or is_japanese(column.header):
        return column.period
    stated = stated_days(report.text_so_far(), end.year).most_common()
    return replace(
        column.period, end=next((day for day, _ in stated if day.month == end.month), None)
    )


def _by_authority(statements: Statements) -> list[Statement]:
    """Sort the balance sheet first, unless it has no column for the current period."""
    return sorted(statements.values(), key=lambda found: (found.index is None, found.kind))


def _day_in(report: Report, year: int | None) -> date | None:
    """Find the period's last day in the text, for columns whose header gives only a year.

    A 52-week year may end in January of the next year.
    """

    def is_in_year(day: date) -> bool:
        return day.year == year or (day.month == 1 and day.year - 1 == year)

    def is_likely(day: date) -> bool:
        """Reject 1-7 January of `year` (the prior year's end) and likely publication dates."""
        is_last_years = day < date(year or 1, 1, 8)
        return is_in_year(day) and not is_last_years and (not 7 < day.day < 24 or "至" in text)

    if (cover := cover_date(report).end) and is_in_year(cover):
        return cover
    text = normalised(report.text_so_far())
    named = [
        day for phrase in pattern("cover", "period_end").findall(text) for day in _days(phrase)
    ]
    days = Counter(filter(is_likely, named))
    if not days:
        every = _days(text)
        days.update(
            day
            for day in every
            if is_likely(day) and any(abs((day - other).days - 365) <= 7 for other in every)
        )
    return max(days, key=lambda day: (days[day], day), default=None)


def _days(text: str) -> list[date]:
    return [
        as_date(year, month, day)
        for year, month, day in days_in(text)
        if year and (day or "月" in text)
    ]


def period_name(report: Report, statements: Statements, period: Period, japanese: bool) -> Value:
    """`2026年3月期 第3四半期` in Japanese, and the balance sheet's date in English."""
    for page, line in cover_lines(report, "短") if japanese else ():
        if title := pattern("cover", "period").search(western(text_of(line)).replace(" ", "")):
            quarter = 2 if title[4] else int(title[3] or 0)
            return printed_at(report, page, line, _japanese(int(title[1]), int(title[2]), quarter))
    if period.end is None or not statements:
        return Value(reason="the statements' date was not found")
    name = period.end.isoformat()
    if japanese:
        titles = " ".join(s.table.title + s.column.header for s in statements.values())
        months = period.months if pattern("cover", "interim").search(titles) else None
        year_end = shifted(period.end, 12 - (months or 12))
        name = _japanese(year_end.year, year_end.month, round((months or 0) / 3) % 4)
    first = _by_authority(statements)[0]
    source = "ocr" if first.table.ocr else "text"
    return Value(name, first.table.page, first.column.header or first.table.title, source=source)


def _japanese(year: int, month: int, quarter: int) -> str:
    return f"{year}年{month}月期" + (f" 第{quarter}四半期" if quarter else "")


def quarter_in(name: object) -> int | None:
    found = pattern("cover", "quarter").search(str(name))
    return int(found[1]) if found else None


def revised_forecast(report: Report) -> Value:
    for page in report.pages[:COVER_PAGES]:
        if "修正" not in plain(report.text(page)):
            continue
        lines = report.lines(page)
        for line, below in zip(lines, [*lines[1:], []], strict=True):
            said = pattern("cover", "revision").search(text_of(line) + text_of(below))
            if said and said.start() < len(text_of(line)):
                return printed_at(report, page, line, YES if said[1] in (YES, "あり") else NO)
    return Value(NO, reason="the report has no line on revising its earnings forecast")


def accounting_standard(report: Report, statements: Statements, japanese: bool) -> str | None:
    labels = {fold(row.label) for s in statements.values() for row in s.table.rows}
    if japanese:
        title = next((text_of(line) for line in report.lines(1) if "決算短信" in text_of(line)), "")
        if named := first_named("standards", title):
            return str(named)
        if any(pattern("cover", "only_in_jgaap").fullmatch(label) for label in labels):
            return "J-GAAP"
    text = plain(report.text_read()) if japanese else " ".join(report.text_read().split())
    text = text.lower()  # On a whole report, this is much faster than a case-insensitive search.
    phrases = pattern("prepared_under", flags=0).findall(text)
    declared = Counter(name for phrase in phrases for name in _standards_in(phrase)[:1])
    if likeliest := (declared or Counter(_standards_in(text))).most_common(1):
        return likeliest[0][0]
    return "US GAAP" if pattern("implies_us_gaap").search(text) else None


def _standards_in(text: str) -> list[str]:
    """Each mention of a standard, in order."""
    standards = WORDING["standards"].items()
    found = ((at.start(), name) for name, words in standards for at in re.finditer(words, text))
    return [name for _, name in sorted(found)]
