"""Decide which hyphens at the ends of lines belong to their words, by the document's own usage."""

import re
import string
from collections.abc import Sequence
from itertools import pairwise

from tools.pdf.geometry.boxes import LINE_END_HYPHEN

_PUNCTUATION = re.compile(
    f"[{re.escape(string.punctuation.replace('-', ''))}“”\u2018\u2019\u2013—]"
)
_HEAD = re.compile(r"[\w-]*$")
_TAIL = re.compile(r"[\w-]*")
_ENDS_A_BLOCK = re.compile(r"-(?<=[a-z]{2}-)(?=\n\n|\n\(|\Z)")
_STARTS_A_BLOCK = re.compile(r"(?:\A|\n\n)([a-z]+[,.;:)]*) (?=.+\n.)")
_LONGEST_WORD = 30
_KEEP_THEIR_HYPHEN = frozenset(["self", "well", "non", "half", "cross", "quasi"])
_CONJUNCTIONS = frozenset(["and", "or", "und", "oder"])  # As in "pre- and post-war".


def with_whole_words(texts: Sequence[str]) -> list[str]:
    """Replace each `LINE_END_HYPHEN` in the parts of a document with a hyphen, or with nothing."""
    texts = _with_ends_moved_up(texts)
    if not any(LINE_END_HYPHEN in text for text in texts):
        return list(texts)
    known = set(_PUNCTUATION.sub(" ", " ".join(set(" ".join(texts).split())).lower()).split())
    parts = [text.split(LINE_END_HYPHEN) for text in texts]
    halves = [[_halves(before, after) for before, after in pairwise(pieces)] for pieces in parts]
    pairs = [(head.lower(), tail.lower()) for page in halves for head, tail in page]
    # Word processors seldom break a word, so in their files an unknown word keeps its hyphen.
    broken = sum(head + tail in known for head, tail in pairs)
    hyphenated = sum(f"{head}-{tail}" in known for head, tail in pairs)
    breaks_words = 4 * broken >= hyphenated and (broken > 0 or len(pairs) < 4)
    return [
        pieces[0]
        + "".join(
            _joint(*pair, known, breaks_words) + piece
            for pair, piece in zip(page, pieces[1:], strict=True)
        )
        for pieces, page in zip(parts, halves, strict=True)
    ]


def _with_ends_moved_up(texts: Sequence[str]) -> list[str]:
    """Finish a word that goes on after a figure, a footer or the end of its page."""
    texts = list(texts)
    for index in range(len(texts)):
        for cut in reversed(list(_ENDS_A_BLOCK.finditer(texts[index]))):
            for at in range(index, min(index + 2, len(texts))):
                if rest := _STARTS_A_BLOCK.search(texts[at], cut.end() if at == index else 0):
                    texts[at] = texts[at][: rest.start(1)] + texts[at][rest.end() :]
                    before, after = texts[index][: cut.start()], texts[index][cut.end() :]
                    texts[index] = f"{before}{LINE_END_HYPHEN}{rest[1]}{after}"
                    break
    return texts


def _halves(before: str, after: str) -> tuple[str, str]:
    head, tail = _HEAD.search(before[-_LONGEST_WORD:]), _TAIL.match(after)
    return head[0] if head else "", tail[0] if tail else ""


def _joint(head: str, tail: str, known: set[str], breaks_words: bool) -> str:
    if f"{head}-{tail}".lower() in known and (head + tail).lower() not in known:
        return "-"
    first, second = head.rpartition("-")[2], tail.partition("-")[0]
    if not (first[-1:].isalpha() and second[:1].isalpha()):
        return "-"
    if (first + second).lower() in known:
        return ""
    if second in _CONJUNCTIONS and second == tail:
        return "- "
    has_capital = first.isupper() != second.isupper() or (
        second[0].isupper() and first[-1].islower()
    )
    if has_capital or len(first) < 2 or first.lower() in _KEEP_THEIR_HYPHEN or not breaks_words:
        return "-"
    is_word = [len(half) > 2 and half.lower() in known for half in (first, second)]
    is_compound = all(is_word) and len(first + second) > 7
    is_chain = head.count("-") > 1 or (is_word[0] and "-" in head + tail)
    return "-" if is_compound or is_chain else ""
