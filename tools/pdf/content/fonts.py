"""Keeping the machine's fonts out of PDFium while it reads text.

For a font that a PDF does not embed, PDFium measures each glyph of an installed substitute.
That moves the characters' boxes, and makes a Japanese filing several times slower to read.
With no font for the script, PDFium still uses its own substitute, whose glyphs stick out.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from pypdfium2 import PdfSysfontBase


class _InstalledFonts(PdfSysfontBase):  # type: ignore[misc]
    hidden = False

    def MapFont(self, *request: Any) -> Any:  # noqa: N802 (PDFium's name)
        return None if self.hidden else super().MapFont(*request)

    def GetFont(self, *request: Any) -> Any:  # noqa: N802
        return None if self.hidden else super().GetFont(*request)


@cache
def _installed_fonts() -> _InstalledFonts:
    fonts = _InstalledFonts(PdfSysfontBase.SINGLETON)
    fonts.setup()
    return fonts


@contextmanager
def without_installed_fonts() -> Iterator[None]:
    """Hide the installed fonts from PDFium. The caller must hold the `PDFIUM` lock.

    A document keeps the fonts that it has loaded, so open the file again to render a page.
    """
    fonts = _installed_fonts()
    fonts.hidden = True
    try:
        yield
    finally:
        fonts.hidden = False
