"""What `read_file` shows of a video: a few frames at full size, or many on contact sheets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from PIL import Image

from tools.base.document import Document, Source, Span
from tools.base.errors import InputError
from tools.base.limits import PICTURES_PER_CALL
from tools.media.clock import clock, exact_clock
from tools.media.contact_sheet import FRAMES_PER_SHEET, ContactSheet
from tools.media.frames import Frames
from tools.media.image import encode, text_in

MAX_FRAMES = FRAMES_PER_SHEET * PICTURES_PER_CALL
HOW_TO_ASK = (
    "Ask for frames with times=: 'all' or '0:10-0:40' for a contact sheet, 'scenes' for a frame "
    "at each scene change, or '5, 1:30' for those frames at full size."
)


@dataclass
class Video:
    """Collects the text and the pictures for one call."""

    source: Source
    frames: Frames
    length: float
    _sections: list[str] = field(default_factory=list)
    _pictures: list[str] = field(default_factory=list)
    _notes: list[str] = field(default_factory=list)

    def read(self, kind: str) -> Document:
        wanted = self.source.times
        times = list(dict.fromkeys(time for item in wanted for time in self._times_of(item)))
        has_span = any(isinstance(item, Span) for item in wanted)
        # OCR needs full-size frames, so without a vision model the first few are not shrunk.
        only_sheets = has_span or (self.source.look and len(times) > PICTURES_PER_CALL)
        full_size = 0 if only_sheets else PICTURES_PER_CALL
        for time, frame in zip(times, self.frames.at(times[:full_size]), strict=False):
            self._add_frame(time, frame)
        on_sheets = times[full_size:MAX_FRAMES]
        for first in range(0, len(on_sheets), FRAMES_PER_SHEET):
            self._add_sheet(on_sheets[first : first + FRAMES_PER_SHEET])
        if len(times) > MAX_FRAMES:
            rest = exact_clock(times[MAX_FRAMES])
            self._notes.append(f"One call gives {MAX_FRAMES} frames. Ask again from {rest} on.")
        if on_sheets:
            self._notes.append(
                f"These frames are small. Up to {PICTURES_PER_CALL} times give frames at full "
                "size, and a span such as '0:10-0:20 every 0.5' shows what lies between them."
            )
        text = "\n\n".join([*self._sections, *(f"({note})" for note in self._notes)])
        return Document(text, kind, pictures=self._pictures, visual=True)

    def _times_of(self, wanted: float | Span) -> list[float]:
        start = wanted.start if isinstance(wanted, Span) else wanted
        if start > self.length:
            name = self.source.path.name
            raise InputError(f"{name} ends at {clock(self.length)}, before {exact_clock(start)}.")
        if not isinstance(wanted, Span):
            return [wanted]
        end = min(wanted.end, self.length)
        if wanted.scenes:
            return self._scenes(start, end)
        every = wanted.every or max((end - start) / (FRAMES_PER_SHEET - 1), 0.01)
        count = min(int((end - start) / every + 1e-6), MAX_FRAMES) + 1
        digits = 3 if wanted.every or every < 0.2 else 1 if every < 2 else 0
        times = (round(start + index * every, digits) for index in range(count))
        return [min(max(time, start), math.floor(end * 1000) / 1000) for time in times]

    def _scenes(self, start: float, end: float) -> list[float]:
        times, reached = self.frames.scene_starts(start, end)
        self._sections.append(
            f"Scene changes from {exact_clock(start)} to {clock(reached)}: {len(times) - 1}. "
            "Each frame is the start of a scene. Movement within a scene is not shown, "
            "and a scene under 0.2 seconds may be missed."
        )
        if reached < end:
            self._notes.append(f"The video goes on. Ask for times='scenes {clock(reached)}-end'.")
        # Round up, because a moment earlier the previous scene is still on the screen.
        return [math.ceil(time * 100 - 1e-4) / 100 for time in times]

    def _add_frame(self, time: float, frame: Image.Image) -> None:
        link = self._keep(frame, "frame", f"frame-{time:g}s.png")
        text = text_in(frame, seen=self.source.look)
        self._sections.append(f"## Frame at {exact_clock(time)}\n{link}\n{text}")

    def _add_sheet(self, times: Sequence[float]) -> None:
        labels = [exact_clock(time) for time in times]
        sheet = ContactSheet(labels, self.frames.at(times))
        name = f"sheet-{times[0]:g}s-{times[-1]:g}s-{len(times)}.jpg"
        lines = [
            "## Contact sheet",
            self._keep(sheet.picture, "contact sheet", name),
            f"Row by row, each frame under its time: {', '.join(labels)}",
        ]
        if not self.source.look:
            texts = zip(labels, sheet.texts(), strict=True)
            found = [f"[{label}] {text}" for label, text in texts if text]
            lines += ["Large text, read by OCR:", *found] if found else ["OCR found no text."]
        self._sections.append("\n".join(lines))

    def _keep(self, picture: Image.Image, description: str, name: str) -> str:
        """Save the picture, keep it for the vision model if there is one, and return a link."""
        saved = self.source.extra(name)
        picture.save(saved.path, quality=90)
        if self.source.look:
            self._pictures.append(encode(picture))
        return f"![{description}]({saved.name})"
