"""The period that a report's cover names, which the statements should be for."""

from dataclasses import dataclass
from datetime import date

from tools.finance.periods import Period, as_date, days_in, shifted, western, year_in
from tools.finance.report import COVER_PAGES, Report
from tools.finance.wording import is_japanese, pattern, plain

SAME_DAYS = 20  # A year of 52 weeks ends near the end of a month, and 2月期 may end on the 20th.


@dataclass(frozen=True)
class CoverDate:
    end: date | None = None
    year: int | None = None
    """Set when the cover gives only a year, as in "Annual Report 2025"."""

    def rules_out(self, period: Period) -> bool:
        if self.end and period.end:
            return abs((self.end - period.end).days) > SAME_DAYS
        if self.end and period.year:  # Fiscal 2025 may end early in 2026.
            return period.year < self.end.year - (self.end.month <= 6)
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
        ends = [as_date(*day) for phrase in phrases for day in _first_day(phrase)]
        if ends:
            return CoverDate(max(ends))
    annual = pattern("cover", "annual_report").search(texts[0]) if texts else None
    return CoverDate(year=year_in(annual[0]) if annual else None)


def _first_day(phrase: str) -> list[tuple[int, int, int]]:
    return [(year, month, day) for year, month, day in days_in(phrase)[:1] if year and day]
