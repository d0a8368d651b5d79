"""Which frames of a video are wanted: the `times` argument of `read_file`."""

import re
from dataclasses import dataclass

from tools.base.errors import InputError

_TIME = r"(?:\d{1,9}:){0,2}\d{1,9}(?:\.\d+)?(?: ?s(?:ec(?:ond)?s?)?)?"
_SPAN = re.compile(
    r"(?P<word>all|scenes?)? ?"
    rf"(?:(?P<start>{_TIME}) ?(?:-|\u2013|to) ?(?P<end>{_TIME}|end)?)? ?"
    rf"(?:every (?P<every>{_TIME}))?"
)


@dataclass(frozen=True)
class Span:
    """A part of a video, in seconds, to be shown as a contact sheet."""

    start: float = 0
    end: float = float("inf")
    every: float | None = None
    """The seconds between frames. If None, one sheet's frames are spread evenly over the span."""
    scenes: bool = False
    """Whether to take a frame at each scene change instead."""


def parse_time(item: str) -> float | Span:
    """Parse `90`, `1:30`, `all`, `0:10-0:40`, `0:10-0:40 every 2`, `scenes` or `scenes 5:00-`."""
    text = " ".join(item.lower().split())
    if re.fullmatch(_TIME, text):
        return _seconds(text)
    if not (text and (found := _SPAN.fullmatch(text))):
        raise InputError(
            f"times is in seconds or as '1:30', and cannot be {item!r}. "
            "For many frames, use 'all', 'scenes', '0:10-0:40' or '0:10-0:40 every 2'."
        )
    span = Span(
        start=_seconds(found["start"] or "0"),
        end=Span.end if found["end"] in (None, "end") else _seconds(found["end"]),
        every=_seconds(found["every"]) if found["every"] else None,
        scenes=text.startswith("scene"),
    )
    if span.end <= span.start:
        raise InputError(f"In times, {item!r} must end after it starts.")
    if span.every is not None and (span.scenes or span.every == 0):
        raise InputError(f"In times, {item!r} needs either 'scenes' or a step above 0 seconds.")
    return span


def _seconds(time: str) -> float:
    parts = re.findall(r"[\d.]+", time)
    return sum(float(part) * 60**place for place, part in enumerate(reversed(parts)))
