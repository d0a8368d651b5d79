"""Dates as a model writes them."""

import re
from datetime import datetime, timedelta
from typing import Any

from tools.base.errors import InputError

# Each layout, and a step that is sure to land in the next such period.
_LAYOUTS = {
    4: ("%Y", timedelta(days=366)),
    6: ("%Y%m", timedelta(days=31)),
    8: ("%Y%m%d", timedelta(days=1)),
    12: ("%Y%m%d%H%M", timedelta(minutes=1)),
    14: ("%Y%m%d%H%M%S", timedelta(seconds=1)),
}


def period(value: Any) -> tuple[datetime, datetime]:
    """The first and the last second of `2019`, `2019-07`, `2019-07-04` or a time, in UTC."""
    text = re.sub(r"Z$|\+00:00$", "", str(value).strip())
    digits = "".join(part.zfill(2) for part in re.split("[-/:T ]", text))
    try:
        layout, step = _LAYOUTS[len(digits)]
        first = datetime.strptime(digits, layout)
        following = datetime.strptime((first + step).strftime(layout), layout)
    except (KeyError, ValueError, OverflowError):
        raise InputError(f"{value!r} is not a date like 2019, 2019-07 or 2019-07-04.") from None
    return first, following - timedelta(seconds=1)
