"""What every reader takes and returns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tools.base.errors import InputError

PART_CHARS = 40_000  # The most characters kept of one of `Document.parts`. Previews show fewer.


@dataclass(frozen=True)
class Span:
    """A part of a video, in seconds, to be shown as a contact sheet."""

    start: float = 0
    end: float = float("inf")
    every: float | None = None
    """The seconds between frames. If None, one sheet's frames are spread evenly over the span."""
    scenes: bool = False
    """Whether to take a frame at each scene change instead."""


@dataclass(frozen=True)
class Source:
    """A file, and what is wanted from it."""

    path: Path
    folder: Path
    """Where unpacked members and embedded pictures go."""
    pages: tuple[int, ...] = ()
    """Pages, slides or an image's frames, from 1. Empty means all."""
    times: tuple[float | Span, ...] = ()
    """Seconds into a video at which to take a frame, or spans of it."""
    look: bool = False
    """Whether a vision model will look at the pictures."""
    depth: int = 0
    """How many archives the file is nested in."""
    ocr: bool = True
    """Whether to run OCR. False for an archive's later members, where it could take hours."""
    load: bool = True
    """Whether code will load its tables. If not, only the text is made."""
    needed: tuple[int, ...] | None = None
    """The pages of a long PDF that are needed for now, or () for its `Document.contents`. Unless
    None, what is read of a PDF's pages is kept in this process for later calls."""

    @property
    def name(self) -> str:
        """The file's name in generated code: its path relative to `folder`."""
        inside = self.path.is_relative_to(self.folder)
        return self.path.relative_to(self.folder).as_posix() if inside else self.path.name

    @property
    def extras(self) -> Path:
        """The folder for pictures, tables and other files extracted from this one."""
        return self.folder / f"{self.name.replace('.', '_')}_files"

    def extra(self, name: str) -> "Source":
        """A file to be written in `extras`, which is made if need be."""
        path = self.extras / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return replace(self, path=path, pages=())

    def chosen_pages(self, count: int) -> list[int]:
        chosen = [page for page in self.pages or range(1, count + 1) if page <= count]
        if self.pages and not chosen:
            raise InputError(f"{self.path.name} ends at page {count}.")
        return chosen


@dataclass(frozen=True)
class Document:
    """The result of reading a file. The worker process sends it to its parent as JSON."""

    text: str
    """The whole content, as Markdown."""
    kind: str
    """A short description, such as "table with 12 rows"."""
    load: str = ""
    """Python code that loads the file into variables."""
    parts: Sequence[str] = ()
    """The text of each sheet or member, if a preview should show the start of each. For
    `Source.needed`, the text of each page, which `text` then lacks."""
    pictures: Sequence[str] = ()
    """PNG files in base64, if `Source.look` was set."""
    visual: bool = False
    """Whether the file has pictures or video frames, which `text` cannot fully describe."""
    scanned: bool = False
    """Whether the file has pages that need OCR."""
    sound: float = 0
    """Seconds of sound, which is transcribed separately."""
    note: str = ""
    """What the variables hold: which sheet and range, what was left out or converted, and why."""
    notable: bool = False
    """Whether the note reports something left out, converted or doubtful."""
    is_abridged: bool = False
    """Whether `text` has only the start of a long table. Without `Source.load`, it has all.
    With `contents`, whether it has only the first pages."""
    contents: str = ""
    """The pages and bookmarks of a long PDF that is read as needed, as Markdown headings."""
