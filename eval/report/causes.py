"""Why a task was missed. Each miss gets one cause."""

import re
import unicodedata
from decimal import Decimal

from agent.postprocess.coerce import coerce_answer
from agent.postprocess.faithful import is_faithful
from agent.postprocess.lists import asks_sorted
from agent.postprocess.numbers import as_number, numbers_in, roundings
from agent.postprocess.strip import strip_answer
from eval.report.stages import stage_texts
from eval.rows import Row
from eval.scorers.gaia import gaia_match

CAUSES = {
    "wrong_form": "Right content, wrong form",
    "wrong_content": "Wrong content",
    "gave_up": "Gave up",
    "limit": "Hit a limit",
    "error": "Error",
}
_LIMITS = ("max_steps", "time_limit", "token_limit")
_HEDGE = re.compile(r"(?i)\b(?:not|or|than|at least|at most)\b|n't\b")
_FILLERS = {"a", "an", "the", "and"}


def cause_of(row: Row) -> str | None:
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
    if row.result.stopped_by in _LIMITS:
        return "limit"
    return "gave_up" if row.outcome == "no answer" else "wrong_content"


def has_content(question: str, text: str, reference: str) -> bool:
    """Whether a change of form alone would turn `text` into `reference`. It is an estimate."""
    stripped = strip_answer(question, text)
    answer = coerce_answer(question, stripped)
    if gaia_match(text, reference) or gaia_match(answer, reference):
        return True
    if _HEDGE.search(stripped) and not _HEDGE.search(reference):
        return False
    if is_faithful(question, answer, reference):  # The format pass might have made that change.
        return True
    if (number := as_number(reference)) is not None:
        return _is_number(question, stripped, number)
    if not re.search("[,;]", reference):
        return _words(answer) == _words(reference) != []
    given, wanted = (
        [words for item in re.split(r"[,;\n]|\band\b", items) if (words := _words(item))]
        for items in (answer, reference)
    )
    order_is_content = re.search(r"(?i)order|sequence|rank|sort", question)
    if order_is_content and not asks_sorted(question):
        return given == wanted
    return sorted(given) == sorted(wanted)


def _is_number(question: str, text: str, wanted: Decimal) -> bool:
    """Its one number is the wanted one, or has more decimals that round to it."""
    found = set(numbers_in(text))
    if len(found) > 1:  # A sentence may repeat the question's numbers.
        found -= set(numbers_in(question))
    if len(found) != 1:
        return False
    decimals = -int(wanted.as_tuple().exponent)
    return wanted in (roundings(found.pop(), decimals) if decimals > 0 else found)


def _words(text: str) -> list[str]:
    """Without case, accents on Latin letters, punctuation and articles. A number stays whole."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    words = re.findall(r"(?:(?<!\w)-)?\d+(?:\.\d+)?|\w+", plain)
    return [word for word in words if word not in _FILLERS] or words
