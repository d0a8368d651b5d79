"""Decode a video's frames: those at given times, and those at which the scene changes."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from statistics import median
from typing import Any

import numpy as np
from PIL import Image

from tools.base.errors import InputError

# A seek goes back to the last key frame, so for a short way it is quicker to decode onwards.
_SEEK_SECONDS = 5

_SAMPLE_SECONDS = 0.2
_THUMBNAIL = {"width": 128, "height": 72, "format": "rgb24", "interpolation": "AREA"}
_CHANGED_LEVEL = 24  # Out of 255. Compression noise changes a pixel by less than this.
_SMALLEST_CUT = 0.003  # The share of pixels that a new line on a slide changes.
_SMALLEST_COLOUR_CUT = 0.2
_MOST_PIXELS = 0.6
# A scene search stops at either limit. The pixel limit is 12 minutes of 720p video at 30 fps.
MAX_SEARCH_PIXELS = 2 * 10**10
MAX_SEARCH_SAMPLES = 9000


class Frames:
    """The frames of one video stream. Times are seconds from its start."""

    def __init__(self, container: Any, stream: Any) -> None:
        self._container = container
        self._stream = stream

    def at(self, times: Iterable[float]) -> Iterator[Image.Image]:
        """The picture that is on the screen at each time."""
        decoded: Iterator[tuple[float, Any]] = iter(())
        shown = coming = last = None
        for time in times:
            if last is None or not 0 <= time - last <= _SEEK_SECONDS:
                decoded = self._from(time)
                shown, coming = None, next(decoded, None)
            while coming and (shown is None or coming[0] <= time + 1e-6):
                shown, coming = coming[1], next(decoded, None)
            if shown is None:
                raise InputError(f"The video has no frame at {time:g} seconds.")
            last = time
            yield shown.to_image().rotate(shown.rotation, expand=True)

    def scene_starts(self, start: float, end: float) -> tuple[list[float], float]:
        """Return the time at which each scene starts, and the time at which the search stopped."""
        times: list[float] = []
        thumbnails, pixels = [], 0
        for time, frame in self._from(start):
            pixels += frame.width * frame.height
            if time > end:
                break
            if times and (pixels > MAX_SEARCH_PIXELS or len(times) >= MAX_SEARCH_SAMPLES):
                end = times[-1]
                break
            if time <= start:  # Only the last of these is on the screen at the start.
                times, thumbnails = [start], [frame.to_ndarray(**_THUMBNAIL)]
            elif not times or time - times[-1] >= _SAMPLE_SECONDS - 1e-6:
                times.append(time)
                thumbnails.append(frame.to_ndarray(**_THUMBNAIL))
        return _scene_starts(times, thumbnails) or [start], end

    def _from(self, time: float) -> Iterator[tuple[float, Any]]:
        """Each frame and its time, from the key frame before `time`."""
        first, unit = self._stream.start_time or 0, self._stream.time_base
        # In a file with no index, such as MPEG-TS, a seek can land too late. Then seek earlier.
        for earlier in (0, 2, 30):
            self._container.seek(max(int(first + (time - earlier) / unit), 0), stream=self._stream)
            frames = self._container.decode(self._stream)
            timed = ((float(((frame.pts or 0) - first) * unit), frame) for frame in frames)
            found = list(islice(timed, 1))
            if found and found[0][0] <= time + 1e-6:
                break
        return chain(found, timed)


def _scene_starts(times: list[float], thumbnails: list[np.ndarray]) -> list[float]:
    """The times at which scenes start. A cut changes far more pixels than nearby movement does.

    In fast movement nearly every pixel changes, so the mix of colours is compared too.
    A fade has no sudden change, so a picture that stops moving also starts a scene if it differs
    greatly from the start of the previous scene.
    """
    steps = [0.0, *map(_changed_share, thumbnails, thumbnails[1:])]
    colours = list(map(_colour_shares, thumbnails))
    colour_steps = [0.0, *(np.abs(a - b).sum() / 2 for a, b in pairwise(colours))]
    chosen = [0] if times else []
    for index in range(1, len(times)):
        nearby = range(max(index - 5, 1), min(index + 6, len(times)))
        around = [i for i in nearby if i != index and abs(times[i] - times[index]) < 0.9]
        is_cut = _stands_out(steps, index, around, _SMALLEST_CUT) or (
            steps[index] > _MOST_PIXELS
            and _stands_out(colour_steps, index, around, _SMALLEST_COLOUR_CUT)
        )
        if is_cut or (
            steps[index] < _SMALLEST_CUT
            and _changed_share(thumbnails[chosen[-1]], thumbnails[index]) > _MOST_PIXELS
            and _is_at_rest(thumbnails[index : index + 4])
        ):
            chosen.append(index)
    return [times[index] for index in chosen]


def _stands_out(steps: list[float], index: int, around: list[int], least: float) -> bool:
    usual = median([steps[i] for i in around] or [0])
    return steps[index] > least + usual + min(2 * usual, 0.4)


def _colour_shares(thumbnail: np.ndarray) -> np.ndarray:
    """The share of the pixels in each of 64 ranges of colour."""
    ranges = (thumbnail // 64 @ np.array([16, 4, 1])).ravel()
    return np.bincount(ranges, minlength=64) / len(ranges)


def _is_at_rest(thumbnails: list[np.ndarray]) -> bool:
    return bool(np.abs(thumbnails[0].astype(np.int16) - thumbnails[-1]).mean() < 3)


def _changed_share(before: np.ndarray, after: np.ndarray) -> float:
    changed = np.abs(before.astype(np.int16) - after) > _CHANGED_LEVEL
    return float((changed[..., 0] | changed[..., 1] | changed[..., 2]).mean())
