"""What every reader returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Document:
    """A file, read."""

    text: str
    """All of it, as Markdown."""
    kind: str
    """What it is, in a few words: "table with 12 rows"."""
    load: str = ""
    """Python that loads it into a variable, with its separator and header row worked out."""
    parts: tuple[str, ...] = ()
    """Its sheets or members, if a preview should show the start of each."""
