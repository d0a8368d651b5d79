"""From a line's phrases to its cells, and what kind of text a cell holds."""

import re
from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from statistics import median

from tools.pdf.geometry.boxes import CJK, Box, Line, merged
from tools.pdf.geometry.lines import CELL_GAP, LIST_MARK, Phrase, is_wordy
from tools.pdf.geometry.rules import Rules

_WIDER_THAN_A_SPACE = 1.25
_USUAL_SPACE = 0.24  # In multiples of the text height.
SIGNS = frozenset(["$", "€", "£", "¥", "△", "▲", "$(", "US$"])
_CLOSERS = frozenset([")", "%", ")%", "%)"])
_NIL = frozenset(sign + dash for sign in ("", *SIGNS) for dash in "-\u2013\u2014\uff0d")
_FIGURE = re.compile(r"[-+\u2212\u2013$€£¥△▲]*\d[\d.,]*(?<=\d)%?")
_DIGIT_GROUP = re.compile(r"\d{3}(?:[.,]\d\d?)?%?")
_NUMBERING = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.?")
_WITH_A_UNIT = re.compile(r"\d[\d.,]* [a-z]+")
_WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\u9fff]")
_YEAR = re.compile(
    r"(?<![\d.,])(?:19|20)\d\d(?![\d%]|[.,]\d)|['\u2019]000|\b000s?\b(?<![\d,. ]000)"
)


class Figure(Box):
    """A cell that is known to be one whole number, or a dash that means zero."""


def is_figure(cell: Box) -> bool:
    return isinstance(cell, Figure) or is_numeric(cell.text) or cell.text in _NIL


@lru_cache(maxsize=4096)
def is_numeric(text: str) -> bool:
    """Whether a cell has numbers and no word, such as 12, <0.05 or 0.6 (0.5-0.8)."""
    text = text.partition("^")[0]
    return not text[:1].isalpha() and any(map(str.isdigit, text)) and not _WORD.search(text)


@lru_cache(maxsize=4096)
def is_amount(text: str) -> bool:
    """Whether a cell is numeric, and no year, date or (n = 12), which could be a header."""
    is_measure = is_numeric(text) or bool(_WITH_A_UNIT.fullmatch(text))
    return is_measure and not _YEAR.search(text) and "=" not in text


def words_of(cell: Box) -> Sequence[Box]:
    return cell.words if isinstance(cell, Phrase) else [cell]


def usual_space(phrases: Sequence[Box]) -> float:
    """The width of a space, in text heights. With few words, one typical of common fonts."""
    spaces = [
        (b.left - a.right) / b.height
        for phrase in phrases[:60]
        for a, b in pairwise(words_of(phrase)[:4])
        if a.text[-1].isalpha() and b.text[0].isalpha() and b.height > 0
    ]
    return max(median(spaces), _USUAL_SPACE) if len(spaces) > 2 else _USUAL_SPACE


def cells_of(line: Line, rules: Rules, space: float, is_framed: bool) -> Line:
    """Cut at vertical rules and wherever a column may end, and give signs to their figures.

    Pieces that turn out to be in one column are joined again.
    """
    walls = rules.beside(line[0].middle)
    groups: list[list[Box]] = []
    uncut: dict[int, Box] = {}
    for phrase in line:
        words = words_of(phrase)
        words = sorted(words, key=attrgetter("left")) if len(words) > 1 else words
        is_prose = len(words) > 5 and not is_numeric(words[-1].text) and is_wordy(phrase)
        uncut[id(words[0])] = phrase
        for word in words:
            last = groups[-1][-1] if groups else None
            if not last or (walls and _has_a_wall(last, word, walls)):
                groups.append([word])
            elif _belong_together(last, word):
                groups[-1].append(word)
            elif word is words[0] or (not is_prose and _may_part(last, word, space)):
                groups.append([word])
            else:
                groups[-1].append(word)
    if len(groups) == 2 and not walls and _is_list_item(groups[0], groups[1], is_framed):
        groups = [groups[0] + groups[1]]
    cells: Line = []
    for group in map(_with_signs, groups):
        whole = uncut.get(id(group[0]))
        cells.append(whole if whole and words_of(whole) == group else Phrase.of(group))
    return cells


def _has_a_wall(a: Box, b: Box, walls: list[float]) -> bool:
    """Whether one of `walls`, which are in order, is between two words."""
    after = bisect(walls, max(a.centre, a.right - 2))
    return after < len(walls) and walls[after] < min(b.centre, b.left + 2)


def _belong_together(a: Box, b: Box) -> bool:
    if a.text in SIGNS:  # A currency sign can be far left of its figure.
        return is_numeric(b.text) or b.text in "—\u2013-("
    if a.text[0] == "※":  # The mark of a note comes before its figure.
        return b.left - a.right < 6 * b.height and len(a.text) < 7
    if b.text in _CLOSERS:
        return (is_numeric(a.text) or a.text == "—") and b.left - a.right < 2 * b.height
    is_spaced_out = len(a.text) == len(b.text) == 1 and b.left - a.right < 4 * b.height
    return a.text == "•" or (
        is_spaced_out and (a.text + b.text).isalpha() and bool(CJK.match(a.text))
    )


def _may_part(a: Box, b: Box, space: float) -> bool:
    gap = (b.left - a.right) / max(b.height, 1)
    if a.text[-1] == ",":
        return gap > CELL_GAP
    if gap > min(_WIDER_THAN_A_SPACE * space, CELL_GAP):
        return True
    if not _FIGURE.fullmatch(a.text):
        return False
    is_grouped = a.text[-4:-3] not in (".", ",") and _DIGIT_GROUP.fullmatch(b.text)  # 100 000
    return b.text in SIGNS or bool(_FIGURE.fullmatch(b.text) and not is_grouped)


def _is_list_item(first: list[Box], rest: list[Box], is_framed: bool) -> bool:
    is_near = rest[0].left - first[-1].right < 3 * rest[0].height
    is_numbered = not is_framed and len(rest) > 2 and _NUMBERING.fullmatch(first[0].text)
    is_mark = len(first) == 1 and (is_numbered or LIST_MARK.fullmatch(first[0].text))
    return is_near and bool(is_mark) and not is_numeric(rest[0].text)


def _with_signs(words: list[Box]) -> list[Box]:
    if len(words) > 1 and words[-1].text in _CLOSERS and words[-1].text != "%":
        words = [*words[:-2], merged(words[-2:], "")]
    if len(words) > 1 and words[0].text in SIGNS:  # The figure's place tells its column.
        words = [words[1]._replace(text=words[0].text + words[1].text), *words[2:]]
    return words
