"""Rich Text Format."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tools.base.document import Document, Source
from tools.files.documents.marks import LOWERED, RAISED, Additions, checkbox
from tools.files.documents.render import convert
from tools.files.documents.shifts import with_shifts
from tools.files.documents.symbols import FONTS, in_font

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
_FONT = re.compile(rb"\\f(\d{1,9})(?:\\[a-z]+-?\d*|\{[^{}]*\}|\s)*+([A-Za-z][\w ]*)[;{]")
# Word writes a sign from its Insert menu as a field with no result.
_SYMBOL_FIELD = re.compile(
    rb'\{\\field(?:(?!\\field)[^"]){0,300}?SYMBOL (\d{1,4}) \\\\f "([\w ]+)"[^}]*[}\s]+'
    rb"\{\\fldrslt(?:\\[a-z]+-?\d*|\s)*+\}"
)
_TOKEN = re.compile(
    rb"[{}]|\\(?P<no_text>\*|(?:stylesheet|pict|listtext|pntext)\b)|\\f(?P<font>\d{1,9}) ?"
    rb"|\\(?P<plain>plain)\b ?|\\'(?P<byte>[0-9a-fA-F]{2})"
    rb"|\\u(?P<code>-?\d{1,5}) ?(?:\\'..|\?)?|\\[a-zA-Z]+-?\d* ?|\\.|(?P<text>[^\\{}\r\n]+)"
)
_LEVEL = re.compile(rb"(?<!\\)\\(?:nosupersub|up0)(?![a-z\d])")


def read(source: Source) -> Document:
    data = source.path.read_bytes().strip(b"\xef\xbb\xbf \t\r\n\0")
    data = re.sub(rb"(?<!\\)\\deleted(?![a-z])", rb"\\strike", data)  # A tracked change.
    data = data.removesuffix(b"}") + b"".join(dict.fromkeys(_skipped(data))) + b"}"
    data = _with_symbols(_CHECKBOX.sub(_with_sign, data))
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
    return _escaped(checkbox(is_ticked)) + field[0]


def _escaped(text: str) -> bytes:
    return rb"{\uc0%s}" % b"".join(rb"\u%d " % ord(character) for character in text)


def _with_symbols(data: bytes) -> bytes:
    """Write out the signs of fonts such as Symbol, which are stored as ordinary letters."""
    data = _SYMBOL_FIELD.sub(_field_sign, data)
    start = data.find(rb"\fonttbl")
    end = _end_of_group(data, start) if start > 0 else 0
    names = {int(number): name.decode().strip() for number, name in _FONT.findall(data, 0, end)}
    fonts = {number: name for number, name in names.items() if name.lower() in FONTS}
    groups: list[str | None] = [""]  # Each open group's font, or None if it holds no text.

    def rewritten(token: re.Match[bytes]) -> bytes:
        font = groups[-1]
        if token[0] == b"{":
            groups.append(font)
        elif token[0] == b"}":
            groups[:] = groups[:-1] or [""]
        elif token["no_text"]:
            groups[-1] = None
        elif font is not None and (token["font"] or token["plain"]):
            groups[-1] = fonts.get(int(token["font"] or -1), "")
        elif font and token["text"]:
            return _escaped(in_font(token["text"].decode("latin-1"), font))
        elif font and (token["byte"] or token["code"]):
            code = int(token["byte"], 16) if token["byte"] else int(token["code"]) % 2**16
            return _escaped(in_font(chr(code), font))
        return token[0]

    return data[:end] + _TOKEN.sub(rewritten, data[end:]) if fonts else data


def _field_sign(field: re.Match[bytes]) -> bytes:
    return _escaped(in_font(chr(int(field[1])), field[2].decode())) + field[0]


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
        depth += {b"{": 1, b"}": -1}.get(token[0], 0)
        if not depth:
            return token.start()
    return len(data)
