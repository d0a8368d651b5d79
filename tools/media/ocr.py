"""The text in a picture, with its lines and columns kept."""

import os
import threading
from functools import cache
from typing import Any

from PIL import Image

from tools.files.layout import Box, to_markdown

_engine_lock = threading.Lock()


def read_text(image: Image.Image) -> str:
    with _engine_lock:
        found = _engine()(image)
    boxes = []
    for text, corners in zip(found.txts or (), found.boxes if found.txts else (), strict=True):
        (left, _), (right, _) = corners.min(axis=0), corners.max(axis=0)
        # From the middle of the box, so that a slanted scan's long lines do not overlap.
        top, bottom = corners[:2, 1].mean(), corners[2:, 1].mean()
        margin = (bottom - top) * 0.2  # The detector pads its boxes.
        boxes.append(Box(text, left + margin, top, max(right - margin, left + margin), bottom))
    return to_markdown(box for box in boxes if box.text.strip())


@cache
def _engine() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # It is read when onnxruntime loads.
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})
