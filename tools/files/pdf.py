"""PDF: text in reading order with its tables, and OCR for pages that are scans."""

from contextlib import closing
from typing import Any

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


def read(source: Source) -> Document:
    texts: dict[int, str] = {}
    numbers: dict[int, set[int]] = {}
    pictures: list[str] = []
    scans, content = 0, None
    with PDFIUM, closing(open_pdf(source.path)) as pdf:
        pdf.init_forms()
        for number in source.chosen_pages(len(pdf)):
            lines: list[str] = []
            with reported_in(lines, "This page"), closing(pdf[number - 1]) as page:
                before, content = content, read_page(page)
                if before and number - 1 in texts:
                    carry_header(before, content)
                numbers[number] = margin_numbers(content.blocks)
                text = content.to_markdown()
                is_scan = _is_scan(page, content, text)
                scans += is_scan
                if is_scan and (scans > limits.PICTURES_PER_CALL or not source.ocr):
                    text += f"\n(A scan. Ask for pages={number} to read it by OCR.)"
                elif is_scan:
                    text = f"(A scan, read by OCR.)\n{read_text(render(page)) or text}"
                elif (content.picture_share > 0.05 or content.has_drawing) and not source.pages:
                    text += "\n(This page has pictures. Ask for it with pages= to look at them.)"
                if (
                    source.look
                    and (is_scan or source.pages)
                    and len(pictures) < limits.PICTURES_PER_CALL
                ):
                    pictures.append(encode(render(page)))
                lines.append(text.strip())
            texts[number] = "\n".join(lines)
        sections = _sections(pdf, texts, printed_numbers(numbers))
        kind = f"PDF of {len(pdf)} pages"
    return Document("\n\n".join(sections), kind, pictures=pictures, scanned=scans > 0)


def _sections(pdf: Any, texts: dict[int, str], printed: dict[int, int]) -> list[str]:
    """Each page's text under its number, with whole words and the headings of its bookmarks."""
    is_xfa = pdf.get_formtype() == FORMTYPE_XFA_FULL
    sections = ["(It is an XFA form, whose fields are not read.)"] if is_xfa else []
    if names := [pdf.get_attachment(at).get_name() for at in range(pdf.count_attachments())]:
        sections.append(f"(These files are attached to it, and are not read: {', '.join(names)}.)")
    marks = bookmarks(pdf)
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
