"""PDF: text in reading order with its tables, and OCR for pages that are scans."""

import threading
from contextlib import closing
from typing import Any

import pypdfium2

from tools.base.errors import InputError
from tools.files import limits
from tools.files.document import Document, Source
from tools.files.layout import to_markdown
from tools.files.pdf_words import page_words
from tools.media.image import encode
from tools.media.ocr import read_text

RENDER_PIXELS = 2000
_pdfium = threading.Lock()  # It crashes when two threads use it, even on different files.


def read(source: Source) -> Document:
    sections, scans = [], 0
    pictures: list[str] = []
    with _pdfium, closing(_open(source)) as pdf:
        limits.check(source.path.name, len(pdf), limits.MAX_PAGES, "pages")
        for number in source.chosen_pages(len(pdf)):
            with closing(pdf[number - 1]) as page:
                text, is_scan, has_images = _text_of(page)
                scans += is_scan
                if is_scan and (scans > limits.PICTURES_PER_CALL or not source.ocr):
                    text += f"\n(A scan. Ask for pages={number} to read it by OCR.)"
                elif is_scan:
                    text = f"(A scan, read by OCR.)\n{read_text(_render(page)) or text}"
                elif has_images and not source.pages:
                    text += "\n(This page has pictures. Ask for it with pages= to look at them.)"
                if (
                    source.look
                    and (is_scan or source.pages)
                    and len(pictures) < limits.PICTURES_PER_CALL
                ):
                    pictures.append(encode(_render(page)))
            sections.append(f"## Page {number}\n{text.strip()}")
        kind = f"PDF of {len(pdf)} pages"
    return Document("\n\n".join(sections), kind, pictures=pictures, scanned=scans > 0)


def _open(source: Source) -> Any:
    try:
        return pypdfium2.PdfDocument(source.path)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError(f"{source.path.name} is protected by a password.") from error
        raise


def _text_of(page: Any) -> tuple[str, bool, bool]:
    """The page's text, whether it needs OCR instead, and whether it has pictures."""
    words, aside = page_words(page)
    text = f"{to_markdown(words)}\n\n{aside}".strip()
    largest = 0.0
    for image in page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = image.get_bounds()
        largest = max(largest, (right - left) * (top - bottom))
    covered = largest / max(page.get_width() * page.get_height(), 1)
    # A scanner may stamp a line of real text on its picture, and some fonts map to nonsense.
    nonsense = sum(not character.isprintable() for character in "".join(text.split()))
    drawn = not text and next(page.get_objects(), None) is not None
    is_scan = drawn or (covered > 0.3 and len(text) < 100) or nonsense > len(text) / 3
    return text, is_scan, covered > 0.05


def _render(page: Any) -> Any:
    return page.render(scale=RENDER_PIXELS / max(page.get_size())).to_pil().convert("RGB")
