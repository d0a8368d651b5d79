"""Find the numbers and dates in a text, however they are written. Numbers are exact decimals."""

import re
from contextlib import suppress
from datetime import date, datetime
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal

from agent.postprocess.vocabulary import NUMBER_WORDS, SCALES, TENS
from agent.postprocess.wording import wording

_WORDS = NUMBER_WORDS | TENS
_ANY_WORD = "|".join([*_WORDS, *SCALES])
# -1,200.5 or 2.5 million or two hundred and five
_NUMBER = re.compile(
    r"(?<![\w.])(?P<minus>[-\u2212][$€£]?|minus |negative )?"
    r"(?:(?P<digits>(?:[1-9]\d{0,2}(?:,\d{3})++(?!\d)|\d++)(?:\.\d++)?(?:e[-+]?\d{1,3}\b)?|\.\d++)"
    rf"(?: (?P<scale>{'|'.join(SCALES)})\b)?"
    rf"|(?P<words>(?:{'|'.join(_WORDS)})\b"
    rf"(?:(?:(?<=hundred) and |[ -])(?:{_ANY_WORD})\b){{0,12}}))",
    re.IGNORECASE,
)
_EXACT = Context(prec=10_000)
_DATE_LAYOUT = re.compile(r"\b(?:(?:yyyy|yy|mm|dd)[-/. ]?){3}", re.IGNORECASE)
_DATE_CODES = {"yyyy": "%Y", "yy": "%y", "mm": "%m", "dd": "%d"}
# Only unambiguous layouts: 01/02/2024 is 1 February in Britain, but 2 January in the US.
_UNAMBIGUOUS_DATES = {
    r"\b\d{4}[-/]\d\d[-/]\d\d": ["%Y %m %d"],
    r"\b\d\d?(?:st|nd|rd|th)? (?:of )?[A-Z][a-z]{2,8},? \d{4}\b": ["%d %B %Y", "%d %b %Y"],
    r"\b[A-Z][a-z]{2,8}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}\b": ["%B %d %Y", "%b %d %Y"],
}


def numbers_in(text: str) -> list[Decimal]:
    """Every number in `text`. "2.5 million" is 2500000, and "-5" is never 5."""
    found = []
    for match in _NUMBER.finditer(text):
        if match["words"]:
            value = Decimal(_from_words(match["words"]))
        else:
            value = Decimal(match["digits"].replace(",", ""))
        if match["scale"]:
            value = _EXACT.multiply(value, SCALES.get(match["scale"].casefold(), 1))
        found.append(value.copy_negate() if match["minus"] else value)
    return found


def as_number(text: str) -> Decimal | None:
    """The value of `text` if it is one number in digits and nothing else."""
    match = _NUMBER.fullmatch(text)
    return numbers_in(text)[0] if match and match["digits"] and not match["scale"] else None


def roundings(value: Decimal, decimals: int) -> set[Decimal]:
    """`value` rounded in both usual ways: half up, and half to even as Python does."""
    if value.adjusted() + decimals >= _EXACT.prec:
        return {value}
    step = Decimal((0, (1,), -decimals))
    return {value.quantize(step, mode, _EXACT) for mode in (ROUND_HALF_UP, ROUND_HALF_EVEN)}


def _from_words(text: str) -> int:
    total = group = 0
    for word in re.findall(r"\w+", text.casefold()):
        if word == "hundred":
            group *= 100
        elif word in SCALES:
            total, group = total + group * SCALES[word], 0
        else:
            group += _WORDS.get(word, 0)
    return total + group


def dates_in(text: str) -> list[date]:
    found = []
    for pattern, layouts in _UNAMBIGUOUS_DATES.items():
        for written in re.findall(pattern, text):
            parts = re.sub(r"(?<=\d)(?:st|nd|rd|th)|\bof\b|[-/,.]", " ", written).split()
            for layout in layouts:
                with suppress(ValueError):
                    found.append(datetime.strptime(" ".join(parts), layout).date())
                    break
    return found


def asked_layout(question: str) -> str | None:
    """The `strftime` layout for a question that says, for example, DD/MM/YYYY."""
    layout = _DATE_LAYOUT.search(wording(question).instructions)
    if not layout:
        return None
    return re.sub(
        "|".join(_DATE_CODES),
        lambda part: _DATE_CODES[part[0]],
        layout[0].lower().rstrip(". "),
    )
