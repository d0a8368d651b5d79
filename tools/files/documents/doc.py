"""Word's old doc. anydoc reads its body, and the text of its other parts is taken from the file.

The offsets and codes are those of Microsoft's specification, [MS-DOC].
"""

import io
import re
import struct
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import olefile

from tools.base.document import Document, Source
from tools.base.errors import reported_in
from tools.files.documents.marks import LOWERED, RAISED, Additions, checkbox, without_marks
from tools.files.documents.render import convert
from tools.files.documents.shifts import with_shifts
from tools.files.documents.symbols import FONTS, in_font

# The parts, in the order in which their text is stored. anydoc reads those with no label.
_PARTS = ["", "", "Page headers and footers", "", "Comments", "", "Text boxes", "Text boxes"]
_PART_LENGTHS, _FORMAT_PAGES, _FONT_NAMES, _PIECES = 0x4C, 0xFA, 0x112, 0x1A2
# Each text setting is a property's code followed by its value. Both 1 and 0x81 mean "on".
_STRUCK = b"\x37\x08\x01"
_AS_STRUCK = {code + on for code in (b"\x00\x08", b"\x53\x2a") for on in (b"\x01", b"\x81")}
_SHIFTS = {RAISED: {b"\x48\x2a\x01"}, LOWERED: {b"\x48\x2a\x02"}}
# The size of a property's value, indexed by its code's top 3 bits. 0 means a length byte follows.
_OPERAND_BYTES = [1, 1, 2, 4, 2, 2, 0, 3]
_PAGE = 512
_DATA_PLACE = b"\x03\x6a"  # The property that points into the stream of pictures and forms.
_FONT, _SYMBOL = b"\x4f\x4a", b"\x09\x6a"  # A run's font, and a sign from the Insert menu.
_NARROW, _WIDE = "cp1252", "utf-16-le"
_CHECKBOX_FIELDS = {
    "latin-1": re.compile(b"\x13 *FORMCHECKBOX *\x01 *\x14?\x15"),
    "utf-16-le": re.compile(
        b"\x13\0(?: \0)*%s(?: \0)*\x01\0(?: \0)*(?:\x14\0)?\x15\0"
        % "FORMCHECKBOX".encode("utf-16-le")
    ),
}


def read(source: Source) -> Document:
    data, copies, additions = source.path.read_bytes(), {}, Additions()
    signs: dict[str, str] = {}
    with reported_in(additions.after, "Its headers, text boxes and raised text"):
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            main = file.openstream("WordDocument").read()
            table = file.openstream("1Table" if main[11] & 2 else "0Table").read()
            forms = file.openstream("Data").read() if file.exists("Data") else b""
            if any(path[0] == "ObjectPool" for path in file.listdir()):
                additions.after.append(
                    "(It has objects, such as equations, which are not read from a doc file.)"
                )
        with reported_in(additions.after, "Its signs in fonts such as Symbol"):
            main, signs = _with_symbols(main, table)
        additions.after += _other_parts(main, table)
        with reported_in(additions.after, "Its checkboxes"):
            main = _with_checkboxes(main, table, forms)
        # anydoc reports struck text, but neither a double strike nor a tracked deletion.
        main = _struck(main, table, _AS_STRUCK)
        data = _with_stream(data, main)
        for mark, settings in _SHIFTS.items():
            if (edited := _struck(main, table, settings)) != main:
                copies[mark] = convert(_with_stream(data, edited), "doc", source)
    renderer = with_shifts(convert(data, "doc", source), copies, source, additions)
    if b"FORMCHECKBOX" in data.replace(b"\0", b""):
        additions.after.append("(It has checkboxes that could not be read.)")
    document = renderer.document("Word document")
    text = re.sub("=+CHECKBOX=([01])=+", lambda box: checkbox(box[1] == "1"), document.text)
    return replace(document, text=without_marks(text.translate(str.maketrans(signs))))


def _with_stream(data: bytes, main: bytes) -> bytes:
    copy = io.BytesIO(data)
    with olefile.OleFileIO(copy, write_mode=True) as file:
        file.write_stream("WordDocument", main)
        return copy.getvalue()


def _structure(main: bytes, table: bytes, place: int) -> bytes:
    start, length = struct.unpack_from("<II", main, place)
    return table[start : start + length]


def _other_parts(main: bytes, table: bytes) -> Iterator[str]:
    text, start = _all_text(main, table), 0
    if re.search("\x13 *SYMBOL [^\x14\x15]*\x14?\x15", text.decode(_WIDE, "replace")):
        yield "(It has signs in SYMBOL fields, which are not read from a doc file.)"
    for label, length in zip(_PARTS, struct.unpack_from("<8I", main, _PART_LENGTHS), strict=True):
        part = text[2 * start : 2 * (start + length)].decode(_WIDE, "replace")
        start += length
        part = re.sub("\x13[^\x13-\x15]*", "", part) if label else ""  # A field's instruction.
        lines = (" ".join(re.sub("[\0-\x1f]", " ", line).split()) for line in part.split("\r"))
        if kept := list(filter(None, lines)):
            yield f"{label}: {' / '.join(kept if label == 'Text boxes' else dict.fromkeys(kept))}"


def _all_text(main: bytes, table: bytes) -> bytes:
    """The text of all parts in UTF-16, because the parts' lengths are counted in UTF-16 units."""
    texts = (main[start:end].decode(code, "replace") for start, end, code in _pieces(main, table))
    return "".join(texts).encode(_WIDE)


