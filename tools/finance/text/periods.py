"""The period that a column covers, from the words above it."""

import calendar
import re
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from tools.finance.text.wording import WORDING, first_named, is_japanese, pattern, plain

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
_MONTH_RANGE = re.compile(
    rf"\b({_MONTH}) ?[-\u2013] ?({_MONTH})(?! ?\d\d?\b)"
    rf"|(?<![\d./-])(0?[1-9]|1[0-2]) ?[-\u2013] ?(0?[1-9]|1[0-2]) ?/ ?(?={_YEAR})",
    re.IGNORECASE,
)
_SHORT_SPAN = re.compile(r"\b\d\d?[ -]?[Mm]\b")
_RANGE = re.compile(r"自|至|から|[~〜\u2013]| - |\b(?:to|through|from)\b")
_PART_OF_YEAR = re.compile(r"月期\W*(?:第([1-4])四半期|中間)")
_MONTH_FIRST = re.compile(rf"\b(?:0?\d|1[0-2])/(?:1[3-9]|[23]\d)/{_YEAR}")
_NUMERIC_DATE = re.compile(
    rf"(?<![\d./-])(\d\d?)([/-])(\d\d?)\2({_YEAR}|\d\d)(?![\d/]|,? \d\d?:\d)"
)
_YEAR_LIST = re.compile(rf"{_YEAR}(?:,? (?:and|&) |, ){_YEAR}", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_DAYS_A_MONTH = 30.44

Day = tuple[int | None, int, int | None]
"""Year, month and day. The year or the day is None if it is not printed."""


@dataclass(frozen=True)
class Period:
    """A reporting period, with None for what is not printed. A balance sheet has no `months`."""

    year: int | None = None
    end: date | None = None
    months: int | None = None


@dataclass(frozen=True)
class DateOrder:
    month_first: bool
    is_sure: bool


def period_of(header: str, heading: str = "", page: str = "") -> Period:
    """Parse a column's period from its `header`, filling any gaps from the table's `heading`."""
    header, heading = spelled_out(header, page), western(plain(heading), page)
    heading = _SHORT_SPAN.sub("", heading)  # Outside a header, 3M is more likely a name.
    if _MONTH_FIRST.search(page):
        header = re.sub(rf"\b(\d\d?)/(\d\d?)/({_YEAR})", r"\3-\1-\2", header)
    year = year_in(header)
    days = days_in(header)
    if not days or year is None:
        above = days_in(heading)
        year = year or max((day[0] for day in above if day[0]), default=None)
        days = days or [day for day in above if day[0] == year]
        if not days and above and _holds_every_year(above[-1], heading, page):
            days = above[-1:]
    end = as_date(year, *days[-1][1:]) if days and year else None
    if end and days[-1][2] is None and (part := _PART_OF_YEAR.search(header)):
        months_gone = 3 * int(part[1] or 2)  # 2026年3月期 第3四半期 ends in December 2025.
        end = shifted(end, months_gone - 12)
    months = _months_between(header) or months_in(header)
    only_names_a_quarter = months == 3 and "四半期" in header and not _months_between(header)
    if months is None or (only_names_a_quarter and months_in(heading) == 0):
        months = _months_between(heading) or months_in(heading)
    return Period(year, end, months or None)


def _holds_every_year(day: Day, heading: str, page: str) -> bool:
    """Whether the heading's day is that of all columns. Years of 52 weeks end on other days."""
    year, month, number = day
    if year is None or _YEAR_LIST.search(heading):
        return True
    is_month_end = as_date(year, month, number) == as_date(year, month, None)
    return is_month_end and not pattern("in_weeks").search(page)


def spelled_out(header: str, page: str = "") -> str:
    """The header with Western years, and with Jan-Sep or 1-9/2025 as nine months to September."""

    def counted(found: re.Match[str]) -> str:
        first, last = map(_month_number, filter(None, found.groups()))
        return f"{(last - first) % 12 + 1} months {_MONTHS[last - 1]} "

    return " ".join(_MONTH_RANGE.sub(counted, western(plain(header), page)).split())


def _month_number(name: str) -> int:
    return int(name) if name.isdigit() else _MONTHS.index(name[:3].lower()) + 1


def western(text: str, page: str = "") -> str:
    """Convert to Western years: 令和元年 is 2019年, as is 19年 unless the page uses 平成."""
    if "年" not in text and not any(era in text for era in WORDING["eras"]):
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


def named_year(end: date) -> int:
    """The year in which a period ends. One that ends by 7 January belongs to the year before."""
    return (end - timedelta(7)).year


def fiscal_years(end: date) -> range:
    """The years by which a period may be named: fiscal 2025 may end early in 2026."""
    return range(end.year - 1 if end.month <= 6 else end.year, end.year + 1)


def days_in(text: str) -> list[Day]:
    found: dict[int, Day] = {}
    for form in _DATES if _DIGIT.search(text) else ():
        for match in form.finditer(text):
            month, number = _month_number(match["month"]), match.groupdict().get("day")
            day = int(number) if number else None
            if day and month > 12:  # 12/31/2022. Where both could be the month, the day is first.
                month, day = day, month
            year = int(match["year"]) if match["year"] else None
            if 1 <= month <= 12:
                found[match.start()] = (year + 2000 if year and year < 100 else year, month, day)
            text = text[: match.start()] + "#" * len(match[0]) + text[match.end() :]
    return [found[position] for position in sorted(found)]


@lru_cache(maxsize=1)
def normalised(report_text: str) -> str:
    """A whole report's text in the form in which dates are read. Each column asks for it again."""
    return western(plain(report_text))


def stated_days(text: str, year: int) -> Counter[date]:
    """How often `text` prints each whole date of one year."""
    text = normalised(text)
    places = (found.start() for found in re.finditer(rf"{year}(?<![\d,].{{4}})(?!\d)", text))
    nearby = (text[max(place - 24, 0) : place + 11] for place in places)
    return Counter(day for words in nearby for day in _whole_dates(words) if day.year == year)


@lru_cache(maxsize=4096)
def _whole_dates(text: str) -> list[date]:
    return [as_date(year, month, day) for year, month, day in days_in(text) if year and day]


def earlier_end(end: date, years: int, text: str) -> date | None:
    """The day on which the period ended `years` before `end`, if `text` prints it.

    That is the same date, or for years of 52 and 53 weeks the same weekday near it.
    """
    same = as_date(end.year - years, end.month, 31 if end == shifted(end, 0) else end.day)
    is_calendar = end == shifted(end, 0) and not pattern("in_weeks").search(text)
    if is_calendar and is_japanese(text):  # 2026年3月期 ends on the last day of its month.
        return same
    week = [] if is_calendar else [same + timedelta(days) for days in range(-7, 8)]
    possible = [same, *(day for day in week if day.weekday() == end.weekday())]
    stated = sum(
        (stated_days(text, year) for year in {day.year for day in possible}), Counter[date]()
    )
    return max(filter(stated.__contains__, possible), key=stated.__getitem__, default=None)


def unclear_date(text: str) -> str | None:
    """The first date such as 6/1/2026, in which either number could be the month."""
    return next((found[0] for found in _NUMERIC_DATE.finditer(text) if _is_unclear(found)), None)


def _is_unclear(found: re.Match[str]) -> bool:
    first, second = int(found[1]), int(found[3])
    return first != second and 1 <= first <= 12 and 1 <= second <= 12


def date_order(text: str) -> DateOrder:
    """Judge by dates that can be read in only one way, or that are also printed in words.

    Failing those it is a guess: the month is first in a report in US dollars.
    """
    votes: Counter[bool] = Counter()
    for found in {found[0]: found for found in _NUMERIC_DATE.finditer(text)}.values():
        first, second = int(found[1]), int(found[3])
        if not _is_unclear(found):
            if min(first, second) <= 12 < max(first, second) <= 31:
                votes[first < second] += 1
            continue
        for month, day in ((first, second), (second, first)):
            name, number = rf"{_MONTHS[month - 1]}[a-z]*\.?", rf"0?{day}(?:st|nd|rd|th)?"
            words = rf"\b(?:{name}\s+{number}|{number}\s+{name}),?\s+(?:20)?{found[4]}"
            if re.search(words, text, re.IGNORECASE):
                votes[month == first] += 1
    if votes[True] != votes[False]:
        return DateOrder(votes[True] > votes[False], is_sure=True)
    return DateOrder(bool(pattern("american").search(text)), is_sure=False)


def year_first(text: str, order: DateOrder) -> str:
    def rewritten(found: re.Match[str]) -> str:
        month, day = (found[1], found[3]) if order.month_first else (found[3], found[1])
        year = found[4] if len(found[4]) == 4 else f"20{found[4]}"
        return f"{year}-{month}-{day}" if _is_unclear(found) else found[0]

    return _NUMERIC_DATE.sub(rewritten, text)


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
    return round(length.days / _DAYS_A_MONTH) if length.days > 0 else None
