"""The last stage: fix an answer's form with a few rules that need no judgement.

Each rule returns the new text, or None when it does not apply. Digits are handled as text,
never as floats, so that `007`, `1.50` and a twenty-digit number stay exact.
"""

import re

from agent.postprocess import vocabulary as known
from agent.postprocess.demands import Demands, demands
from agent.postprocess.lists import split_items
from agent.postprocess.strip import repeat_until_stable, strip_answer, strip_once
from agent.postprocess.wording import mentions

# -$1,200.50, 73% or 42 km
_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<currency>(?:US)?[$€£¥₹₩] ?)?(?P<late_sign>-?)"
    r"(?P<digits>(?:[1-9]\d{0,2}(?:,\d{3})++|\d++)(?:\.\d++)?|\.\d++)"
    r"(?P<suffix> ?[%$€£¥₹₩]| ?[^\W\d_]++| ?°[CF]?)?"
)
_ENGLISH = re.compile(r"(?i)\b(?:the|of|is|was|what|how|which|many|give|and|to|total)\b")
# "Which pages…", "What are…"
_SEVERAL = re.compile(
    r"\b(?:which|what) (?:\w+ )?(?!was|is|has|does)\w+[^s\W]s\b|\bwhat (?:are|were)\b"
)
_NOT_A_COUNT = known.BOUNDS | known.NEGATIONS | known.FAILURES | known.QUANTITIES
_NOT_A_COUNT |= {*known.SCALES, *known.TENS} - {"twenty"}
MAX_COUNT_SENTENCE = 20


def coerce_answer(question: str, answer: str) -> str:
    """Give `answer` the form that `question` asks for, where no judgement is needed.

    "The viaduct has 19 arches." becomes `19` for a "how many" question. "Of the 52 lambs, 47
    survived." stays as it is, because picking a number would be a guess.
    """
    asked = demands(question)

    def coerce_once(text: str) -> str:
        for rule in (_yes_no, _list, _bare_number, _count):
            if (changed := rule(text, question, asked)) is not None:
                return strip_once(changed, asked)
        return text

    return repeat_until_stable(coerce_once, strip_answer(question, answer))


def _yes_no(text: str, question: str, asked: Demands) -> str | None:
    opening = re.match(
        r"(?i)\**(yes|no|true|false)\**(?:\Z|[,;:!\n]|\.(?! ?\d)| ?[—\u2013(]| - )", text
    )
    if not (asked.yes_no and opening):
        return None
    word = opening[1]
    if "case" in asked.keeps and word.lower() in ("yes", "no"):
        return word
    return "Yes" if word.lower() in ("yes", "true") else "No"


def _list(text: str, question: str, asked: Demands) -> str | None:
    if not asked.separator:
        return None
    wanted = asked.separator[0]
    if wanted not in ",;" or asked.keeps & {"brackets", "quotes"}:
        return text
    other = ";" if wanted == "," else ","
    # If the question shows a template such as 'Surname, Initial', `other` is part of an item.
    templated = mentions(question, rf"""["'“][\w ]{{1,30}}{other} ?\w""")
    items = split_items(text, wanted if wanted in text or other not in text or templated else other)
    return asked.separator.join(items) if all(items) else text


def _bare_number(text: str, question: str, asked: Demands) -> str | None:
    number = _NUMBER.fullmatch(text)
    if not number or (number["sign"] and number["late_sign"]):
        return None
    if "everything" in asked.keeps or (
        re.search(r"\b(?:title|name) of|called\?", asked.request) and not asked.count
    ):
        return text
    currency, digits, suffix = number["currency"] or "", number["digits"], number["suffix"] or ""
    mark = suffix.strip()
    if mark and mark not in "%$€£¥₹₩" and not _is_named_unit(mark, asked):
        return None
    if "commas" not in asked.keeps and _commas_are_thousands(question, asked):
        digits = digits.replace(",", "")
    if asked.count and "decimals" not in asked.keeps:
        digits = re.sub(r"(?<=\d)\.0+\Z", "", digits)
    if not asked.keeps & {"currency", "unit"}:
        currency = ""
    if not asked.keeps & {"percent" if mark == "%" else "currency", "unit"}:
        suffix = ""
    return number["sign"] + currency + number["late_sign"] + digits + suffix


def _is_named_unit(word: str, asked: Demands) -> bool:
    name = known.unit(word)
    is_unit = name in known.UNITS or (asked.count and word.islower() and name not in _NOT_A_COUNT)
    is_name = word.istitle() and word not in ("L", "W", "Å", "Celsius")  # "60 Minutes", or 5M.
    return is_unit and name in asked.units and not is_name


def _commas_are_thousands(question: str, asked: Demands) -> bool:
    """Whether commas group thousands. "2,500" may be a decimal, and "112,245" two page numbers."""
    english = not question.strip() or _ENGLISH.search(question)
    several = _SEVERAL.match(asked.request) and not re.search(r"total|sum|sales", asked.request)
    return bool(english) and not several


def _count(text: str, question: str, asked: Demands) -> str | None:
    tokens = [token.strip("*.,:!()\"'") for token in text.split()]
    if not asked.count or "unit" in asked.keeps or not 0 < len(tokens) <= MAX_COUNT_SENTENCE:
        return None
    asked_words = set(known.words(question))
    # "How many errors…" makes "errors" a thing to count, not a sign of failure.
    warning_words = {
        word for word in known.words(text) if {word, known.singular(word)} & _NOT_A_COUNT
    }
    if warning_words - (
        asked_words - known.NEGATIONS - known.SCALES.keys() - known.BOUNDS - {"error"}
    ):
        return None
    if re.search(r"[\n;?<>~≈≥≤+=]|[a-z]{3}\. \S|Error", text):
        return None
    numbers = [
        index
        for index, token in enumerate(tokens)
        if (re.search(r"\d", token) or not known.NUMBER_WORDS.keys().isdisjoint(known.words(token)))
        and not (re.fullmatch(r"[12]\d{3}", token) and token in asked_words)
    ]
    if len(numbers) != 1 or re.search(r"(?<!\S)\.\d", text):
        return None
    before, number, after = ["", *tokens, ""][numbers[0] : numbers[0] + 3]
    other_unit = known.unit(after) in known.UNITS and not _is_named_unit(after, asked)
    if other_unit or _is_label(before, number):
        return None
    if number.lower() in known.NUMBER_WORDS:
        return str(known.NUMBER_WORDS[number.lower()])
    return number if re.fullmatch(r"-?[$€£]?\d[\d,]*(?:\.\d+)?", number) else None


def _is_label(before: str, number: str) -> bool:
    """Whether `number` is a label rather than a count: "Apollo 11", "in 1926", "page 4"."""
    if before.lower() in ("only", "exactly", "just", "all", "total", "count", "the"):
        return False
    is_year = before in ("in", "since", "by", "from") and re.fullmatch(r"[12]\d{3}", number)
    return bool(is_year) or before[:1].isupper() or before in ("page", "number", "line", "row")
