"""Many frames of a video in one picture, each under its time."""

import math
from collections.abc import Iterable, Sequence

from PIL import Image, ImageDraw, ImageFont, ImageOps

from tools.base.limits import MAX_SIDE
from tools.media.ocr import read_boxes

FRAMES_PER_SHEET = 24
_LABEL_HEIGHT = 28
_GAP = 4


class ContactSheet:
    """A grid of frames. `picture` fits in `MAX_SIDE`, so it is not scaled and labels stay sharp."""

    def __init__(self, labels: Sequence[str], frames: Iterable[Image.Image]) -> None:
        self._labels = labels
        font = ImageFont.load_default(_LABEL_HEIGHT - 8)
        for index, (label, frame) in enumerate(zip(labels, frames, strict=True)):
            if index == 0:
                self._lay_out(*frame.size)
            row, column = divmod(index, self._columns)
            left, top = column * self._width, row * self._height
            ImageDraw.Draw(self.picture).text((left + _GAP, top + 2), label, "white", font)
            room = (self._width - _GAP, self._height - _LABEL_HEIGHT - _GAP)
            self.picture.paste(ImageOps.contain(frame, room), (left, top + _LABEL_HEIGHT))

    def texts(self) -> list[str]:
        """The text in each frame, by one run of OCR over the sheet. Small print is lost."""
        phrases: list[list[str]] = [[] for _ in self._labels]
        for box in read_boxes(self.picture, upright=True):
            row, down = divmod(int(box.top + box.bottom) // 2, self._height)
            index = row * self._columns + int(box.left + box.right) // 2 // self._width
            if down > _LABEL_HEIGHT and index < len(phrases):
                phrases[index].append(box.text)
        return [" / ".join(lines) for lines in phrases]

    def _lay_out(self, width: int, height: int) -> None:
        """Choose the number of columns that leaves each frame largest."""
        count = len(self._labels)

        def scale(columns: int) -> float:
            across = MAX_SIDE // columns - _GAP
            down = MAX_SIDE // math.ceil(count / columns) - _LABEL_HEIGHT - _GAP
            return min(across / width, down / height)

        self._columns = max(range(1, count + 1), key=scale)
        factor = min(scale(self._columns), max(1, 160 / width))  # A label needs some width.
        self._width = max(int(width * factor), 1) + _GAP
        self._height = max(int(height * factor), 1) + _LABEL_HEIGHT + _GAP
        rows = math.ceil(count / self._columns)
        self.picture = Image.new("RGB", (self._columns * self._width, rows * self._height))
