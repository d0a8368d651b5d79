"""Find a model's quotations in the text that it read."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

from tools.text.matching import CJK, LINK_ADDRESS, fold

NOT_IN_TEXT = "(NOT in the text)"
# A straight mark may lack its partner, so a quotation has several paragraphs only on its own lines.
_QUOTATION = re.compile(
    r'(?m)(?<![A-Za-z\d])"((?:[^"\n]|\n(?!\n))+)"|^"([^"]+)"$|\u201c([^\u201c\u201d]+)\u201d'
)
_OMISSION = re.compile(r"\[?(?:\.\.\.|\u2026)\]?")
_LETTERS = rf"[^\W\d_{CJK}]+"
# A word goes on after a hyphen, which may only be there because a line ended. A number keeps its
# sign and its point, so that "1.5" is not found in "15", nor "5" in "-5".
_TOKEN = re.compile(rf"{_LETTERS}(?:-\s*{_LETTERS})*|(?:(?<!\w)-)?\d+(?:[.,]\d+)*|[{CJK}<>≤≥%$€£¥]")
_HYPHEN = re.compile(r"(?<=\w)-\s*")
_MARKUP = re.compile(rf"{LINK_ADDRESS}|<br>|</?u>")
_FOOTNOTE = re.compile(r"\[\^?(?:\d{1,3}(?:[,-] ?\d{1,3})*|[a-z]|note \d+)\]")
_LONGEST_OMISSION = 2000
# A PDF's footer and header may interrupt a sentence.
_SPACE_OR_NEW_PAGE = r" (?:(?:\S+ ){0,30}?page \d+ (?:\S+ ){0,30}?)??"


class Quotable:
    """A text in which a quotation is found by its words and numbers, whatever their layout."""

    def __init__(self, text: str) -> None:
        plain = _blank(_MARKUP, fold(text))
        # A model may copy footnote marks or leave them out.
        self._versions = [_Tokens(plain), _Tokens(_blank(_FOOTNOTE, plain))]

    def find(self, quotation: str, start: int = 0) -> int | None:
        """Where `quotation` is, preferably from `start` on. "..." in it may stand for words."""
        runs = [_Tokens(run).joined for run in _OMISSION.split(_blank(_MARKUP, fold(quotation)))]
        words = [list(map(re.escape, run.split())) for run in runs if run.strip()]
        patterns = [_pattern(words, space) for space in (" ", _SPACE_OR_NEW_PAGE) if words]
        places = (
            version.find(pattern, at)
            for pattern in patterns
            for at in (start, 0)
            for version in self._versions
        )
        return next((place for place in places if place is not None), None)

    def annotate(self, prose: str, start: int, place_of: Callable[[int], str]) -> tuple[str, int]:
        """Follow each quotation in `prose` with its place. Also return how many were found."""
        found = []

        def with_place(match: re.Match[str]) -> str:
            if (position := self.find(match[1] or match[2] or match[3], start)) is None:
                return f"{match[0]} {NOT_IN_TEXT}"
            found.append(position)
            return f"{match[0]} ({place_of(position)})"

        return _QUOTATION.sub(with_place, prose), len(found)


class _Tokens:
    """The tokens of a text, joined by spaces, and where each one came from."""

    def __init__(self, text: str) -> None:
        tokens = {match.start(): _HYPHEN.sub("", match[0]) for match in _TOKEN.finditer(text)}
        self.joined = "".join(f" {token}" for token in tokens.values()) + " "
        self._in_text = list(tokens)
        self._in_joined = list(accumulate((len(token) + 1 for token in tokens.values()), initial=0))

    def find(self, pattern: re.Pattern[str], start: int) -> int | None:
        match = pattern.search(self.joined, self._in_joined[bisect_right(self._in_text, start - 1)])
        return match and self._in_text[bisect_right(self._in_joined, match.start()) - 1]


def _pattern(runs: list[list[str]], space: str) -> re.Pattern[str]:
    """Each later run takes its first match (an atomic group), or the time would be exponential."""
    first, *later = (rf" {space.join(run)}(?= )" for run in runs)
    return re.compile(first + "".join(f"(?>.{{0,{_LONGEST_OMISSION}}}?{run})" for run in later))


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Replace each match by spaces, so that every other character keeps its index."""
    return pattern.sub(lambda match: " " * len(match[0]), text)
