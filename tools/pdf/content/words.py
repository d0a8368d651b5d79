"""A PDF page's words and their positions."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from tools.pdf.geometry.boxes import Box, merged

_LINE_END_HYPHEN = 2  # PDFium's code for it.
# In multiples of the text height. A character's box grows where its glyph sticks out.
_TOUCHING = 0.05
_OVERHANG = 0.5
_WORD = re.compile(r"[^\s-]*-+(?=[^\W\d])|\S+")
_MARKED_FIGURE = re.compile(r"[※*\uff0a]\S*\d")

_Bounds = tuple[float, float, float, float]  # Left, bottom, right and top, with y running up.


class PageWords(NamedTuple):
    words: list[Box]
    """The words in the page's main direction, in points from the top left of the upright page."""
    aside: str
    """The text in any other direction, such as in a margin."""
    rotation: int
    """The degrees by which to turn the page clockwise to read it."""


def page_words(page: Any, textpage: Any) -> PageWords:
    text = all_text(textpage)
    spans, usual = word_spans(text, textpage.raw)
    x, y, _, _ = turned(page.get_bbox(), usual)
    words: list[Box] = []
    aside, last_end = [], 0
    for start, end, bounds, turn in spans:
        word = repaired(text[start:end])
        if turn != usual:
            aside.append(word)
            continue
        left, top, right, bottom = turned(bounds, turn)
        box = Box(word, left - x, top - y, right - x, bottom - y)
        if words and goes_on(words[-1], text[last_end:start], box):
            box = merged([words.pop(), box], "")
        words.append(box)
        last_end = end
    return PageWords(words, " ".join(aside), (-90 * usual - page.get_rotation()) % 360)


def all_text(textpage: Any) -> str:
    """The page's text, with exactly one character for each of PDFium's character indexes."""
    # One call gives all of it, but may leave out some characters, which shifts the indexes.
    text: str = textpage.get_text_range(errors="replace")
    if len(text) == textpage.count_chars() and not re.search("[\0\2\ufffd\ufffe]", text):
        return text
    chars = textpage.raw
    codes = (pdfium.FPDFText_GetUnicode(chars, i) for i in range(textpage.count_chars()))
    return "".join("-" if code == _LINE_END_HYPHEN else chr(code or 32) for code in codes)


def repaired(word: str) -> str:
    """Join UTF-16 surrogate pairs, which is how PDFium returns characters above U+FFFF."""
    if word.isascii():
        return word
    return word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def word_spans(text: str, chars: Any) -> tuple[list[tuple[int, int, _Bounds, int]], int]:
    """Each word's start, end, bounds and rotation in quarter turns, and the commonest rotation."""
    spans = [
        (start, end, bounds, round(pdfium.FPDFText_GetCharAngle(chars, start) / math.pi * 2) % 4)
        for start, end, bounds in _spans(text, chars)
    ]
    return spans, Counter(span[3] for span in spans).most_common(1)[0][0] if spans else 0


def goes_on(first: Box, between: str, second: Box) -> bool:
    """Whether two pieces are one word, split at a hyphen or by a false line break.

    PDFium adds false line breaks when it mistakes separately placed characters for vertical text.
    """
    if between == "\r\n":
        gap = second.left - first.right
        is_cut = -_OVERHANG * second.height < gap < _TOUCHING * second.height
        return is_cut and abs(second.bottom - first.bottom) < _TOUCHING * second.height
    is_hyphenated = not between and first.text.endswith("-")
    return is_hyphenated and abs(second.top - first.top) < second.height / 2


def _spans(text: str, chars: Any) -> Iterator[tuple[int, int, _Bounds]]:
    """Yield each word's start and end in `text`, and its bounds on the page."""
    for word in _WORD.finditer(text):
        start, end = word.span()
        first, last = _char_bounds(chars, start), _char_bounds(chars, end - 1)
        is_marked = _MARKED_FIGURE.match(word[0])
        if is_marked or _is_scattered(first, last):
            pairs = list(pairwise(_char_bounds(chars, index) for index in range(start, end)))
            seam = _end_of_mark(word[0], pairs) if is_marked else None
            for offset, (before, after) in enumerate(pairs, 1):
                # PDFium puts no space between text that runs different ways.
                if offset == seam or _is_scattered(before, after):
                    yield start, word.start() + offset, _around(first, before)
                    start, first = word.start() + offset, after
        yield start, end, _around(first, last)


def _end_of_mark(word: str, pairs: list[tuple[_Bounds, _Bounds]]) -> int | None:
    """Where a note mark ends, if anywhere. Only size and position tell ※1 2,936 from ※12,936."""
    shifts = [max(b[0] - a[2], abs(b[1] - a[1]), abs(b[3] - a[3])) for a, b in pairs]
    after_digits = [offset for offset in range(1, len(word)) if word[offset - 1].isdigit()]
    seam = max(after_digits, key=lambda offset: shifts[offset - 1], default=None)
    return seam if seam and shifts[seam - 1] > median(shifts) + 0.3 else None


def _is_scattered(a: _Bounds, b: _Bounds) -> bool:
    """Whether two characters are neither in one line nor in one column."""
    return (a[3] < b[1] or b[3] < a[1]) and abs(a[0] - b[0]) + abs(a[2] - b[2]) > 2


def _char_bounds(chars: Any, index: int) -> _Bounds:
    box = pdfium.FS_RECTF()
    pdfium.FPDFText_GetLooseCharBox(chars, index, box)
    return box.left, box.bottom, box.right, box.top


def _around(a: _Bounds, b: _Bounds) -> _Bounds:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


def turned(bounds: _Bounds, turn: int) -> _Bounds:
    """Convert `bounds` to coordinates in which the text runs left to right and y runs down."""
    left, bottom, right, top = bounds
    x0, y0, x1, y1 = left, -top, right, -bottom
    for _ in range(turn):
        x0, y0, x1, y1 = y0, -x1, y1, -x0
    return x0, y0, x1, y1


def reveal_missing_glyphs(page: Any) -> bool:
    """Make PDFium extract zero-width text, and return whether the page had any.

    Text in a font that is not installed has no width, and PDFium skips it. That would silently
    drop the △ that makes a Japanese figure negative. Drawing it as an outline gives it width.
    """
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    # Use the raw API for speed, since a page may have an object for each character.
    count = pdfium.FPDFPage_CountObjects(page.raw)
    items = [pdfium.FPDFPage_GetObject(page.raw, i) for i in range(count)]
    found = False
    while items:
        item = items.pop()
        kind = pdfium.FPDFPageObj_GetType(item)
        if kind == pdfium.FPDF_PAGEOBJ_FORM:
            count = pdfium.FPDFFormObj_CountObjects(item)
            items += [pdfium.FPDFFormObj_GetObject(item, i) for i in range(count)]
        elif kind == pdfium.FPDF_PAGEOBJ_TEXT:
            pdfium.FPDFPageObj_GetBounds(item, left, bottom, right, top)
            if right.value - left.value < 0.01:
                pdfium.FPDFTextObj_SetTextRenderMode(item, pdfium.FPDF_TEXTRENDERMODE_STROKE)
                pdfium.FPDFPageObj_SetStrokeWidth(item, 1)
                pdfium.FPDFPageObj_Transform(item, 1, 0, 0, 1, 0, 0)
                found = True
    return found
