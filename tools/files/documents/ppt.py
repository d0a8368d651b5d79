"""PowerPoint's old ppt: each slide's text, tables and notes.

anydoc does not separate slides or table rows in this format, so it is used only for pictures.
The record types are those of Microsoft's specification, [MS-PPT].
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import olefile

from tools.base import limits
from tools.base.document import Document, Source
from tools.base.errors import reported_in
from tools.base.markdown import markdown_table
from tools.files.documents.deck import Slide
from tools.files.documents.marks import LOWERED, RAISED, shifted
from tools.files.documents.render import Renderer, convert, merged_copy
from tools.files.office.package import Package

_SLIDE_ATOM, _SLIDE_REFERENCE, _SHOW, _LIST, _OBJECT = 1007, 1011, 1017, 4080, 3009
_TEXT_REFERENCE, _TEXT_KIND, _WIDE_TEXT, _STYLES, _NARROW_TEXT = 3998, 3999, 4000, 4001, 4008
_GROUP, _SHAPE, _TEXT_BOX, _OPTIONS = 0xF003, 0xF004, 0xF00D, 0xF122
_CHILD_ANCHOR, _ANCHOR = 0xF00F, 0xF010
_TITLES, _IS_TABLE = (0, 6), 0x39F
# The size in bytes of each paragraph or run property, by the mask bits that show it is present.
_PARAGRAPH_BYTES = dict.fromkeys([0xF, 0x80, 0x10, 0x40, 0x800, 0x1000, 0x2000, 0x4000], 2)
_PARAGRAPH_BYTES |= dict.fromkeys([0x100, 0x400, 0x8000, 0x10000, 0xE0000, 0x200000], 2) | {0x20: 4}
_RUN_BYTES = dict.fromkeys([0xFFFF, 0x10000, 0x200000, 0x400000, 0x800000, 0x20000], 2)
_RUN_BYTES |= {0x40000: 4}
_HAS_BULLET, _TAB_STOPS, _AFTER_TAB_STOPS, _POSITION = 1, 0x100000, 0x2F0000, 0x80000
_LINE = re.compile("[^\r]+")
_BODIES = (1, 7, 8)  # The kinds of text whose lines have bullets unless they say otherwise.
# The numbering of lists is a later addition to the format. It is in a slide's own data, or in the
# document's after the slide's id.
_NUMBERING = re.compile(
    rb"(?s)(?:\xaf\x0f\x08\0\0\0(....)....)?\0\0\xac\x0f..\0\0(?:\0{12})*...[\x01-\x03]"
)


class _Record(NamedTuple):
    kind: int
    instance: int
    data: memoryview
    has_children: bool

    def children(self) -> Iterator["_Record"]:
        position = 0
        while self.has_children and position + 8 <= len(self.data):
            child = _record(self.data, position)
            yield child
            position += 8 + len(child.data)

    def find(self, kind: int) -> Iterator["_Record"]:
        for child in self.children():
            yield from [child] if child.kind == kind else child.find(kind)

    def number(self, index: int) -> int:
        return int(struct.unpack_from("<i", self.data, 4 * index)[0])


class _Text(NamedTuple):
    kind: int
    text: str


def read(source: Source) -> Document:
    renderer = Renderer(convert(source.path.read_bytes(), "ppt", source), source)
    with source.path.open("rb") as raw, olefile.OleFileIO(raw) as file:
        stream = memoryview(file.openstream("PowerPoint Document").read())
        (last_edit,) = struct.unpack_from("<I", file.openstream("Current User").read(), 16)
    objects = _objects(stream, last_edit)
    main = objects[_record(stream, last_edit).number(4)]
    lists = {listing.instance: listing for listing in main.find(_LIST)}
    numbered = {int.from_bytes(key, "little") for key in _NUMBERING.findall(main.data) if key}
    slides, notes = (list(_pages(lists[kind])) if kind in lists else [] for kind in (0, 2))
    notes_by_id = {entry.number(3): (objects.get(entry.number(0)), texts) for entry, texts in notes}
    sections = []
    for number in source.chosen_pages(len(slides)):
        (entry, outline), slide, blocks = slides[number - 1], Slide(), []
        with reported_in(slide.after, "This slide"):
            page = objects[entry.number(0)]
            slide.hidden = any(show.data[10] & 4 for show in page.find(_SHOW))
            if entry.number(3) in numbered or _NUMBERING.search(page.data):
                slide.after.append("(It has a numbered list. A ppt file's numbers are not read.)")
            if any(map(_has_struck_text, page.find(_OPTIONS))):
                slide.after.append("(It has struck text, which is not marked in a ppt file.)")
            for kind, text in _page_texts(page, outline):
                if kind in _TITLES and not slide.title:
                    slide.title = " ".join(text.split())
                else:
                    blocks.append(text)
            own_notes, texts = notes_by_id.get(next(page.find(_SLIDE_ATOM)).number(4), (None, []))
            said = _page_texts(own_notes, texts) if own_notes else []
            blocks += [f"Notes: {text}" for _, text in said]
        sections.append(slide.text(number, "\n\n".join(blocks)))
    if renderer.assets and not source.pages:
        sections += ["## Pictures", *map(renderer.picture, range(len(renderer.assets)))]
    return renderer.document(f"presentation of {len(slides)} slides", "\n\n".join(sections))


def _record(data: memoryview, position: int) -> _Record:
    head, kind, length = struct.unpack_from("<HHI", data, position)
    return _Record(kind, head >> 4, data[position + 8 : position + 8 + length], head & 15 == 15)


def _objects(stream: memoryview, edit: int) -> dict[int, _Record]:
    """The latest version of each object, by its number. Each save adds a list of changed ones."""
    objects: dict[int, _Record] = {}
    while edit:
        record = _record(stream, edit)
        listing = _record(stream, record.number(3)).data
        words = (word for (word,) in struct.iter_unpack("<I", listing))
        for word in words:
            for number, place in zip(range(word >> 20), words, strict=False):
                objects.setdefault((word & 0xFFFFF) + number, _record(stream, place))
        edit = record.number(2) if 0 < record.number(2) < edit else 0
    return objects


def _pages(listing: _Record) -> Iterator[tuple[_Record, list[_Text]]]:
    """Each page's reference, with the texts of its placeholders."""
    groups: list[list[_Record]] = []
    for record in listing.children():
        if record.kind == _SLIDE_REFERENCE or not groups:
            groups.append([])
        groups[-1].append(record)
    return ((group[0], _texts(iter(group[1:]))) for group in groups)