def _pieces(main: bytes, table: bytes) -> Iterator[tuple[int, int, str]]:
    """Yield the start and end in `main` of each piece of text, and its encoding."""
    pieces = _structure(main, table, _PIECES)
    while pieces[:1] == b"\x01":  # Formatting comes before the list of pieces.
        pieces = pieces[3 + int.from_bytes(pieces[1:3], "little") :]
    count, length = (len(pieces) - 9) // 12, 0
    for index, (start, end) in enumerate(pairwise(struct.unpack_from(f"<{count + 1}I", pieces, 5))):
        (place,) = struct.unpack_from("<I", pieces, 5 + 4 * (count + 1) + 8 * index + 2)
        if (length := length + abs(end - start)) > len(main):
            raise struct.error("its pieces of text overlap")
        if place & 2**30:
            place = (place - 2**30) // 2
            yield place, place + end - start, _NARROW
        else:
            yield place, place + 2 * (end - start), _WIDE


def _with_symbols(main: bytes, table: bytes) -> tuple[bytes, dict[str, str]]:
    """Write out the signs of fonts such as Symbol, which are stored as ordinary letters.

    A piece with one byte for each character cannot hold most signs. There a letter that the
    document does not use stands in for each. The second result maps those letters to their signs.
    """
    edited, pieces, fonts = bytearray(main), list(_pieces(main, table)), _symbol_fonts(main, table)
    used = set(_all_text(main, table).decode(_WIDE))
    unused = (letter for letter in map(chr, range(0xC0, 0x100)) if letter not in used)
    stand_ins: dict[str, str] = {}
    # A sign from the Insert menu comes last, since it overrides its run's font.
    settings = [s for s in _settings(main, table) if main[s[2] : s[2] + 2] in (_FONT, _SYMBOL)]
    for run_start, run_end, at in sorted(settings, key=lambda s: main.startswith(_SYMBOL, s[2])):
        number, code = struct.unpack_from("<HH", main, at + 2)
        is_inserted = main.startswith(_SYMBOL, at)
        for first, last, encoding in pieces if number in fonts or is_inserted else ():
            start, end = max(first, run_start), min(last, run_end)
            text = main[start:end].decode("latin-1" if encoding == _NARROW else _WIDE, "replace")
            shown = in_font(chr(code) * len(text) if is_inserted else text, fonts.get(number, ""))
            if encoding == _NARROW:
                for sign in sorted(sign for sign in set(shown) - set(stand_ins) if sign > "~"):
                    stand_ins[sign] = next(unused, "?")
                shown = shown.translate(str.maketrans(stand_ins))
            if len(written := shown.encode(encoding, "replace")) == end - start:
                edited[start:end] = written
    return bytes(edited), {letter: sign for sign, letter in stand_ins.items() if letter != "?"}


def _symbol_fonts(main: bytes, table: bytes) -> dict[int, str]:
    listing, names, at = _structure(main, table, _FONT_NAMES), [], 4
    while at < len(listing):
        end = at + 1 + listing[at]
        names.append(listing[at + 40 : end].decode(_WIDE, "replace").partition("\0")[0])
        at = end
    return {number: name for number, name in enumerate(names) if name.lower() in FONTS}


def _struck(main: bytes, table: bytes, settings: set[bytes]) -> bytes:
    """A copy of `main` in which each of `settings` is replaced by strikethrough."""
    edited = bytearray(main)
    for _, _, at in _settings(main, table):
        if main[at : at + 3] in settings:
            edited[at : at + 3] = _STRUCK
    return bytes(edited)


def _with_checkboxes(main: bytes, table: bytes, forms: bytes) -> bytes:
    """Replace each checkbox field with a word of equal length, which `read` turns into ☒ or ☐."""
    edited = bytearray(main)
    for start, _, at in _settings(main, table):
        if main[at : at + 2] != _DATA_PLACE:
            continue
        for encoding, field in _CHECKBOX_FIELDS.items():
            for found in field.finditer(main, max(start - 60, 0), start + 20):
                if found.start() < start < found.end():
                    is_ticked = _is_ticked(forms, struct.unpack_from("<I", main, at + 2)[0])
                    word = f"CHECKBOX={is_ticked:d}".center(len(found[0].decode(encoding)), "=")
                    edited[found.start() : found.end()] = word.encode(encoding)
    return bytes(edited)


def _is_ticked(forms: bytes, place: int) -> bool:
    """Read a checkbox's state from its FFData structure. If not 0 or 1, the default applies."""
    bits, name_length = struct.unpack_from("<H4xH", forms, place + 72)
    (default,) = struct.unpack_from("<H", forms, place + 82 + 2 * name_length)
    state = bits >> 2 & 31
    return bool(state if state < 2 else default)


def _settings(main: bytes, table: bytes) -> Iterator[tuple[int, int, int]]:
    """Yield offsets into `main` for each text setting: its run's start and end, and its own."""
    pages = _structure(main, table, _FORMAT_PAGES)
    count = (len(pages) - 4) // 8
    for number in set(struct.unpack_from(f"<{count}I", pages, 4 * (count + 1))):
        page = main[number * _PAGE : (number + 1) * _PAGE].ljust(_PAGE, b"\0")
        runs = page[-1]
        offsets = page[4 * (runs + 1) : 5 * runs + 4]
        bounds = pairwise(struct.unpack_from(f"<{runs + 1}I", page))
        for run, offset in zip(bounds, offsets, strict=False):
            at, end = 2 * offset + 1, min(2 * offset + 1 + page[2 * offset], _PAGE)
            while offset and at + 3 <= end:
                yield *run, number * _PAGE + at
                at += 2 + (_OPERAND_BYTES[page[at + 1] >> 5] or 1 + page[at + 2])
