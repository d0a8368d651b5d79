"""One call for any file: its text, its speech, and what can be seen in it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tools.base import limits
from tools.base.document import Document, Source, Span
from tools.base.errors import InputError, MediaModelError
from tools.base.temporary import TemporaryFolder
from tools.files.parse import parse

BLIND = "No model that sees is available, so only the text in the picture was read (by OCR)."
DESCRIBE = "Describe this in full detail, with all text, numbers, colours and positions."
_TIME = r"(?:\d{1,9}:){0,2}\d{1,9}(?:\.\d+)?(?: ?s(?:ec(?:ond)?s?)?)?"
_SPAN = re.compile(
    r"(?P<word>all|scenes?)? ?"
    rf"(?:(?P<start>{_TIME}) ?(?:-|\u2013|to) ?(?P<end>{_TIME}|end)?)? ?"
    rf"(?:every (?P<every>{_TIME}))?"
)


def read_file(
    path: str | Path,
    *,
    pages: str | int | Iterable[int] | None = None,
    times: str | float | Iterable[float | str] | None = None,
    unpack_to: str | Path | None = None,
    speech_model: str = "local",
) -> str:
    """Any file as Markdown. Raises `InputError`, with the cause, if it cannot be read.

    `pages`, such as `"1,4-6"`, picks a PDF's pages or a deck's slides. `times`, in seconds or as
    `"1:30"`, picks a video's frames, and `"all"`, `"0:10-0:40"` or `"scenes"` a contact sheet.
    Pictures are read by OCR, and speech by faster-whisper.
    An archive's members, embedded pictures and frames are kept only if `unpack_to` names a folder.
    """

    def transcribe(recording: Path, seconds: float) -> str:
        from tools.media import speech

        return speech.transcribe(recording, seconds, speech.find_model(speech_model))

    with TemporaryFolder() as temporary:
        folder = Path(unpack_to or temporary).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        wanted = page_numbers(pages), seconds_in(times)
        source = Source(Path(path).absolute(), folder, *wanted, load=False)
        return Reader(parse, transcribe).read(source).text


@dataclass
class Reader:
    """Combines a parser's text with the output of the speech and vision models."""

    parse: Callable[[Source], Document]
    transcribe: Callable[[Path, float], str]
    """Takes a recording's path and the number of seconds wanted, and returns a transcript."""
    ask: Callable[[str, Sequence[str]], str] | None = None
    """Asks a separate vision model about pictures. Without it, they are left in the result."""
    flags: set[str] = field(default_factory=set)

    def read(self, source: Source, question: str = "", listen: float | None = None) -> Document:
        """Read `source`. If `listen` is given, transcribe only that many seconds."""
        document = self.parse(source)
        sections = [document.text]
        if document.sound and not source.times:
            sections.append(self._hear(source.path, document.sound, listen or document.sound))
        if document.pictures and self.ask:
            try:
                seen = self.ask(question or DESCRIBE, document.pictures)
                sections.append(f"What the vision model sees:\n{seen}")
            except MediaModelError as error:
                self.flags.add("vision_unavailable")
                sections[0] = self.parse(replace(source, look=False)).text  # With all OCR text.
                sections.append(f"({BLIND} {error})")
            document = replace(document, pictures=())
        elif document.visual and not source.look:
            self.flags.add("vision_unavailable")
            sections.append(f"({BLIND})")
        return replace(document, text="\n\n".join(filter(None, sections)))

    def _hear(self, path: Path, length: float, wanted: float) -> str:
        try:
            transcript = self.transcribe(path, min(length, wanted)) or "(No speech was heard.)"
        except MediaModelError as error:
            self.flags.add("speech_unavailable")
            return f"No transcript, because the speech model is not available. {error}"
        if wanted < length:
            transcript += "\n(It goes on. read_file gives all of it.)"
        return transcript


def page_numbers(pages: Any) -> tuple[int, ...]:
    """Parse page numbers such as `3`, `[1, 2]` or `"1,4-6"`."""
    numbers: list[int] = []
    for item in _items(pages):
        span = re.fullmatch(r"([1-9]\d{0,8})(?: ?- ?([1-9]\d{0,8}))?", item)
        if not span or int(span[2] or span[1]) < int(span[1]):
            raise InputError(f"pages counts from 1, as in '3' or '1,4-6', and cannot be {item!r}.")
        numbers += range(int(span[1]), int(span[2] or span[1]) + 1)[: limits.MAX_PAGES]
    return tuple(dict.fromkeys(numbers))


def seconds_in(times: Any) -> tuple[float | Span, ...]:
    """Parse times such as `90`, `[5, 12.5]`, `"0:05, 1:30"` or the span `"0:10-0:40"`."""
    return tuple(map(_parse_time, _items(times)))


def _items(value: Any) -> list[str]:
    if value is None or value == "":
        return []
    many = isinstance(value, Iterable) and not isinstance(value, str)
    return [str(item).strip() for item in (value if many else str(value).split(","))]


def _parse_time(item: str) -> float | Span:
    """Parse `90`, `1:30`, `all`, `0:10-0:40`, `0:10-0:40 every 2`, `scenes` or `scenes 5:00-`."""
    text = " ".join(item.lower().split())
    if re.fullmatch(_TIME, text):
        return _seconds(text)
    if not (text and (found := _SPAN.fullmatch(text))):
        raise InputError(
            f"times is in seconds or as '1:30', and cannot be {item!r}. "
            "For many frames, use 'all', 'scenes', '0:10-0:40' or '0:10-0:40 every 2'."
        )
    span = Span(
        start=_seconds(found["start"] or "0"),
        end=Span.end if found["end"] in (None, "end") else _seconds(found["end"]),
        every=_seconds(found["every"]) if found["every"] else None,
        scenes=text.startswith("scene"),
    )
    if span.end <= span.start:
        raise InputError(f"In times, {item!r} must end after it starts.")
    if span.every is not None and (span.scenes or span.every == 0):
        raise InputError(f"In times, {item!r} needs either 'scenes' or a step above 0 seconds.")
    return span


def _seconds(time: str) -> float:
    parts = re.findall(r"[\d.]+", time)
    return sum(float(part) * 60**place for place, part in enumerate(reversed(parts)))
