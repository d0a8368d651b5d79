"""Text with its position, and the plain ways to group it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from math import inf
from operator import attrgetter
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

LINE_END_HYPHEN = "\xad"
"""Stands for a hyphen at the end of a line, until it is known whether the word has one."""
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
CJK = re.compile("[\u3001-\u9fff\uff00-\uffef]")


class Box(NamedTuple):
    """Text and its position, with y increasing down the page."""

    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


as_box = partial(tuple.__new__, Box)  # Box._make takes twice as long.
Line = list[Box]
_Box = TypeVar("_Box", bound=Box)
Span = tuple[float, float]


@dataclass(frozen=True)
class Words:
    """A page's words as arrays. Making a `Box` of each is slow, and prose needs none."""

    texts: list[str]
    edges: NDArray[np.float64]
    """Four rows: left, top, right and bottom."""

    @staticmethod
    def of(words: Iterable[Box]) -> "Words":
        if isinstance(words, Words):
            return words
        texts, *edges = list(zip(*words, strict=True)) or [()] * 5
        return Words(list(texts), np.array(edges, float))

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[Box]:
        return iter(self.between(0, len(self)))

    def between(self, start: int, end: int) -> list[Box]:
        edges = self.edges[:, start:end].tolist()
        return list(map(as_box, zip(self.texts[start:end], *edges, strict=True)))


def around_runs(edges: NDArray[np.float64], starts: NDArray[np.intp]) -> NDArray[np.float64]:
    """The four rows of edges around the boxes from each of `starts` to the next."""
    return np.concatenate(
        [np.minimum.reduceat(edges[:2], starts, 1), np.maximum.reduceat(edges[2:], starts, 1)]
    )


def lines_of(boxes: Iterable[_Box]) -> list[list[_Box]]:
    """Group boxes into lines by vertical position, each sorted from left to right."""
    rows: list[list[_Box]] = []
    top = bottom = -inf  # Of the line's first box.
    for box in sorted(boxes, key=lambda box: box.top + box.bottom):
        shared = min(bottom, box.bottom) - max(top, box.top) if box.top < bottom else 0
        if shared > 0 and 2 * shared > min(bottom - top, box.bottom - box.top):
            rows[-1].append(box)
        else:
            rows.append([box])
            top, bottom = box.top, box.bottom
    return [sorted(row, key=attrgetter("left")) for row in rows]


def merged(boxes: Sequence[Box], separator: str = " ") -> Box:
    texts, lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return as_box((separator.join(texts), min(lefts), min(tops), max(rights), max(bottoms)))


def around(boxes: Sequence[Box]) -> Box:
    """The bounds of the boxes, where their text does not matter."""
    return boxes[0] if len(boxes) == 1 else merged(boxes)


def joined(words: Sequence[Box]) -> Box:
    """The words of one line as one box, in the order in which their script is read."""
    box = merged(words)
    if box.text.isascii() or not RIGHT_TO_LEFT.search(box.text):
        return box
    from_left = sorted(words, key=lambda word: word.left)
    runs = [
        list(run)[:: 1 if is_latin else -1]
        for is_latin, run in groupby(from_left, lambda word: bool(re.match("[A-Za-z]", word.text)))
    ]
    is_mostly = len(RIGHT_TO_LEFT.findall(box.text)) >= len(re.findall("[A-Za-z]", box.text))
    return merged([word for run in runs[:: -1 if is_mostly else 1] for word in run])


def unwrapped(lines: Sequence[Box]) -> Box:
    """The lines of one cell as one box."""
    return merged(lines)._replace(text=unwrapped_text([line.text for line in lines]))


def unwrapped_text(lines: Iterable[str]) -> str:
    text = ""
    for line in filter(None, lines):
        if text and is_broken(text, line):
            text = text[:-1] + LINE_END_HYPHEN
        elif text and not (CJK.match(text[-1]) and CJK.match(line)):
            text += " "
        text += line
    return text


def is_broken(above: str, below: str) -> bool:
    """Whether a word with a hyphen runs from one line to the next."""
    return above[-1] == "-" and above[-2:-1].isalnum() and below[0].isalnum()


def union(spans: Iterable[Span]) -> list[Span]:
    """Join the spans that overlap."""
    whole: list[Span] = []
    for left, right in sorted(spans):
        if whole and left <= whole[-1][1]:
            whole[-1] = (whole[-1][0], max(right, whole[-1][1]))
        else:
            whole.append((left, right))
    return whole


def overlap(a: Box, b: Box) -> float:
    """The width that two boxes share. It is negative if one is beside the other."""
    # Called for nearly every pair of lines, and three times as fast as with min and max.
    return (a.right if a.right < b.right else b.right) - (a.left if a.left > b.left else b.left)
