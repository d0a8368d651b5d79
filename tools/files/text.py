"""Plain text, JSON and source code: read as they are."""

from pathlib import Path

import chardet

from tools.base.errors import InputError
from tools.files.document import Document

PROGRAM = "Python program"

# What editors and spreadsheets save. A wider field makes short files look like rare code pages.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_ENCODINGS += ["cp1252", "cp1251", "cp932", "gb18030", "cp949"]


def decode(path: Path) -> tuple[str, str]:
    """The file's text and its encoding."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    encoding = (found["encoding"] or "utf-8").lower()
    text = data.decode(encoding, "replace")
    if "\0" in text:
        raise InputError(f"{path.name} is not text, nor of another type that can be read.")
    return text.replace("\r\n", "\n").replace("\r", "\n"), encoding


def read_text(path: Path) -> str:
    return decode(path)[0]


def read(path: Path, name: str) -> Document:
    text = read_text(path)
    match path.suffix.lower():
        case ".py":
            return Document(text, PROGRAM)
        case ".json" | ".jsonld":
            return Document(
                text, "JSON", f"import json\ndata = json.loads(read_file({name!r}))", (text,)
            )
    return Document(text, "text", f"text = read_file({name!r})")
