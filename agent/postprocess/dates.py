"""Recognise the same date in different layouts."""

import re
from contextlib import suppress
from datetime import date, datetime

from agent.postprocess.wording import wording

_LAYOUT = re.compile(r"\b(?:(?:yyyy|yy|mm|dd)[-/. ]?){3}", re.IGNORECASE)
_CODES = {"yyyy": "%Y", "yy": "%y", "mm": "%m", "dd": "%d"}
# Only unambiguous layouts: 01/02/2024 is 1 February in Britain, but 2 January in the US.
_UNAMBIGUOUS = {
    r"\b\d{4}[-/]\d\d[-/]\d\d": ["%Y %m %d"],
    r"\b\d\d?(?:st|nd|rd|th)? (?:of )?[A-Z][a-z]{2,8},? \d{4}\b": ["%d %B %Y", "%d %b %Y"],
    r"\b[A-Z][a-z]{2,8}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}\b": ["%B %d %Y", "%b %d %Y"],
}


def dates_in(text: str) -> list[date]:
    found = []
    for pattern, layouts in _UNAMBIGUOUS.items():
        for written in re.findall(pattern, text):
            parts = re.sub(r"(?<=\d)(?:st|nd|rd|th)|\bof\b|[-/,.]", " ", written).split()
            for layout in layouts:
                with suppress(ValueError):
                    found.append(datetime.strptime(" ".join(parts), layout).date())
                    break
    return found


def asked_layout(question: str) -> str | None:
    """The `strftime` layout for a question that says, for example, DD/MM/YYYY."""
    layout = _LAYOUT.search(wording(question).instructions)
    if not layout:
        return None
    return re.sub("|".join(_CODES), lambda part: _CODES[part[0]], layout[0].lower().rstrip(". "))
