"""Digits that PDFium runs together: a raised 3 after 10, or the figures of two cells."""

import ctypes
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

Bounds = tuple[float, float, float, float]  # Left, top, right and bottom, as the text is read.

# In multiples of the text height.
_STEP = 0.18
_TOUCHING = 0.2
_CELL_GAP = 0.3
_LETTER_SPACING = 1.0
_READS_WELL_UNMARKED = re.compile(r"st|nd|rd|th|[^\w(\[+\u2212\u2013-]")


class Digits:
    """Separates digits by checking each character. This is slow, so use it only near digits."""

    def __init__(self, text: str, chars: Any, turned: Callable[[Bounds], Bounds]) -> None:
        """`turned` converts PDFium's left, bottom, right and top to `Bounds`."""
        self._text = text
        self._chars = chars
        self._turned = turned
        self._x, self._y = ctypes.c_double(), ctypes.c_double()

    def pieces(self, start: int, end: int, whole: Bounds) -> Iterator[tuple[str, Bounds]]:
        """The word from `start` to `end`, cut where cells meet, and with `^` before raised text."""
        text, height = self._text, whole[3] - whole[1]
        points = [self._origin(index) for index in range(start, end)]
        advances = [after[0] - before[0] for before, after in pairwise(points)]
        is_spaced = len(advances) > 1 and max(advances) - min(advances) < 0.1 * height
        word, first, is_raised = text[start], start, False
        for index, (before, after) in enumerate(pairwise(points), start + 1):
            advance, rise = after[0] - before[0], before[1] - after[1]
            if advance > 0.75 * height and text[index - 1 : index + 1].isdigit():
                gap = self._bounds(index)[0] - self._bounds(index - 1)[2]
                if gap > (_LETTER_SPACING if is_spaced else _CELL_GAP) * height:
                    yield (
                        word,
                        (self._bounds(first)[0], whole[1], self._bounds(index - 1)[2], whole[3]),
                    )
                    word, first, rise = "", index, 0
            if rise > _STEP * height and self.is_raised(index - 1, index):
                word, is_raised = f"{word}^", True
            elif -rise > _STEP * height:
                is_seam = is_raised or text[index - 1 : index + 1].isdigit()
                word, is_raised = word + " " * (is_seam and text[index].isalnum()), False
            word += text[index]
        yield word, whole if first == start else (self._bounds(first)[0], *whole[1:])

    def is_raised(self, before: int, index: int) -> bool:
        """Whether the character at `index` is a power or a footnote's mark on the one `before`."""
        if _READS_WELL_UNMARKED.match(self._text, index):
            return False
        base, own = self._bounds(before), self._bounds(index)
        height, rise = base[3] - base[1], self._origin(before)[1] - self._origin(index)[1]
        touches = abs(own[0] - base[2]) < _TOUCHING * height
        return touches and _STEP * height < rise < height and own[3] - own[1] < 1.05 * height

    def _origin(self, index: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharOrigin(self._chars, index, self._x, self._y)
        x, y = self._x.value, self._y.value
        return self._turned((x, y, x, y))[:2]

    def _bounds(self, index: int) -> Bounds:
        box = pdfium.FS_RECTF()
        pdfium.FPDFText_GetLooseCharBox(self._chars, index, box)
        return self._turned((box.left, box.bottom, box.right, box.top))
