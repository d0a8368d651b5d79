"""The most useful part of an attachment, to be shown beside the question."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from tools.base.errors import InputError, TimeUpError
from tools.files.document import Document
from tools.files.text import PROGRAM

MAX_PARTS = 5
MAX_TABLE_LINES = 12


@dataclass(frozen=True)
class Preview:
    """A prompt's `attachment`."""

    name: str
    kind: str
    text: str
    whole: bool = False
    """Whether `text` is all of the file."""
    load: str = ""
    """The Python that has loaded it."""
    output: str = ""
    """What it printed, if it is a program and was run."""
    failed: bool = False

    @property
    def variables(self) -> list[str]:
        """The names that `load` defines."""
        return re.findall(r"^(\w+) = ", self.load, re.MULTILINE)

    @property
    def is_prose(self) -> bool:
        """Whether it is for reading, rather than for computing with."""
        is_data = self.variables not in ([], ["text"]) or self.kind.startswith(PROGRAM)
        return not is_data and sum(map(str.isalpha, self.text)) > len(self.text) / 3


def preview(name: str, read: Callable[[], Document], question: str, limit: int) -> Preview:
    """About `limit` characters of what `read` gives. A failure is shown as that."""
    try:
        document = read()
    except (InputError, TimeUpError) as error:
        return Preview(name, "unreadable", f"The preview failed: {error}", failed=True)
    if document.parts:
        parts = document.parts[:MAX_PARTS]
        text = "\n".join(_head(part, limit // len(parts)) for part in parts)
        whole = text == "\n".join(document.parts) and len(text) >= len(document.text.strip())
    else:
        text = _passages(document.text.strip(), question, limit)
        whole = text == document.text.strip()
    kind = document.kind
    if not whole and not document.parts:
        kind += f", {len(document.text):,} characters"
    return Preview(name, kind, text, whole, document.load)


def _head(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    lines = text[:limit].splitlines()
    if lines[-1].startswith("|"):  # A few rows show a table's shape, and code has to do the rest.
        lines = lines[:MAX_TABLE_LINES]
    return "\n".join([*(lines[:-1] if len(lines[-1]) < limit // 2 else lines), "..."])


def _passages(text: str, question: str, limit: int) -> str:
    """The start, and then the sentences that share the rarest words with the question."""
    if len(text) <= limit:
        return text
    start = _head(text, limit // 2)
    sentences = re.split(r"(?<=[.!?]) +|\n+", text[len(start) - len("\n...") :])
    wanted = set(re.findall(r"\w{3,}", question.casefold()))
    shared = [wanted.intersection(re.findall(r"\w+", each.casefold())) for each in sentences]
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
