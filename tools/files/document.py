"""What every reader takes and returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tools.base.errors import InputError
from tools.files.times import Span

PART_CHARS = 40_000  # Of a part, which is more than any preview shows.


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
    """Whether anyone will look at pictures."""
    depth: int = 0
    """How many archives it lies in."""
    ocr: bool = True
    """False for an archive's later members, which could take hours."""
    load: bool = True
    """Whether code will load its tables. If not, only the text is made."""

    @property
    def name(self) -> str:
        """What generated code calls it."""
        inside = self.path.is_relative_to(self.folder)
        return self.path.relative_to(self.folder).as_posix() if inside else self.path.name

    @property
    def extras(self) -> Path:
        """A folder for what comes out of this file."""
        return self.folder / f"{self.name.replace('.', '_')}_files"

    def chosen_pages(self, count: int) -> list[int]:
        chosen = [page for page in self.pages or range(1, count + 1) if page <= count]
        if self.pages and not chosen:
            raise InputError(f"{self.path.name} ends at page {count}.")
        return chosen


@dataclass(frozen=True)
class Document:
    """A file, read. It crosses a pipe as JSON."""

    text: str
    """All of it, as Markdown."""
    kind: str
    """What it is, in a few words: "table with 12 rows"."""
    load: str = ""
    """Python that loads it into variables."""
    parts: Sequence[str] = ()
    """Its sheets or members, if a preview should show the start of each."""
    pictures: Sequence[str] = ()
    """PNG files in base64, if `Source.look` was set."""
    visual: bool = False
    """Whether the text leaves out something that only eyes could tell."""
    scanned: bool = False
    """Whether it has pages that need OCR."""
    sound: float = 0
    """Seconds of sound, which is transcribed separately."""
    note: str = ""
    """What the variables hold: which sheet and range, what was left out or converted, and why."""
    notable: bool = False
    """Whether the note reports something left out, converted or doubtful."""
