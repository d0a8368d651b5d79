"""From words to phrases, lines and paragraphs, in the order in which they were written."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Self

import numpy as np

from tools.pdf.geometry.boxes import (
    CJK,
    RIGHT_TO_LEFT,
    Box,
    Words,
    around_runs,
    as_box,
    joined,
    overlap,
)

# In multiples of the text height.
CELL_GAP = 0.7
BLOCK_GAP = 2.5
_WIDEST_SPACE = 2.5

PROSE_WORDS = 4
PROSE_LINES = 3
LEADER = re.compile(r"(?: ?[.·…]){5,} ?|…{2,}")
LIST_MARK = re.compile(
    r"[•◦▪■□●○‣∙·*†‡§\u2013\u2014\ue000-\uf8ff\ufffd-]|[(\[]?(?:\d{1,3}|[a-zA-Z]|[ivx]+)[.)\]]|[a-z]"
)
_IN_CONTENTS = re.compile(r"[.·…] ?[.·…] ?[.·…] ?(?:\d{1,4}|[ivxlc]+)(?:, \d+)*$")


class Phrase(Box):
    """Words with no more than a space between them: a line of prose, or of a table's cell."""

    order: int
    """The place in the file of the line that it is part of."""
    source: tuple[Words, int, int]
    """Where its words are. Most phrases are prose, whose words are never asked for."""
    _words: Sequence[Box] | None = None

    @property
    def words(self) -> Sequence[Box]:
        if self._words is None:
            words, start, end = self.source
            self._words = words.between(start, end) if end - start > 1 else [as_box(self)]
        return self._words

    @classmethod
    def of(cls, words: Sequence[Box], order: int = 0) -> Self:
        phrase = tuple.__new__(cls, words[0] if len(words) == 1 else joined(words))
        phrase._words, phrase.order = words, order
        return phrase


TextLine = list[Phrase]


def text_lines(boxes: Iterable[Box]) -> list[TextLine]:
    """Words that follow each other on one level are a line, and wide gaps cut it into phrases."""
    if not (words := Words.of(boxes)):
        return []
    left, top, right, bottom = words.edges[:, 1:]
    last_left, last_top, last_right, last_bottom = words.edges[:, :-1]
    middle, last_middle = (top + bottom) / 2, (last_top + last_bottom) / 2
    is_level = (last_top < middle) & (middle < last_bottom)
    is_level |= (top < last_middle) & (last_middle < bottom)
    is_near = np.maximum(left - last_right, last_left - right) < CELL_GAP * (bottom - top)
    starts = np.flatnonzero(np.append(True, ~(is_level & is_near)))
    spans = pairwise([*starts.tolist(), len(words)])
    joints = starts[1:] - 1
    are_level, go_right = ([False, *a[joints].tolist()] for a in (is_level, left > last_left))
    boxes = around_runs(words.edges, starts).T.tolist()
    lines: list[TextLine] = []
    for (start, end), edges, level, goes_right in zip(
        spans, boxes, are_level, go_right, strict=True
    ):
        goes_on = level and (
            goes_right or RIGHT_TO_LEFT.search(words.texts[start - 1] + words.texts[start])
        )
        if not goes_on:
            lines.append([])
        phrase = tuple.__new__(Phrase, (" ".join(words.texts[start:end]), *edges))
        phrase.source, phrase.order = (words, start, end), len(lines) - 1
        if not phrase.text.isascii() and RIGHT_TO_LEFT.search(phrase.text):
            phrase = Phrase.of(phrase.words, phrase.order)
        lines[-1].append(phrase)
    return list(map(_recut, lines))


def _recut(line: TextLine) -> TextLine:
    """Join a justified line or an entry in a table of contents, and cut others at dot leaders."""
    order = line[0].order
    text = " ".join([phrase.text for phrase in line])
    if len(line) > 1 and (_is_justified(line) or _IN_CONTENTS.search(text, len(text) - 60)):
        line = [Phrase.of([word for phrase in line for word in phrase.words], order)]
    if has_leader(text) and not (len(line) == 1 and _IN_CONTENTS.search(text)):
        parts = [part for phrase in line for part in _cut_at_leaders(phrase.words)]
        return [Phrase.of(part, order) for part in parts] or line
    return line


def has_leader(text: str) -> bool:
    """A quick test, to spare most text the search for `LEADER`."""
    return ". . ." in text or "....." in text or "……" in text or "···" in text


def _cut_at_leaders(words: Sequence[Box]) -> Iterator[list[Box]]:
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


def _is_justified(line: TextLine) -> bool:
    """Whether the gaps are only stretched spaces, which are all alike."""
    if line[1].left - line[0].right > _WIDEST_SPACE * line[0].height:
        return False
    words = [word for phrase in line for word in phrase.words]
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
    _, _, top, _, bottom = below
    is_lower = above.top + above.bottom < top + bottom
    return (
        is_lower and top - above.bottom < BLOCK_GAP * (bottom - top) and overlap(above, below) > 0
    )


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
