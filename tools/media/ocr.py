"""The text in a picture, with its lines and columns kept."""

import threading
from functools import cache
from statistics import median
from typing import Any

from PIL import Image

from tools.pdf.layout import Box, to_markdown

_engine_lock = threading.Lock()


def read_text(image: Image.Image) -> str:
    return to_markdown(read_boxes(image))


def read_boxes(image: Image.Image, *, upright: bool = False) -> list[Box]:
    """Phrases and their pixels. `upright` rules out reading one upside down, a 6 as a 9."""
    with _engine_lock:
        found = _engine()(image, use_cls=not upright)
    if not found.txts:
        return []
    slope = _slope(found.boxes)
    boxes = []
    for text, corners in zip(found.txts, found.boxes, strict=True):
        left, right = float(corners[:, 0].min()), float(corners[:, 0].max())
        # Levelled, so that a slanted scan's rows stay rows.
        heights = corners[:, 1] - slope * (corners[:, 0] - image.width / 2)
        top, bottom = float(heights[:2].mean()), float(heights[2:].mean())
        margin = (bottom - top) * 0.2  # The detector pads its boxes.
        boxes.append(Box(text, left + margin, top, max(right - margin, left + margin), bottom))
    return [box for box in boxes if box.text.strip()]


def _slope(outlines: Any) -> float:
    """How the page slants, going by its longest phrases."""
    edges = sorted((corners[1] - corners[0] for corners in outlines), key=lambda edge: -edge[0])
    return float(median(rise / max(run, 1) for run, rise in edges[:7]))


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})
