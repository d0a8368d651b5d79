"""PDF: text in reading order with its tables, and OCR for pages that are scans."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from pypdfium2.raw import FORMTYPE_XFA_FULL, FPDFPage_CountObjects

from tools.base import limits
from tools.base.document import Document, Source
from tools.base.errors import reported_in
from tools.media.image import encode
from tools.media.ocr import read_text
from tools.pdf.content.document import PDFIUM, open_pdf, render
from tools.pdf.geometry.boxes import LINE_END_HYPHEN
from tools.pdf.hyphens import with_whole_words
from tools.pdf.outline import bookmarks, margin_numbers, printed_numbers, with_headings
from tools.pdf.reading import PageContent, carry_header, read_page

LONG = 100  # In pages. Reading all of a shorter PDF takes under a second.
_FILES_KEPT = 8

T = TypeVar("T")
_Kept = dict[tuple[object, int], Any]
"""The result of each function that was called on a page, by that function and the page's number."""


def read(source: Source) -> Document:
    status = source.path.stat()
    version = source.path, status.st_mtime_ns, status.st_size
    kept = {} if source.needed is None else _kept_of(version)
    with PDFIUM, closing(open_pdf(source.path)) as pdf:
        pdf.init_forms()
        if source.needed is None or source.pages or source.depth or len(pdf) <= LONG:
            return replace(_read_pages(pdf, source, source.chosen_pages(len(pdf)), kept), parts=())
        document = _read_pages(pdf, source, source.needed, kept)
        return replace(document, text="", contents="" if source.needed else _contents(pdf))


@lru_cache(_FILES_KEPT)
def _kept_of(version: object) -> _Kept:
    return {}


def _read_pages(pdf: Any, source: Source, chosen: Sequence[int], kept: _Kept) -> Document:
    def once(number: int, work: Callable[[Any], T]) -> T:
        if (work, number) not in kept:
            if source.needed is None:
                kept.clear()  # No later call will use them.
            with closing(pdf[number - 1]) as page:
                kept[work, number] = work(page)
        result: T = kept[work, number]
        return result

    texts: dict[int, str] = {}
    numbers: dict[int, set[int]] = {}
    pictures: list[str] = []
    scans, content = 0, None
    for number in chosen:
        lines: list[str] = []
        with reported_in(lines, "This page"):
            before, (content, text, is_scan) = content, once(number, _content)
            if before and before.tables and number - 1 in texts:
                content = content.light_copy()  # The page may be asked for alone later.
                text = content.to_markdown() if carry_header(before, content) else text
            numbers[number] = margin_numbers(content.blocks)
            scans += is_scan
            if is_scan and (scans > limits.PICTURES_PER_CALL or not source.ocr):
                text += f"\n(A scan. Ask for pages={number} to read it by OCR.)"
            elif is_scan:
                text = f"(A scan, read by OCR.)\n{once(number, _ocr) or text}"
            elif (content.picture_share > 0.05 or content.has_drawing) and not source.pages:
                text += "\n(This page has pictures. Ask for it with pages= to look at them.)"
            has_room = len(pictures) < limits.PICTURES_PER_CALL
            if source.look and (is_scan or source.pages) and has_room:
                pictures.append(once(number, _picture))
            lines.append(text.strip())
        texts[number] = "\n".join(lines)
    parts = _sections(pdf, texts, printed_numbers(numbers))
    parts[:1] = ["\n\n".join([*_notes(pdf), *parts[:1]])]
    kind = f"PDF of {len(pdf)} pages"
    return Document("\n\n".join(parts), kind, parts=parts, pictures=pictures, scanned=scans > 0)


def _content(page: Any) -> tuple[PageContent, str, bool]:
    content = read_page(page)
    text = content.to_markdown()
    return content.light_copy(), text, _is_scan(page, content, text)


def _ocr(page: Any) -> str:
    return read_text(render(page))


def _picture(page: Any) -> str:
    return encode(render(page))


def _notes(pdf: Any) -> list[str]:
    is_xfa = pdf.get_formtype() == FORMTYPE_XFA_FULL
    notes = ["(It is an XFA form, whose fields are not read.)"] if is_xfa else []
    if names := [pdf.get_attachment(at).get_name() for at in range(pdf.count_attachments())]:
        notes.append(f"(These files are attached to it, and are not read: {', '.join(names)}.)")
    return notes


def _contents(pdf: Any) -> str:
    marks = bookmarks(pdf)
    pages = range(1, len(pdf) + 1)
    return "".join(f"## Page {n}\n{with_headings('', marks.get(n, []))}\n" for n in pages)


def _sections(pdf: Any, texts: dict[int, str], printed: dict[int, int]) -> list[str]:
    """Each page's text under its number, with whole words and the headings of its bookmarks."""
    marks, sections = bookmarks(pdf), []
    for number, text in zip(texts, with_whole_words(list(texts.values())), strict=True):
        labels = " ".join(pdf.get_page_label(number - 1).split()), str(printed.get(number, ""))
        label = next((label for label in labels if label not in ("", str(number))), "")
        heading = f"## Page {number} (printed {label})" if label else f"## Page {number}"
        sections.append(
            f"{heading}\n{with_headings(text, marks[number]) if number in marks else text}"
        )
    return sections


def _is_scan(page: Any, content: PageContent, text: str) -> bool:
    """A scan may carry one line of real text, and some fonts do not name their glyphs."""
    if not text:
        return bool(FPDFPage_CountObjects(page.raw))
    if content.picture_share > 0.3 and len(text) < 100:
        return True
    letters = text.replace(LINE_END_HYPHEN, "").replace("\n", "")
    unknown = 0 if letters.isprintable() else sum(not letter.isprintable() for letter in letters)
    return unknown + text.count("\ufffd") > len(text) / 3
