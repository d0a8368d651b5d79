"""A page's text for reading: its words, with their digits kept apart, and its form fields.

`tools.finance` takes the plain words instead, since it has its own rules for figures.
"""

import re
from contextlib import closing
from functools import partial
from typing import Any

import pypdfium2.raw as pdfium

from tools.pdf.content.annotations import annotations
from tools.pdf.content.words import (
    all_text,
    goes_on,
    repaired,
    reveal_missing_glyphs,
    turned,
    word_spans,
)
from tools.pdf.digits import Bounds, Digits
from tools.pdf.geometry.boxes import Box, lines_of, merged, to_markdown
from tools.pdf.seams import mark_seams, without_repeats

FIELD_HEIGHT = 11  # Points. A field is often much taller than its text.
_DIGIT = re.compile(r"\d")


def page_text(page: Any) -> str:
    reveal_missing_glyphs(page)
    with closing(page.get_textpage()) as textpage:
        text = all_text(textpage)
        spans, usual = word_spans(text, textpage.raw)
        starts = [start for start, _, _, turn in spans if turn == usual]
        place = partial(_placed, usual, bool(starts) and _is_mirrored(textpage.raw, starts))
        digits = Digits(text, textpage.raw, place)
        words: list[Box] = []
        aside, last_end = [], 0
        for start, end, bounds, turn in spans:
            word = text[start:end]
            if turn != usual:
                aside.append(repaired(word))
                continue
            if _DIGIT.search(word) and len(word) > 1:
                pieces = digits.pieces(start, end, place(bounds))
                box, *rest = (Box(repaired(piece), *where) for piece, where in pieces)
            else:
                box, rest = Box(repaired(word), *place(bounds)), []
            if words and goes_on(words[-1], text[last_end:start], box):
                box = merged([words.pop(), box], "")
            elif words and _may_be_raised(words[-1], box) and digits.is_raised(last_end - 1, start):
                box = merged([words.pop(), box], "^")
            words += [box, *rest]
            last_end = end
    comments = []
    for each in annotations(page):
        if each.is_comment:
            comments.append(f"Comment: {each.text}")
        else:
            words.append(_field(each.text, place(each.bounds)))
    lines = mark_seams([without_repeats(line) for line in lines_of(words)])
    body = to_markdown(word for line in lines for word in line)
    return "\n\n".join(filter(None, [body, " ".join(aside), *comments]))


def _is_mirrored(chars: Any, starts: list[int]) -> bool:
    matrix, mirrored = pdfium.FS_MATRIX(), 0
    for start in (starts[0], starts[len(starts) // 2], starts[-1]):
        pdfium.FPDFText_GetMatrix(chars, start, matrix)
        mirrored += matrix.a * matrix.d < matrix.b * matrix.c
    return mirrored == 3


def _placed(turn: int, is_mirrored: bool, bounds: Bounds) -> Bounds:
    left, top, right, bottom = turned(bounds, turn)
    if not is_mirrored:
        return left, top, right, bottom
    # PDFium's angle follows the line of text, unless that runs up or down the page.
    return (-right, top, -left, bottom) if turn % 2 else (left, -bottom, right, -top)


def _may_be_raised(before: Box, box: Box) -> bool:
    """Whether `box` may be a superscript. A quick test before the slow `Digits.is_raised`."""
    is_higher = before.top - before.height < box.bottom < before.bottom - 0.1 * before.height
    return is_higher and bool(_DIGIT.search(before.text[-1] + box.text))


def _field(text: str, bounds: Bounds) -> Box:
    """A box for a form field's text, on the field's first line and about as wide as the text."""
    left, top, right, bottom = bounds
    middle = min((top + bottom) / 2, top + FIELD_HEIGHT)
    right = min(right, left + len(text) * FIELD_HEIGHT / 2)
    return Box(text, left, middle - FIELD_HEIGHT / 2, right, middle + FIELD_HEIGHT / 2)
