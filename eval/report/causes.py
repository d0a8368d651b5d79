"""Why a task was missed. Each miss gets one cause."""

import re
import unicodedata
from collections import Counter
from decimal import Decimal
from fractions import Fraction

from agent.postprocess.coerce import coerce_answer
from agent.postprocess.faithful import is_faithful
from agent.postprocess.lists import asks_sorted
from agent.postprocess.strip import strip_answer
from agent.postprocess.values import as_number, dates_in, numbers_in, roundings
from agent.postprocess.vocabulary import NUMBER_WORDS, TENS, singular
from eval.report.stages import stage_texts
from eval.scorers.gaia import gaia_match
from eval.scorers.rows import TaskRow

CAUSES = {
    "wrong_form": "Right content, wrong form",
    "wrong_content": "Wrong content",
    "gave_up": "Gave up",
    "limit": "Hit a limit",
    "refusal": "Refused by the model",
    "error": "Error",
}
_LIMITS = ("max_steps", "time_limit", "token_limit", "no_code")
_HEDGE = re.compile(r"(?i)\b(?:not|or|than|at least|at most)\b|n't\b")
_FILLERS = {"a", "an", "the", "and", "dr", "prof"}
_LONGEST = 2000  # In characters. A whole page may contain the reference, but is not an answer.


def cause_of(row: TaskRow) -> str | None:
    """A key of `CAUSES`, or None for a task that is right, pending or cannot be scored."""
    if not row.result or row.outcome in ("right", "answered", "pending"):
        return None
    if row.outcome == "error":
        return "error"
    if row.task.reference is not None and any(
        has_content(row.task.question, text, str(row.task.reference))
        for text in set(stage_texts(row.result))
    ):
        return "wrong_form"
    if row.result.stopped_by == "refusal":
        return "refusal"
    if row.result.stopped_by in _LIMITS:
        return "limit"
    return "gave_up" if row.outcome == "no answer" else "wrong_content"


def has_content(question: str, text: str, reference: str) -> bool:
    """Whether a change of form alone would turn `text` into `reference`. It is an estimate."""
    if len(text) > _LONGEST:
        return gaia_match(text, reference)
    stripped = strip_answer(question, text)
    answer = coerce_answer(question, stripped)
    if gaia_match(text, reference) or gaia_match(answer, reference):
        return True
    if _HEDGE.search(stripped) and not _HEDGE.search(reference):
        return False
    if is_faithful(question, answer, reference):  # The format pass might have made that change.
        return True
    if _values(stripped) & _values(reference) or _is_same_day(stripped, reference):
        return True
    if (number := as_number(reference)) is not None:
        return _is_number(question, stripped, number)
    if re.search("[,;]", reference):
        return _is_same_list(question, answer, reference)
    # Ignore plurals only in a lower-case reference, which is not a name.
    if reference.islower() and singular(answer) == singular(reference):
        return True
    surname, _, given_names = answer.partition(",")
    return any(
        _words(form) == _words(reference) != [] for form in (answer, f"{given_names} {surname}")
    )


def _values(text: str) -> set[Fraction]:
    """What a number may stand for: `25%` is 25 or 1/4, `3/4` is 0.75, and `seven` is 7."""
    if written := re.fullmatch(r"(-?\d+(?:\.\d+|/[1-9]\d*)?) ?(%?)", text):
        return {Fraction(written[1]), Fraction(written[1]) / (100 if written[2] else 1)}
    in_words = set(re.split("[ -]", text.casefold())) <= NUMBER_WORDS.keys() | TENS.keys()
    return set(map(Fraction, numbers_in(text))) if in_words else set()


def _is_same_day(text: str, reference: str) -> bool:
    days = dates_in(reference)
    return len(days) == 1 and len(reference.split()) <= 4 and dates_in(text) == days


def _is_same_list(question: str, answer: str, reference: str) -> bool:
    given, wanted = _items(re.sub(r"\A[^,;]*(?::| are| were) ", "", answer)), _items(reference)
    order_is_content = re.search(r"(?i)order|sequence|rank|sort", question)
    if order_is_content and not asks_sorted(question):
        return given == wanted
    return Counter(given) == Counter(wanted)


def _items(text: str) -> list[Decimal | str]:
    items = (item.strip() for item in re.split(r"[,;\n]|\band\b", text))
    return [
        " ".join(_words(item)) if (number := as_number(item)) is None else number
        for item in items
        if _words(item)
    ]


def _is_number(question: str, text: str, wanted: Decimal) -> bool:
    """Whether the only number in `text` is `wanted`, or has more decimals and rounds to it."""
    found = set(numbers_in(text))
    if len(found) > 1:  # A sentence may repeat the question's numbers.
        found -= set(numbers_in(question))
    if len(found) != 1:
        return False
    decimals = -int(wanted.as_tuple().exponent)
    return wanted in (roundings(found.pop(), decimals) if decimals > 0 else found)


def _words(text: str) -> list[str]:
    """Split into words without case, Latin accents, punctuation, articles or titles.

    Numbers stay whole.
    """
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    words = re.findall(r"(?:(?<!\w)-)?\d+(?:\.\d+)?|\w+", plain.casefold())
    return [word for word in words if word not in _FILLERS] or words
