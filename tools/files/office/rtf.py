"""Rich Text Format."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tools.files.document import Document, Source
from tools.files.office.convert import convert
from tools.files.office.render import Renderer, struck_texts

# Groups that anydoc skips. Their content is repeated at the end, under these labels.
_LABELS = {
    rb"header[lrf]?": b"Page header",
    rb"footer[lrf]?": b"Page footer",
    rb"\*\\annotation": b"Comment",
}
_RAISED = re.compile(rb"(?<!\\)\\(?:super|up(?:[6-9]|[1-9]\d))(?![a-z\d])")
_LEVEL = re.compile(rb"(?<!\\)\\(?:nosupersub|up0)(?![a-z\d])")


def read(source: Source) -> Document:
    data = source.path.read_bytes().strip(b"\xef\xbb\xbf \t\r\n\0")
    data = re.sub(rb"(?<!\\)\\deleted(?![a-z])", rb"\\strike", data)  # A tracked change.
    data = data.removesuffix(b"}") + b"".join(dict.fromkeys(_skipped(data))) + b"}"
    parsed, struck = convert(data, "rtf", source), None
    if _RAISED.search(data):  # anydoc reports struck text but not raised, so it is read again.
        struck = struck_texts(parsed)
        parsed = convert(_LEVEL.sub(rb"\\strike0", _RAISED.sub(rb"\\strike", data)), "rtf", source)
    document = Renderer(parsed, source, struck=struck).document("RTF document")
    text = re.sub(r"\n*^(?:Page header|Page footer|Comment):$", "", document.text, flags=re.M)
    return replace(document, text=text)


def _skipped(data: bytes) -> Iterator[bytes]:
    for word, label in _LABELS.items():
        end = 0
        for start in re.finditer(rb"\{\\" + word + rb"(?![a-z])", data):
            if start.start() >= end:
                end = _end_of_group(data, start.end())
                yield rb"\par\pard\plain{" + label + b": " + data[start.end() : end] + rb"}"


def _end_of_group(data: bytes, position: int) -> int:
    depth = 1
    for token in re.compile(rb"\\.|[{}]", re.DOTALL).finditer(data, position):
        depth += (token[0] == b"{") - (token[0] == b"}")
        if not depth:
            return token.start()
    return len(data)
