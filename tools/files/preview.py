"""The start of an attachment, to be shown beside the question."""

from dataclasses import dataclass
from pathlib import Path

from tools.base.errors import InputError
from tools.files.read import read_document

MAX_PARTS = 5
MAX_TABLE_LINES = 7


@dataclass(frozen=True)
class Preview:
    name: str
    kind: str
    text: str
    load: str = ""
    whole: bool = False
    failed: bool = False


def preview(path: Path, limit: int) -> Preview:
    """About `limit` characters of `path`. A file that cannot be read is shown as that."""
    try:
        document = read_document(path, unpack_in=path.parent)
    except InputError as error:
        return Preview(path.name, "unreadable", f"The preview failed: {error}", failed=True)
    parts = document.parts or (document.text.strip(),)
    shown = [_head(part, limit // min(len(parts), MAX_PARTS)) for part in parts[:MAX_PARTS]]
    return Preview(path.name, document.kind, "\n".join(shown), document.load, shown == list(parts))


def _head(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    lines = text[:limit].splitlines()
    return "\n".join([*(lines[:-1] if len(lines[-1]) < limit // 2 else lines), "..."])
