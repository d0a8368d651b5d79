"""Correcting common OCR errors in figures."""

import re

from tools.pdf.layout import Box

_AMOUNT = re.compile(r"[△▲A(-]? ?\d{1,3}(?: ?[,.\uff0c] ?\d{3})+\)?|[△▲A] ?\d{1,3}")


def figures_mended(phrases: list[Box]) -> list[Box]:
    """Fix amounts in which OCR read △ as A, read a comma as a point, or added spaces."""
    amounts = [box.text for box in phrases if _AMOUNT.fullmatch(box.text)]
    uses_commas = sum("," in text for text in amounts) > len(amounts) / 3
    mending = str.maketrans({"A": "△", " ": None, **({".": ","} if uses_commas else {})})
    return [
        box._replace(text=box.text.translate(mending)) if box.text in amounts else box
        for box in phrases
    ]
