"""The period that a column covers, from the words above it."""

import calendar
import re
from dataclasses import dataclass
from datetime import date

from tools.finance.text.wording import WORDING, first_named, plain

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_YEAR = r"(?:19|20)\d\d"
_DAY = r"(?P<day>[0-3]?\d)(?!\d)(?:st|nd|rd|th)?"
_DATES = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?:(?P<year>{_YEAR})年)?(?P<month>\d\d?)月(?:{_DAY}日|末日?)",
        rf"(?P<year>{_YEAR})[-/.](?P<month>\d\d?)[-/.]{_DAY}",
        rf"(?<![\d.]){_DAY}[-/.](?P<month>\d\d?)[-/.](?P<year>{_YEAR}|\d\d\b)",
        rf"(?<![\d,]){_DAY}[ -]?(?P<month>{_MONTH})(?! ?\d\d?,)"
        rf"(?:,?[ -]?(?P<year>{_YEAR}|\d\d\b(?! ?[a-z])))?",
        rf"\b(?P<month>{_MONTH}) ?{_DAY}(?:,? ?(?P<year>{_YEAR}))?",
        rf"\b(?P<month>{_MONTH})[ ,-]*(?P<year>{_YEAR})",
        rf"(?P<year>{_YEAR})年(?P<month>\d\d?)月",
    )
]
_YEARS = re.compile(
    rf"(?<![\d,.])({_YEAR})(?:[/-](\d\d)(?![\d/-]))?(?!,?\d\d)|(?:FY|[QH][1-4]|\dQ) ?'?(\d\d)\b"
)
_ERA = re.compile(rf"({'|'.join(WORDING['eras'])})(\d\d?|元)(?:年|\.(\d\d?)\.(\d\d?))")
_SHORT_YEAR = re.compile(r"(?<![\d,.])'?(\d\d)年(?=\d\d?月|度)")
_COUNT = re.compile(
    rf"(?<![\w-])(\d\d?|{'|'.join(WORDING['counts'])})[ -]?(months?|weeks?|m\b)"
    r"|(\d\d?)[ヶヵかカケ]月"
)
_SHORT_SPAN = re.compile(r"\b\d\d?[ -]?[Mm]\b")
_RANGE = re.compile(r"自|至|から|[~〜\u2013]| - |\b(?:to|through|from)\b")
_PART_OF_YEAR = re.compile(r"月期\W*(?:第([1-4])四半期|中間)")
_MONTH_FIRST = re.compile(rf"\b(?:0?\d|1[0-2])/(?:1[3-9]|[23]\d)/{_YEAR}")
_DAYS_A_MONTH = 30.44

Day = tuple[int | None, int, int | None]
"""Year, month and day. The year or the day is None if it is not printed."""


@dataclass(frozen=True)
class Period:
    """A reporting period, with None for what is not printed. A balance sheet has no `months`."""

    year: int | None = None
    end: date | None = None
    months: int | None = None


def period_of(header: str, heading: str = "", page: str = "") -> Period:
    """Parse a column's period from its `header`, filling any gaps from the table's `heading`."""
    header, heading = western(plain(header), page), western(plain(heading), page)
    heading = _SHORT_SPAN.sub("", heading)  # Outside a header, 3M is more likely a name.
    if _MONTH_FIRST.search(page):
        header = re.sub(rf"\b(\d\d?)/(\d\d?)/({_YEAR})", r"\3-\1-\2", header)
    year = year_in(header)
    days = days_in(header)
    if not days or year is None:
        above = days_in(heading)
        year = year or max((day[0] for day in above if day[0]), default=None)
        days = days or [day for day in above if day[0] == year] or above[-1:]
    end = as_date(year, *days[-1][1:]) if days and year else None
    if end and days[-1][2] is None and (part := _PART_OF_YEAR.search(header)):
        months_gone = 3 * int(part[1] or 2)  # 2026年3月期 第3四半期 ends in December 2025.
        end = shifted(end, months_gone - 12)
    months = _months_between(header) or months_in(header)
    only_names_a_quarter = months == 3 and "四半期" in header and not _months_between(header)
    if months is None or (only_names_a_quarter and months_in(heading) == 0):
        months = _months_between(heading) or months_in(heading)
    return Period(year, end, months or None)


def western(text: str, page: str = "") -> str:
    """Convert to Western years: 令和元年 is 2019年, as is 19年 unless the page uses 平成."""
    if text.isascii():
        return text
    start = WORDING["eras"]["平成"] if "平成" in text or "平成" in page else 2000
    return _SHORT_YEAR.sub(lambda m: f"{start + int(m[1])}年", _ERA.sub(_without_era, text))


def _without_era(match: re.Match[str]) -> str:
    era, year, month, day = match.groups()
    number = WORDING["eras"][era] + int(year.replace("元", "1"))
    return f"{number}年{month}月{day}日" if month else f"{number}年"


def year_in(text: str) -> int | None:
    """The last year named. 2022/23 is 2023."""
    if not (found := _YEARS.findall(text)):
        return next((year for year, _, _ in reversed(days_in(text)) if year), None)
    year, second, short = found[-1]
    if short:
        return 2000 + int(short)
    following = int(year) + 1
    return following if second and int(second) == following % 100 else int(year)


def fiscal_years(end: date) -> range:
    """The years by which a period may be named: fiscal 2025 may end early in 2026."""
    return range(end.year - 1 if end.month <= 6 else end.year, end.year + 1)


def days_in(text: str) -> list[Day]:
    found: dict[int, Day] = {}
    for form in _DATES:
        for match in form.finditer(text):
            name, number = match["month"][:3].lower(), match.groupdict().get("day")
            month = int(name) if name.isdigit() else _MONTHS.index(name) + 1
            day = int(number) if number else None
            if day and month > 12:  # 12/31/2022. Where both could be the month, the day is first.
                month, day = day, month
            year = int(match["year"]) if match["year"] else None
            if 1 <= month <= 12:
                found[match.start()] = (year + 2000 if year and year < 100 else year, month, day)
            text = text[: match.start()] + "#" * len(match[0]) + text[match.end() :]
    return [found[position] for position in sorted(found)]


def as_date(year: int, month: int, day: int | None) -> date:
    last = calendar.monthrange(year, month)[1]
    return date(year, month, min(day or last, last))


def months_in(text: str) -> int | None:
    """The number of months that `text` names, or 0 for a year to date of unknown length."""
    text = re.sub(r"(?<=ty) (?=two|three|six|seven|nine)", "-", text.lower())
    if not (found := _COUNT.findall(text)):
        named: int | None = first_named("spans", text)
        return named
    word, kind, japanese = found[-1]
    count = int(WORDING["counts"].get(word) or word or japanese)
    return round(count * 7 / _DAYS_A_MONTH) if kind.startswith("week") else count


def shifted(day: date, months: int) -> date:
    """The end of the month that lies `months` after the month of `day`."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return as_date(year, month + 1, None)


def _months_between(text: str) -> int | None:
    days = days_in(text)[-2:]
    year = year_in(text)
    if len(days) < 2 or not year or not _RANGE.search(text):
        return None
    (first_year, month, day), last = days
    length = as_date(year, *last[1:]) - as_date(first_year or year, month, day or 1)
    return round(length.days / _DAYS_A_MONTH) % 24 if length.days > 0 else None