def _page_texts(page: _Record, outline: list[_Text]) -> list[_Text]:
    texts = [text for group in page.find(_GROUP) for text in _group_texts(group, outline)]
    return [text for text in texts if text.text.strip("* \n")]  # A star stands for a page number.


def _group_texts(group: _Record, outline: list[_Text]) -> Iterator[_Text]:
    shapes = [child for child in group.children() if child.kind in (_SHAPE, _GROUP)]
    options = (
        option.data[: 6 * option.instance] for s in shapes[:1] for option in s.find(_OPTIONS)
    )
    if any(key == _IS_TABLE for data in options for key, _ in struct.iter_unpack("<HI", data)):
        boxes = [shape for shape in shapes[1:] if next(shape.find(_TEXT_BOX), None)]
        cells = {_position(box): " ".join(t.text for t in _own(box, outline)) for box in boxes}
        tops, lefts = (sorted({place[axis] for place in cells}) for axis in (0, 1))
        limits.check("A table", len(tops) * len(lefts), limits.MAX_CELLS, "cells")
        for box in boxes:
            (top, left), bottom = _position(box), _bottom(box)
            # Positions are rounded, so a row is merged only if it starts well inside the cell.
            for below in (t for t in tops if top < t < bottom - (bottom - top) / 20):
                cells.setdefault((below, left), merged_copy(cells[top, left], lefts.index(left)))
        yield _Text(-1, markdown_table([cells.get((t, x), "") for x in lefts] for t in tops))
        return
    for shape in sorted(shapes, key=_position):
        yield from _group_texts(shape, outline) if shape.kind == _GROUP else _own(shape, outline)


