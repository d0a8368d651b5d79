"""Recognise a draft that only says that no answer was found."""

import re

from agent.postprocess.vocabulary import UNKNOWN
from agent.postprocess.wording import wording

_CANNOT = r"(?:unable|not able|not sure|could ?n[o']t|can ?n?[o']t|do ?n[o']t|did ?n[o']t)(?: to)?"
_FIND = r"(?:know|find|found|determine|answer|access|open|read|tell|locate|provide|have|identify)"
# The patterns are case-sensitive, so that a title such as "I Don't Know" does not match.
_OPENINGS = [
    rf"(?:I|[Ww]e)(?: am| was|'m| were| are)? {_CANNOT} {_FIND}\b",
    rf"(?:[Tt]he answer |[Ii]t )?(?i:{_CANNOT}) (?:be )?{_FIND}",
    r"(?:[Tt]here is )?(?:[Nn]o|[Nn]ot enough|[Ii]nsufficient) (?:information|data|answer)\b",
    r"\w*Error(?: \d+)?: |Request failed\b",
    r"(?i:unknown|not found|not available|n/a)\.?\Z",
]
_APOLOGY = r"(?i:(?:sorry|unfortunately|i apologi[sz]e),? (?:but )?)?"
_GIVES_UP = re.compile(f"{_APOLOGY}(?:{'|'.join(_OPENINGS)})")
_STILL_ANSWERS = re.compile(r"(?i)\b(?:but|however|guess|likely|probably|estimate)\b")
_ASKS_TO_QUOTE = re.compile(
    r"(?i)\b(?:says?|said|prints?|output|sentence|quote|lyric|lines?|words|message|error|exception)\b"
)


def is_refusal(question: str, draft: str) -> bool:
    """Whether `draft` gives up. False if the question contains that phrase or asks for a quote."""
    draft = draft.strip().replace("\u2019", "'")
    if draft == UNKNOWN:
        return True
    opening = _GIVES_UP.match(draft)
    if not opening or _STILL_ANSWERS.search(draft, opening.end()):
        return False
    offered = draft.casefold().rstrip(".") in question.casefold()
    parts = wording(question)
    return not offered and not _ASKS_TO_QUOTE.search(f"{parts.request} {parts.instructions}")
