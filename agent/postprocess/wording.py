"""Find the part of a question that gives instructions.

"The table gives figures in thousands" describes the data, and "Answer in thousands" the answer.
All text that leaves this module is in lower case.
"""

import re
from functools import lru_cache
from typing import NamedTuple

_QUOTED = re.compile(r'"[^"\n]{0,200}"|“[^“”\n]{0,200}”')
_SENTENCE_END = re.compile(
    r"(?<=[.?!])(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St|Mt|No|vs)\.)(?<!\b(?:e\.g|i\.e|Mrs)\.)\s"
    r"|\n(?![a-z])"
)
_INSTRUCTION = re.compile(
    r"(?:^\W*|[,:] )(?:please |just |only |then )?(?:give|answer|reply|respond|write|round|use"
    r"|express|format|provide|return|report|list|separate|include|omit|sort|do not|don't)\b"
    r"|\b(?:answer|response|should|must|required|i want|i need|i'd like)\b"
)
_STATEMENT = re.compile(r"(?:the|this|these|it|i|we|my|our|each|all|here|below)\b")
_NEGATION = re.compile(
    r"\b(?:(?<!or )(?<!/)no|not|never"  # "Yes or no" negates nothing.
    r"|without|omit\w*|exclud\w+|drop|remov\w+|avoid|leave out|forget)\b|n't"
)


class Wording(NamedTuple):
    request: str
    """The sentence that asks. Empty if there are two questions, since neither is certain."""
    later: str
    """The instructions that follow it."""
    instructions: str
    """Every sentence that asks or instructs."""


@lru_cache(maxsize=256)
def wording(question: str) -> Wording:
    # Inside a quoted title, neither a question mark nor "How Many" asks anything.
    masked = _QUOTED.sub(lambda quote: re.sub(r"[?!]|\.(?!\d)|How Many", "", quote[0]), question)
    sentences = [lower(part) for part in _SENTENCE_END.split(masked) if part.strip()] or [""]
    asking = [index for index, sentence in enumerate(sentences) if sentence.endswith("?")]
    first = asking[0] if asking else len(sentences) - 1
    while not asking and first and re.match("answer|give|reply|write|round|use", sentences[first]):
        first -= 1

    earlier = list(filter(_INSTRUCTION.search, sentences[:first]))
    later = [s for s in sentences[first + 1 :] if _INSTRUCTION.search(s) or not _STATEMENT.match(s)]
    instructions = " ".join([*earlier, sentences[first], *later])
    return Wording("" if len(asking) > 1 else sentences[first], " ".join(later), instructions)


def wants(question: str, pattern: str) -> re.Match[str] | None:
    """Where the question's instructions ask for `pattern`."""
    return affirmed(pattern, wording(question).instructions)


def affirmed(pattern: str, text: str) -> re.Match[str] | None:
    """The first match that its clause does not negate. "Do not omit" negates twice."""
    for match in re.finditer(pattern, text):
        before = re.split(r"[.?!;:,(]|\bbut\b", text[max(0, match.start() - 40) : match.start()])
        clause = before[-1] + match[0]
        twice = re.search(
            r"(?:not|n't|never) (?:omit|exclude|drop|remove|leave out|forget)", clause
        )
        if twice or not _NEGATION.search(clause):
            return match
    return None


def lower(text: str) -> str:
    return " ".join(text.casefold().replace("\u2019", "'").split())
