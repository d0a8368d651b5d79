"""Open a PDF, and draw its pages."""

import threading
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import pypdfium2

from tools.base import limits
from tools.base.errors import InputError

RENDER_PIXELS = 2000
PDFIUM = threading.Lock()  # PDFium crashes if two threads use it, even on different files.


def open_pdf(path: Path) -> Any:
    """Open a PDF. Hold the `PDFIUM` lock for this call and for each use of the document."""
    try:
        pdf = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError(f"{path.name} is protected by a password.") from error
        raise
    with ExitStack() as on_refusal:
        on_refusal.callback(pdf.close)
        limits.check(path.name, len(pdf), limits.MAX_PAGES, "pages")
        on_refusal.pop_all()
    return pdf


def render(page: Any, rotation: int = 0) -> Any:
    scale = RENDER_PIXELS / max(page.get_size())
    with closing(page.render(scale=scale, rotation=rotation)) as bitmap:
        return bitmap.to_pil().convert("RGB")
