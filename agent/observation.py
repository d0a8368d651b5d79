"""Fit what a step printed into one observation, with a fair share for each result."""

import re

from agent.core.text import shorten
from tools.sandbox.printed import Printed, Unprinted, fair_share

_LEAST_SHARE = 500
_DATA_CHARS = 2000  # Of a result that is too long to print, enough to show its form.
_LEFT_OUT = (
    "\n[... {:,} or more characters of this result are left out, to make room for the others. "
    "To read them, print it alone in a step, or ask for it with search='...' ...]\n"
)


def observation(notes: str, printed: str, limit: int) -> str:
    """The text that the model gets, of about `limit` characters at most."""
    if not isinstance(printed, Printed):  # It comes from an executor of the user's.
        return shorten(notes + printed, limit)
    results = [*printed.pieces, *(_shown(result, limit) for result in printed.unprinted)]
    if len(results) < 2 or len(notes) + sum(map(len, results)) <= limit:
        return shorten(notes + "".join(results), limit)
    most = max(limit // _LEAST_SHARE, 2)
    if len(results) > most:
        results[most - 1 :] = ["".join(results[most - 1 :])]
    texts = [notes, *results]
    share = fair_share(map(len, texts), limit)
    return "".join(_cut(text, share) for text in texts).strip("\n")


def _shown(result: Unprinted, limit: int) -> str:
    text = result.text
    if result.length > min(limit, len(text)):
        text = f"{text[:_DATA_CHARS]}\n[... {result.length:,} characters in all]"
    return f"\n[Not printed: {result.call} returned this {result.kind}.]\n{text}\n"


def _cut(text: str, share: int) -> str:
    """Keep the start, which has the heading, and the end, which has what was printed next."""
    if len(text) <= share:
        return text
    room = max(share - len(_LEFT_OUT.format(len(text))), share // 2)
    end_room = min(room // 4, 400)
    # Half a word is dropped, since half a number would read as another number.
    start = re.sub(r"\S{1,40}\Z", "", text[: room - end_room])
    end = re.sub(r"\A\S{1,40}", "", text[len(text) - end_room :])
    return start + _LEFT_OUT.format(len(text) - len(start) - len(end)) + end
