"""The most useful part of an attachment, to be shown beside the question."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tools.base.document import Document
from tools.base.errors import InputError, TimeUpError
from tools.files.text import PROGRAM

MAX_PARTS = 5
MAX_TABLE_LINES = 12
MAX_SEARCHED_CHARS = 5_000_000
MIN_NOTE_CHARS = 1_000
# A smaller limit means a small model, which does best with a plain table.
ROOM_FOR_FULL_TEXT = 4_000


@dataclass(frozen=True)
class Preview:
    """What a prompt template receives as `attachment`."""

    name: str
    kind: str
    text: str
    whole: bool = False
    """Whether `text` is all of the file."""
    load: str = ""
    """The Python code that loaded the file."""
    output: str = ""
    """What the file printed, if it is a program and was run."""
    failed: bool = False

    @property
    def variables(self) -> list[str]:
        """The names that `load` defines."""
        return re.findall(r"^(\w+) = ", self.load, re.MULTILINE)

    @property
    def is_prose(self) -> bool:
        """Whether the file is text to read, rather than data or code."""
        is_data = self.variables not in ([], ["text"]) or self.kind.startswith(PROGRAM)
        return not is_data and sum(map(str.isalpha, self.text)) > len(self.text) / 3


def preview(name: str, read: Callable[[], Document], question: str, limit: int) -> Preview:
    """About `limit` characters of the document that `read` returns, or of its error message."""
    try:
        document = read()
    except (InputError, TimeUpError) as error:
        return Preview(name, "unreadable", f"The preview failed: {error}", failed=True)
    full, has_room = document.text.strip(), limit >= ROOM_FOR_FULL_TEXT
    if len(full) <= limit and has_room and not document.is_abridged:
        text = full
    elif document.parts:
        text = _starts(document.parts, limit)
    else:
        text = _passages(full, question, limit)
    whole = not document.is_abridged and len(full) <= 2 * limit and text.split() == full.split()
    kind = document.kind
    if not (whole or document.parts or document.is_abridged):
        kind += f", {len(document.text):,} characters"
    if document.note and (document.notable or has_room):
        text += f"\n\n{_head(document.note, max(limit // 2, MIN_NOTE_CHARS))}"
    return Preview(name, kind, text, whole, document.load)


def _starts(parts: Sequence[str], limit: int) -> str:
    shown = parts[: max(MAX_PARTS, limit // 1000)]
    lines = [_head(part, limit // len(shown)) for part in shown]
    if len(parts) > len(shown):
        lines.append(f"({len(parts) - len(shown)} more are not shown. read_file gives all.)")
    return "\n".join(lines)


def _head(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    lines = text[:limit].splitlines()
    if lines[-1].startswith("|"):  # A few rows show a table's shape, and code has to do the rest.
        lines = lines[: max(MAX_TABLE_LINES, limit // 400)]
    return "\n".join([*(lines[:-1] if len(lines[-1]) < limit // 2 else lines), "..."])


def _passages(text: str, question: str, limit: int) -> str:
    """The start, and then the sentences that share the rarest words with the question."""
    if len(text) <= limit:
        return text
    start = _head(text, limit // 2)
    sentences = re.split(r"(?<=[.!?]) +|\n+", text[len(start) - len("\n...") : MAX_SEARCHED_CHARS])
    wanted = set(re.findall(r"\w{3,}", question.casefold()))
    shared = [
        wanted.intersection(re.findall(r"\w+", sentence.casefold())) for sentence in sentences
    ]
    frequency = Counter(word for words in shared for word in words)
    scores = {i: sum(1 / frequency[word] for word in words) for i, words in enumerate(shared)}
    chosen, room = [], limit - len(start)
    for index in sorted(scores, key=lambda index: -scores[index])[:5]:
        if scores[index] > 0.2 and len(sentences[index]) < room:
            chosen.append(index)
            room -= len(sentences[index])
    if not chosen:
        return _head(text, limit)
    return "\n".join([start, *(f"{sentences[index]}\n..." for index in sorted(chosen))])
