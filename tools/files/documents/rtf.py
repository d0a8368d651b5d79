"""Rich Text Format."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tools.base.document import Document, Source
from tools.files.documents.convert import LOWERED, RAISED, TICKED, UNTICKED, Additions, convert
from tools.files.documents.shifts import with_shifts

# Groups that anydoc skips. Their content is repeated at the end, under these labels.
_LABELS = {
    rb"header[lrf]?": b"Page header",
    rb"footer[lrf]?": b"Page footer",
    rb"\*\\annotation": b"Comment",
}
_SHIFTS = {
    RAISED: re.compile(rb"(?<!\\)\\(?:super|up(?:[6-9]|[1-9]\d))(?![a-z\d])"),
    LOWERED: re.compile(rb"(?<!\\)\\sub(?![a-z\d])"),
}
_IN_FIELD = rb"(?:(?!\{\\field|\\fldrslt).)"
# From a field's start to the end of its form's settings.
_CHECKBOX = re.compile(rb"(?s)\{\\field%s{0,300}?FORMCHECKBOX%s{0,3000}" % (_IN_FIELD, _IN_FIELD))
_LEVEL = re.compile(rb"(?<!\\)\\(?:nosupersub|up0)(?![a-z\d])")


def read(source: Source) -> Document:
    data = source.path.read_bytes().strip(b"\xef\xbb\xbf \t\r\n\0")
    data = re.sub(rb"(?<!\\)\\deleted(?![a-z])", rb"\\strike", data)  # A tracked change.
    data = data.removesuffix(b"}") + b"".join(dict.fromkeys(_skipped(data))) + b"}"
    data = _CHECKBOX.sub(_with_sign, data)
    copies = {
        mark: convert(_LEVEL.sub(rb"\\strike0", words.sub(rb"\\strike", data)), "rtf", source)
        for mark, words in _SHIFTS.items()
        if words.search(data)
    }
    renderer = with_shifts(convert(data, "rtf", source), copies, source, Additions())
    document = renderer.document("RTF document")
    text = re.sub(r"\n*^(?:Page header|Page footer|Comment):$", "", document.text, flags=re.M)
    return replace(document, text=text)


def _with_sign(field: re.Match[bytes]) -> bytes:
    """Put ☒ or ☐ before a checkbox field. If its state is not 0 or 1, the default applies."""
    states = [re.search(rb"\\ff%s([01])(?!\d)" % word, field[0]) for word in (b"res", b"defres")]
    if not any(states):
        return b"{(a checkbox whose state is not stored)}" + field[0]
    is_ticked = next(state[1] == b"1" for state in states if state)
    return rb"{\uc0\u%d }" % ord(TICKED if is_ticked else UNTICKED) + field[0]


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