def _own(shape: _Record, outline: list[_Text]) -> Iterator[_Text]:
    for box in shape.find(_TEXT_BOX):
        yield from _texts(box.children())
        for reference in box.find(_TEXT_REFERENCE):
            yield from outline[reference.number(0) : reference.number(0) + 1]
    if next(shape.find(_OBJECT), None):
        yield _Text(-1, "(A chart or other embedded object, which is not read from a ppt file.)")


def _has_struck_text(options: _Record) -> bool:
    """The format cannot strike text. A shape that needs it carries a zip with its form in pptx."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(options.data)) as archive:
        package = Package(archive)
        return any(re.search(b'strike="(?:sng|dbl)', package.read(part)) for part in package)
    return False


def _position(shape: _Record) -> tuple[int, int]:
    """The shape's top and left coordinates."""
    for anchor in shape.find(_ANCHOR):
        return struct.unpack_from("<hh" if len(anchor.data) == 8 else "<ii", anchor.data)
    for anchor in shape.find(_CHILD_ANCHOR):
        return anchor.number(1), anchor.number(0)
    return 0, 0


def _bottom(cell: _Record) -> int:
    return next((anchor.number(3) for anchor in cell.find(_CHILD_ANCHOR)), 0)


def _texts(records: Iterator[_Record]) -> list[_Text]:
    texts: list[_Text] = []
    for record in records:
        if record.kind == _TEXT_KIND:
            texts.append(_Text(record.number(0), ""))
        elif texts and record.kind in (_WIDE_TEXT, _NARROW_TEXT):
            encoding = "utf-16-le" if record.kind == _WIDE_TEXT else "latin-1"
            texts[-1] = texts[-1]._replace(text=bytes(record.data).decode(encoding, "replace"))
        elif texts and record.kind == _STYLES:
            with suppress(struct.error, IndexError):  # On failure, keep the text without marks.
                texts[-1] = texts[-1]._replace(text=_marked(texts[-1], record.data))
    return [_Text(kind, re.sub("[\r\v]", "\n", text)) for kind, text in texts]


def _marked(stored: _Text, styles: memoryview) -> str:
    """Add bullets, and mark raised and lowered runs. In `styles`, runs come after paragraphs."""
    text, characters = stored.text, list(stored.text)
    bullets: dict[int, str] = {}
    at = done = 0
    while done <= len(text):
        length, level, mask = struct.unpack_from("<IHI", styles, at)
        has_bullet = styles[at + 10] & 1 if mask & _HAS_BULLET else stored.kind in _BODIES
        for line in _LINE.finditer(text, done, done + length) if has_bullet else ():
            bullets[line.start()] = f"{'  ' * min(level, 9)}- "
        at += 10 + _size(mask & ~_AFTER_TAB_STOPS, _PARAGRAPH_BYTES)
        if mask & _TAB_STOPS:
            at += 2 + 4 * struct.unpack_from("<H", styles, at)[0]
        at += _size(mask & _AFTER_TAB_STOPS, _PARAGRAPH_BYTES)
        done += length
    done = 0
    while done < len(text):
        length, mask = struct.unpack_from("<II", styles, at)
        at += 8 + _size(mask, _RUN_BYTES)
        if mask & _POSITION:
            (shift,) = struct.unpack_from("<h", styles, at)
            at += 2
            for index in range(done, min(done + length, len(text))) if shift else ():
                if text[index] not in "\r\v":
                    characters[index] = shifted(text[index], RAISED if shift > 0 else LOWERED)
        done += length
    return "".join(bullets.get(index, "") + shown for index, shown in enumerate(characters))


def _size(mask: int, sizes: dict[int, int]) -> int:
    return sum(size for bits, size in sizes.items() if mask & bits)
