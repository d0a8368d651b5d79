"""Audio and video: their length and their sound. `video.py` shows the frames."""

import base64
import io
import wave
from pathlib import Path
from typing import Any

import av
import numpy as np

from tools.base import limits
from tools.base.document import Document, Source
from tools.base.errors import InputError
from tools.media.clock import clock
from tools.media.frames import Frames
from tools.media.video import HOW_TO_ASK, Video

SAMPLE_RATE = 16_000


def read(source: Source) -> Document:
    with source.path.open("rb") as file, _open(file) as container:
        length = _length(container)
        limits.check(source.path.name, length, limits.MAX_SECONDS, "seconds")
        sound = length if container.streams.audio else 0
        # An album's cover is stored as a video of one picture.
        cover = av.stream.Disposition.attached_pic
        videos = [video for video in container.streams.video if not video.disposition & cover]
        kind = f"{'video' if videos else 'recording'} of {clock(length)}"
        if source.depth:  # Do not transcribe inside an archive, which may hold hours of sound.
            return Document(f"Read it with read_file({source.name!r}).", kind)
        if not videos:
            return Document("", kind, sound=sound)
        if not source.times:
            text = f"A {kind}{'' if sound else ' with no sound'}. {HOW_TO_ASK}"
            return Document(text, kind, sound=sound)
        return Video(source, Frames(container, videos[0]), length).read(kind)


def samples(path: Path, start: float, seconds: float) -> np.ndarray:
    """Mono 16-bit sound, which is what speech models take."""
    resampler = av.AudioResampler(format="s16", layout="mono", rate=SAMPLE_RATE)
    first, last = int(start * SAMPLE_RATE), int((start + seconds + 1) * SAMPLE_RATE)
    pieces, position = [np.zeros(0, np.int16)], 0
    with path.open("rb") as file, _open(file) as container:
        try:
            for frame in container.decode(audio=0):
                for piece in resampler.resample(frame):
                    sound = piece.to_ndarray()[0]
                    pieces.append(sound[max(first - position, 0) : last - position].copy())
                    position += len(sound)
                    if position >= last:
                        return np.concatenate(pieces)
        except av.FFmpegError as error:
            # If some sound was decoded, the file is only cut short, so keep that sound.
            if not position:
                raise InputError(f"{path.name} is damaged: {error.strerror}") from error
    return np.concatenate(pieces)


def wav(path: Path, start: float, seconds: float) -> str:
    """A part of the sound as a WAV file, in base64."""
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(samples(path, start, seconds).tobytes())
    return base64.b64encode(data.getvalue()).decode()


def _open(file: Any) -> Any:
    # No protocols: a playlist must not be able to open other files or addresses.
    return av.open(file, "r", options={"protocol_whitelist": "none"}, metadata_errors="ignore")


def _length(container: Any) -> float:
    if container.duration:
        return float(container.duration / av.time_base)
    # A browser's recording does not state its length.
    ends = (p.pts * p.time_base for p in container.demux() if p.pts is not None)
    return float(max(ends, default=0))
