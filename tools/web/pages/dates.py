"""Dates as a model writes them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from tools.base.errors import InputError

# By number of digits: the format, and a step that always reaches the next period of that size.
_LAYOUTS = {
    4: ("%Y", timedelta(days=366)),
    6: ("%Y%m", timedelta(days=31)),
    8: ("%Y%m%d", timedelta(days=1)),
    10: ("%Y%m%d%H", timedelta(hours=1)),
    12: ("%Y%m%d%H%M", timedelta(minutes=1)),
    14: ("%Y%m%d%H%M%S", timedelta(seconds=1)),
}
# Formats with a month's name, which unlike 04/07/2019 are unambiguous, and the digits each gives.
_IN_WORDS = {"%b %Y": 6, "%b %d %Y": 8, "%d %b %Y": 8, "%Y %b %d": 8}


def period(value: Any) -> tuple[datetime, datetime]:
    """The first and the last second of `2019`, `2019-07`, `4 July 2019` or a time, in UTC."""
    try:
        digits = _digits(str(value).strip())
        layout, step = _LAYOUTS[len(digits)]
        first = datetime.strptime(digits, layout)
        following = datetime.strptime((first + step).strftime(layout), layout)
    except (KeyError, ValueError, OverflowError):
        raise InputError(f"{value!r} is not a date like 2019, 2019-07 or 2019-07-04.") from None
    return first, following - timedelta(seconds=1)


def _digits(text: str) -> str:
    """Return a date as digits, such as 201907 for July 2019, or "" if `text` is not a date."""
    if text.lower() in ("today", "now", "latest"):
        return f"{datetime.now(UTC):%Y%m%d}"
    if re.search(r":\d\d(?:\.\d+)?[-+]\d\d:?\d\d$", text):
        return f"{datetime.fromisoformat(text).astimezone(UTC):%Y%m%d%H%M%S}"
    words = re.findall(r"\d+|[a-z]+", re.sub(r"(?<=\d)(?:st|nd|rd|th)|\bof\b", "", text.lower()))
    short = " ".join(word if word.isdigit() else word[:3] for word in words)
    for layout, length in _IN_WORDS.items():
        with suppress(ValueError):
            return f"{datetime.strptime(short, layout):%Y%m%d}"[:length]
    year, *rest = re.split("[-/.:T ]", re.sub(r"(?:(?<=:\d\d)\.\d+)? ?(?:Z|UTC|GMT)?$", "", text))
    is_year_first = re.fullmatch(r"(?:19|20)\d\d" if rest else r"(?:19|20)\d+", year)
    return year + "".join(part.zfill(2) for part in rest) if is_year_first else ""
