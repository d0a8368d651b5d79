"""A PDF page's words and where they stand."""

import math
import re
from collections import Counter
from contextlib import closing
from typing import Any

import pypdfium2.raw as pdfium

from tools.files.layout import Box

_LINE_END_HYPHEN = 2  # PDFium's code for it.


def page_words(page: Any) -> tuple[list[Box], str]:
    """The words that run the page's main way, and the text that runs another, as in a margin."""
    _reveal_missing_glyphs(page)
    with closing(page.get_textpage()) as chars:
        codes = (pdfium.FPDFText_GetUnicode(chars.raw, i) for i in range(chars.count_chars()))
        text = "".join("-" if code == _LINE_END_HYPHEN else chr(code or 32) for code in codes)
        spans = [word.span() for word in re.finditer(r"[^\s-]*-+(?=[^\W\d])|\S+", text)]
        turns = [
            round(pdfium.FPDFText_GetCharAngle(chars.raw, a) / math.pi * 2) % 4 for a, _ in spans
        ]
        usual = Counter(turns).most_common(1)[0][0] if turns else 0
        words: list[Box] = []
        aside, last_end = [], -1
        for (start, end), turn in zip(spans, turns, strict=True):
            # Characters past the first plane come as two halves.
            word = text[start:end].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            if turn != usual:
                aside.append(word)
                continue
            box = _box(word, chars, start, end - 1, turn)
            if start == last_end and abs(box.top - words[-1].top) < box.height / 2:
                before = words.pop()  # A hyphen inside a line, and not at its end.
                box = box._replace(text=before.text + word, left=before.left)
            words.append(box)
            last_end = end
    return words, " ".join(aside)


def _box(word: str, chars: Any, first: int, last: int, turn: int) -> Box:
    """In coordinates in which the word runs from left to right."""
    left, bottom, right, top = zip(
        *(chars.get_charbox(i, loose=True) for i in (first, last)), strict=True
    )
    x0, y0, x1, y1 = min(left), -max(top), max(right), -min(bottom)
    for _ in range(turn):
        x0, y0, x1, y1 = y0, -x1, y1, -x0
    return Box(word, x0, y0, x1, y1)


def _reveal_missing_glyphs(page: Any) -> None:
    """PDFium skips text of no width, which is what a font that is not installed gives.

    That would silently drop the △ that makes a Japanese figure negative. An outline has width.
    """
    for item in page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_TEXT]):
        left, _, right, _ = item.get_bounds()
        if right - left < 0.01:
            pdfium.FPDFTextObj_SetTextRenderMode(item.raw, pdfium.FPDF_TEXTRENDERMODE_STROKE)
            pdfium.FPDFPageObj_SetStrokeWidth(item.raw, 1)
            pdfium.FPDFPageObj_Transform(item.raw, 1, 0, 0, 1, 0, 0)
