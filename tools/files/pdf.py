"""PDF: text in reading order with its tables, and OCR for pages that are scans."""

from contextlib import closing
from typing import Any

from pypdfium2.raw import FORMTYPE_XFA_FULL

from tools.base import limits
from tools.base.document import Document, Source
from tools.base.failures import reported_in
from tools.media.image import encode
from tools.media.ocr import read_text
from tools.pdf.content.document import PDFIUM, open_pdf, picture_share, render
from tools.pdf.reading import page_text


def read(source: Source) -> Document:
    sections, scans = [], 0
    pictures: list[str] = []
    with PDFIUM, closing(open_pdf(source.path)) as pdf:
        pdf.init_forms()
        if pdf.get_formtype() == FORMTYPE_XFA_FULL:
            sections.append("(It is an XFA form, whose fields are not read.)")
        for number in source.chosen_pages(len(pdf)):
            lines = [f"## Page {number}"]
            with reported_in(lines, "This page"), closing(pdf[number - 1]) as page:
                text, is_scan, has_images = _text_of(page)
                scans += is_scan
                if is_scan and (scans > limits.PICTURES_PER_CALL or not source.ocr):
                    text += f"\n(A scan. Ask for pages={number} to read it by OCR.)"
                elif is_scan:
                    text = f"(A scan, read by OCR.)\n{read_text(render(page)) or text}"
                elif has_images and not source.pages:
                    text += "\n(This page has pictures. Ask for it with pages= to look at them.)"
                if (
                    source.look
                    and (is_scan or source.pages)
                    and len(pictures) < limits.PICTURES_PER_CALL
                ):
                    pictures.append(encode(render(page)))
                lines.append(text.strip())
            sections.append("\n".join(lines))
        kind = f"PDF of {len(pdf)} pages"
    return Document("\n\n".join(sections), kind, pictures=pictures, scanned=scans > 0)


def _text_of(page: Any) -> tuple[str, bool, bool]:
    """The page's text, whether it needs OCR instead, and whether it has pictures."""
    text = page_text(page)
    covered = picture_share(page)
    # A scan may carry one line of real text, and some fonts give unprintable characters.
    letters = "".join(text.split())
    nonsense = 0 if letters.isprintable() else sum(not each.isprintable() for each in letters)
    drawn = not text and next(page.get_objects(), None) is not None
    is_scan = drawn or (covered > 0.3 and len(text) < 100) or nonsense > len(text) / 3
    return text, is_scan, covered > 0.05
