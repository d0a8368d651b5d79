"""One call for any file: its text, its speech, and what can be seen in it."""

import re
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tools.base import limits
from tools.base.errors import InputError, MediaModelError
from tools.files.document import Document, Source
from tools.files.parse import parse

BLIND = "No model that sees is available, so only the text in the picture was read (by OCR)."
DESCRIBE = "Describe this in full detail, with all text, numbers, colours and positions."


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
    `"1:30"`, picks a video's frames. Pictures are read by OCR, and speech by faster-whisper.
    An archive's members, embedded pictures and frames are kept only if `unpack_to` names a folder.
    """

    def transcribe(recording: Path, seconds: float) -> str:
        from tools.media import speech

        return speech.transcribe(recording, seconds, speech.find_model(speech_model))

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(unpack_to or temporary).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        source = Source(Path(path).absolute(), folder, page_numbers(pages), seconds_in(times))
        return Reader(parse, transcribe).read(source).text


@dataclass
class Reader:
    """Puts a parser's text together with what the models that hear and see make of the file."""

    parse: Callable[[Source], Document]
    transcribe: Callable[[Path, float], str]
    """From a recording, and how many of its seconds are wanted, to a transcript."""
    ask: Callable[[str, Sequence[str]], str] | None = None
    """Asks a separate vision model about pictures. Without it, they are left in the result."""
    flags: set[str] = field(default_factory=set)

    def read(self, source: Source, question: str = "", listen: float | None = None) -> Document:
        """`listen` keeps the transcript to the first so many seconds."""
        document = self.parse(source)
        sections = [document.text]
        if document.sound and not source.times:
            sections.append(self._hear(source.path, document.sound, listen or document.sound))
        if document.pictures and self.ask:
            sections.append(self._see(self.ask, document, question))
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
        return transcript + "\n(It goes on. read_file gives all of it.)" * (wanted < length)

    def _see(
        self, ask: Callable[[str, Sequence[str]], str], document: Document, question: str
    ) -> str:
        try:
            return f"What the vision model sees:\n{ask(question or DESCRIBE, document.pictures)}"
        except MediaModelError as error:
            self.flags.add("vision_unavailable")
            return f"({BLIND} {error})"


def page_numbers(pages: Any) -> tuple[int, ...]:
    """From `3`, `[1, 2]` or `"1,4-6"`."""
    numbers: list[int] = []
    for item in _items(pages):
        span = re.fullmatch(r"([1-9]\d{0,8})(?: ?- ?([1-9]\d{0,8}))?", item)
        if not span or int(span[2] or span[1]) < int(span[1]):
            raise InputError(f"pages counts from 1, as in '3' or '1,4-6', and cannot be {item!r}.")
        numbers += range(int(span[1]), int(span[2] or span[1]) + 1)[: limits.MAX_PAGES]
    return tuple(dict.fromkeys(numbers))


def seconds_in(times: Any) -> tuple[float, ...]:
    """From `90`, `[5, 12.5]` or `"0:05, 1:30"`."""
    found = []
    for item in _items(times):
        if not re.fullmatch(r"(?:\d+:){0,2}\d+(?:\.\d+)?", item):
            raise InputError(f"times is in seconds or as '1:30', and cannot be {item!r}.")
        found.append(sum(float(part) * 60**i for i, part in enumerate(reversed(item.split(":")))))
    return tuple(found)


def _items(value: Any) -> list[str]:
    if value is None or value == "":
        return []
    many = isinstance(value, Iterable) and not isinstance(value, str)
    return [str(item).strip() for item in (value if many else str(value).split(","))]
