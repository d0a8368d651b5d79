"""A PDF page's words and where they stand."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from tools.files.layout import Box, merged

_LINE_END_HYPHEN = 2  # PDFium's code for it.
_WORD = re.compile(r"[^\s-]*-+(?=[^\W\d])|\S+")
_MARKED_FIGURE = re.compile(r"[※*\uff0a]\S*\d")

_Bounds = tuple[float, float, float, float]


class PageWords(NamedTuple):
    words: list[Box]
    """Those that run the page's main way, in points from the top left as they are read."""
    aside: str
    """The text that runs another way, as in a margin."""
    rotation: int
    """The degrees by which to turn the page clockwise to read it."""


def page_words(page: Any) -> PageWords:
    reveal_missing_glyphs(page)
    with closing(page.get_textpage()) as textpage:
        chars = textpage.raw
        codes = (pdfium.FPDFText_GetUnicode(chars, i) for i in range(textpage.count_chars()))
        text = "".join("-" if code == _LINE_END_HYPHEN else chr(code or 32) for code in codes)
        spans = list(_spans(text, chars))
        turns = [round(pdfium.FPDFText_GetCharAngle(chars, a) / math.pi * 2) % 4 for a, _ in spans]
        usual = Counter(turns).most_common(1)[0][0] if turns else 0
        x, y, _, _ = _turned(page.get_bbox(), usual)
        words: list[Box] = []
        aside, last_end = [], -1
        for (start, end), turn in zip(spans, turns, strict=True):
            # Characters past the first plane come as two halves.
            word = text[start:end].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            if turn != usual:
                aside.append(word)
                continue
            left, top, right, bottom = _turned(_bounds(chars, start, end - 1), turn)
            box = Box(word, left - x, top - y, right - x, bottom - y)
            hyphenated = start == last_end and text[start - 1] == "-"
            if hyphenated and abs(box.top - words[-1].top) < box.height / 2:
                box = merged([words.pop(), box], "")  # Inside a line, and not at its end.
            words.append(box)
            last_end = end
    return PageWords(words, " ".join(aside), (-90 * usual - page.get_rotation()) % 360)


def _spans(text: str, chars: Any) -> Iterator[tuple[int, int]]:
    """Where the words are. Only size and position tell ※1 and 2,936 from ※12,936."""
    for word in _WORD.finditer(text):
        start, end = word.span()
        if _MARKED_FIGURE.match(word[0]):
            for index in range(end - 1, start, -1):
                if text[index - 1].isdigit() and _set_apart(chars, index):
                    yield start, index
                    start = index
                    break
        yield start, end


def _set_apart(chars: Any, index: int) -> bool:
    _, bottom, right, top = _bounds(chars, index - 1, index - 1)
    next_left, next_bottom, _, next_top = _bounds(chars, index, index)
    shift = max(next_left - right, abs(next_bottom - bottom), abs(next_top - top))
    return shift > (top - bottom) * 0.15


def _bounds(chars: Any, first: int, last: int) -> _Bounds:
    a, b = pdfium.FS_RECTF(), pdfium.FS_RECTF()
    pdfium.FPDFText_GetLooseCharBox(chars, first, a)
    pdfium.FPDFText_GetLooseCharBox(chars, last, b)
    return min(a.left, b.left), min(a.bottom, b.bottom), max(a.right, b.right), max(a.top, b.top)


def _turned(bounds: _Bounds, turn: int) -> _Bounds:
    """In coordinates in which the text runs from left to right, and y runs down."""
    left, bottom, right, top = bounds
    x0, y0, x1, y1 = left, -top, right, -bottom
    for _ in range(turn):
        x0, y0, x1, y1 = y0, -x1, y1, -x0
    return x0, y0, x1, y1


def reveal_missing_glyphs(page: Any) -> None:
    """PDFium skips text of no width, which is what a font that is not installed gives.

    That would silently drop the △ that makes a Japanese figure negative. An outline has width.
    """
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    # The raw calls, since a page may have an object for each character.
    count = pdfium.FPDFPage_CountObjects(page.raw)
    items = [pdfium.FPDFPage_GetObject(page.raw, i) for i in range(count)]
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
