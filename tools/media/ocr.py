"""The text in a picture, with its lines and columns kept."""

import re
import threading
from functools import cache
from itertools import pairwise
from statistics import median
from typing import Any

from PIL import Image

from tools.base.cpu import usable_cores
from tools.pdf.geometry.boxes import Box
from tools.pdf.layout import ocr_markdown
from tools.text.passages import cells_of

# OCR finds false text in fur, wheels and coins, with scores up to about 0.9. Real print is near 1.
_SURE = 0.95
_SURE_IF_SHORT = 0.99
_TABLE = re.compile(r"(?m)^\|.*(?:\n\|.*)+")
_FULL = 0.75
"""The least share of a real table's cells that hold text."""

_engine_lock = threading.Lock()


def read_text(image: Image.Image) -> str:
    return ocr_markdown(read_boxes(image))


def read_clear_text(image: Image.Image) -> str:
    """Read all the text of a screenshot or scan, but only high-confidence text of a photograph."""
    phrases = _read(image, upright=False)
    sure = [box for box, score in phrases if _is_sure(box.text, score)]
    everything = [box for box, _ in phrases]
    is_page = 2 * _length(sure) > _length(everything) and _has_plain_background(image)
    return _TABLE.sub(_unless_from_a_chart, ocr_markdown(everything if is_page else sure))


def _unless_from_a_chart(table: re.Match[str]) -> str:
    """A chart's labels line up by chance, so write them as plain lines and not as a table."""
    rows = [cells_of(line) for line in table[0].splitlines() if not line.startswith("|---")]
    cells = [cell for row in rows for cell in row]
    is_full = sum(map(bool, cells)) >= _FULL * len(cells)
    if is_full and not any(map(_is_an_axis, zip(*rows, strict=False))):
        return table[0]
    return "\n".join(" ".join(filter(None, row)) for row in rows if any(row))


def _is_an_axis(column: tuple[str, ...]) -> bool:
    """Whether a column holds only numbers that fall in equal steps. A table has a heading."""
    try:
        numbers = [float(cell.replace(",", "").strip("%$")) for cell in column if cell]
    except ValueError:
        return False
    steps = {round(upper - lower, 6) for upper, lower in pairwise(numbers)}
    return len(numbers) > 2 and len(steps) == 1 and steps.pop() > 0


def read_boxes(image: Image.Image, *, upright: bool = False) -> list[Box]:
    """Find phrases and their boxes. `upright` stops OCR turning text over and reading 6 as 9."""
    return [box for box, _ in _read(image, upright=upright)]


def _is_sure(text: str, score: float) -> bool:
    letters = sum(map(str.isalnum, text))
    return letters > 0 and score >= (_SURE if letters >= 3 else _SURE_IF_SHORT)


def _length(boxes: list[Box]) -> int:
    return sum(len(box.text) for box in boxes)


def _has_plain_background(image: Image.Image) -> bool:
    """Whether over half of the pixels have nearly the same brightness."""
    counts = image.convert("L").histogram()
    return 2 * max(sum(counts[level : level + 16]) for level in range(256)) > sum(counts)


def _read(image: Image.Image, *, upright: bool) -> list[tuple[Box, float]]:
    """Each phrase, with the confidence of OCR in it, from 0 to 1."""
    with _engine_lock:
        found = _engine()(image, use_cls=not upright)
    if not found.txts:
        return []
    slope = _slope(found.boxes)
    boxes = []
    for text, corners in zip(found.txts, found.boxes, strict=True):
        left, right = float(corners[:, 0].min()), float(corners[:, 0].max())
        # Remove the slant, so that the words of one row have the same height.
        heights = corners[:, 1] - slope * (corners[:, 0] - image.width / 2)
        top, bottom = float(heights[:2].mean()), float(heights[2:].mean())
        margin = (bottom - top) * 0.2  # The detector pads its boxes.
        boxes.append(Box(text, left + margin, top, max(right - margin, left + margin), bottom))
    return [pair for pair in zip(boxes, found.scores, strict=True) if pair[0].text.strip()]


def _slope(outlines: Any) -> float:
    """The slant of the page, measured on its longest phrases."""
    edges = sorted((corners[1] - corners[0] for corners in outlines), key=lambda edge: -edge[0])
    return float(median(rise / max(run, 1) for run, rise in edges[:7]))


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    threads = {"EngineConfig.onnxruntime.intra_op_num_threads": usable_cores()}
    return RapidOCR(params={"Global.log_level": "critical", **threads})
