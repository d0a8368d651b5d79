"""Plain text, JSON and source code: read as they are."""

from tools.base.document import Document, Source
from tools.base.text import read_text
from tools.files.data.records import json_document

PROGRAM = "Python program"


def read(source: Source) -> Document:
    text, call = read_text(source.path), f"read_file({source.name!r})"
    suffix = source.path.suffix.lower()
    if suffix == ".py":
        return Document(text, PROGRAM)
    if suffix in (".json", ".jsonld"):
        return json_document(text, call)
    return Document(text, "text", f"text = {call}")
