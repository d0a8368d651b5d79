"""From words to phrases, lines and paragraphs, in the order in which they were written."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Self

from tools.pdf.geometry.boxes import CJK, RIGHT_TO_LEFT, Box, joined, overlap

# In multiples of the text height.
CELL_GAP = 0.7
BLOCK_GAP = 2.5
_WIDEST_SPACE = 2.5

PROSE_WORDS = 4
PROSE_LINES = 3
LEADER = re.compile(r"(?: ?[.·…]){5,} ?|…{2,}")
LEADER_STARTS = (". . .", ".....", "……", "···")  # Quicker to look for than the pattern.
LIST_MARK = re.compile(
    r"[•◦▪■□●○‣∙·*†‡§\u2013\u2014\ue000-\uf8ff\ufffd-]|[(\[]?(?:\d{1,3}|[a-zA-Z]|[ivx]+)[.)\]]|[a-z]"
)
_IN_CONTENTS = re.compile(r"[.·…] ?[.·…] ?[.·…] ?(?:\d{1,4}|[ivxlc]+)(?:, \d+)*$")


class Phrase(Box):
    """Words with no more than a space between them: a line of prose, or of a table's cell."""

    words: Sequence[Box]
    order: int
    """The place in the file of the line that it is part of."""

    @classmethod
    def of(cls, words: Sequence[Box], order: int = 0) -> Self:
        phrase = tuple.__new__(cls, words[0] if len(words) == 1 else joined(words))
        phrase.words, phrase.order = words, order
        return phrase


TextLine = list[Phrase]


def text_lines(words: Iterable[Box]) -> list[TextLine]:
    """Words that follow each other on one level are a line, and wide gaps cut it into phrases."""
    lines: list[list[list[Box]]] = []
    phrase: list[Box] = []
    last_left = last_top = last_right = last_bottom = 0.0
    for word in words:
        _, left, top, right, bottom = word
        height = bottom - top
        is_level = (
            last_top < top + height / 2 < last_bottom or top < (last_top + last_bottom) / 2 < bottom
        )
        if not (phrase and is_level):
            lines.append([phrase := [word]])
        elif left - last_right < CELL_GAP * height > last_left - right:
            phrase.append(word)
        elif left > last_left or RIGHT_TO_LEFT.search(word.text + phrase[-1].text):
            lines[-1].append(phrase := [word])
        else:
            lines.append([phrase := [word]])
        last_left, last_top, last_right, last_bottom = left, top, right, bottom
    return [_phrases(line, order) for order, line in enumerate(lines)]


def _phrases(line: list[list[Box]], order: int) -> TextLine:
    if len(line) > 1:
        words = [word for phrase in line for word in phrase]
        if _is_justified(words) or _IN_CONTENTS.search(" ".join(word.text for word in words[-9:])):
            line = [words]
    phrases = [Phrase.of(words, order) for words in line]
    is_led = any(dots in phrase.text for phrase in phrases for dots in LEADER_STARTS)
    if is_led and not (len(phrases) == 1 and _IN_CONTENTS.search(phrases[0].text)):
        return [
            Phrase.of(part, order) for words in line for part in _cut_at_leaders(words)
        ] or phrases
    return phrases


def _cut_at_leaders(words: list[Box]) -> Iterator[list[Box]]:
    """The words between the rows of dots that lead to figures."""
    text = " ".join(word.text for word in words)
    edges = [0, *(edge for leader in LEADER.finditer(text) for edge in leader.span()), len(text)]
    starts = list(accumulate((len(word.text) + 1 for word in words), initial=0))
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        part = []
        for word, start in zip(words, starts, strict=False):
            a, b = max(first - start, 0), min(last - start, len(word.text))
            if a < b:
                step = word.width / len(word.text)
                part.append(
                    word._replace(
                        text=word.text[a:b], left=word.left + step * a, right=word.left + step * b
                    )
                )
        if part:
            yield part


def _is_justified(words: list[Box]) -> bool:
    """Whether the gaps are only stretched spaces, which are all alike."""
    if len(words) < PROSE_WORDS or 3 * sum(word.text[0].islower() for word in words) < len(words):
        return False
    gaps = sorted(b.left - a.right for a, b in pairwise(words))
    return gaps[-1] < min(1.5 * gaps[len(gaps) // 3], _WIDEST_SPACE * words[0].height)


def is_wordy(box: Box) -> bool:
    words = box.text.split(maxsplit=2 * PROSE_WORDS)
    count = sum([word[0].isalpha() for word in words])
    return count >= PROSE_WORDS or (len(box.text) > 14 and bool(CJK.search(box.text)))


def is_prose(lines: Sequence[Box]) -> bool:
    """Unlike a table's cells, many lines of prose are long, and start in mid-sentence."""
    lines = lines[:: len(lines) // 12 + 1]  # A sample is enough.
    wordy = [line.text[0] for line in lines if is_wordy(line)]
    runs_on = sum(not (first.isupper() or first.isdigit()) for first in wordy)
    return len(wordy) >= max(PROSE_LINES, len(lines) / 4) and runs_on >= len(wordy) / 4


def follows(above: Box, below: Box) -> bool:
    """Whether `below` is the next line of the same column."""
    is_lower = above.middle < below.middle and below.top - above.bottom < BLOCK_GAP * below.height
    return is_lower and overlap(above, below) > 0


def paragraphs(lines: Iterable[TextLine]) -> list[list[Phrase]]:
    """The runs of prose, each with the headings and short lines that stand among its lines."""
    runs: list[list[Phrase]] = [[]]
    for line in lines:
        is_listed = len(line) == 2 and (LIST_MARK.fullmatch(line[0].text) or line[0].text.isdigit())
        is_plain = len(line) == 1 or (is_listed and is_wordy(line[1]))
        if runs[-1] and not (is_plain and follows(runs[-1][-1], line[-1])):
            runs.append([])
        if is_plain:
            runs[-1] += line
    return [run for run in runs if len(run) >= PROSE_LINES and is_prose(run)]


def around(boxes: Sequence[Box]) -> Box:
    _, lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box("", min(lefts), min(tops), max(rights), max(bottoms))
