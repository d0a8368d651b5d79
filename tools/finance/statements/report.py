"""An open PDF. A page's text, layout and OCR are each computed only when first needed."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self

import pypdfium2
from PIL import ImageOps
from PIL.Image import Image

from tools.base import limits
from tools.base.errors import InputError
from tools.finance.storage import readable_name
from tools.finance.tables.cells import cell_lines
from tools.finance.text.periods import DateOrder, date_order, unclear_date, year_first
from tools.finance.text.wording import is_japanese, pattern, respelled
from tools.media.ocr import read_boxes
from tools.pdf.content.document import PDFIUM, RENDER_PIXELS, open_pdf, render
from tools.pdf.content.fonts import without_installed_fonts
from tools.pdf.content.objects import PageObjects
from tools.pdf.content.words import Layer, page_words
from tools.pdf.geometry.boxes import Box, Line
from tools.pdf.geometry.rules import Rules
from tools.pdf.layout import find_blocks
from tools.pdf.reading import PageContent, read_page

COVER_PAGES = 3
OPEN_PAGES = 4
OCR_SIDE = 736
"""Pixels. OCR enlarges a shorter image to this height, so it is faster to pad the image."""
SHORT_TEXT = 200
LETTERS_PER_COMMON_WORD = 150
_IN_FIGURES = " ,.0123456789" + "".join(map(chr, range(0xFF10, 0xFF1A)))
_AMOUNT = re.compile(r"[△▲A(-]? ?\d{1,3}(?: ?[,.\uff0c] ?\d{3})+\)?|[△▲A] ?\d{1,3}")

Watch = Callable[[str], None]
"""Called before each page is read, with a progress message or an empty string."""


class _OpenPage:
    """A page that caches its characters, which are slow to load and used for text and words."""

    def __init__(self, page: Any) -> None:
        self.page = page
        self._characters: Any = None
        self._is_repaired = False

    def characters(self, repaired: bool) -> Any:
        if repaired and not self._is_repaired:
            self._is_repaired = True
            objects = PageObjects(self.page)
            changes = objects.reveal_missing_glyphs(), objects.drop_text_off_the_page()
            if any(changes) and self._characters:
                self._characters.close()
                self._characters = None
        self._characters = self._characters or self.page.get_textpage()
        return self._characters

    def words(self) -> Layer:
        return page_words(self.page, self.characters(repaired=True)).layers[0]


class Report:
    def __init__(self, path: str | Path, watch: Watch | None = None) -> None:
        self._path = path = Path(path)
        self.name = readable_name(path.name)
        self.watch: Watch = watch or (lambda _: None)
        if not path.is_file():
            raise InputError(f"There is no file {path}.")
        limits.check(self.name, path.stat().st_size, limits.MAX_BYTES, "bytes")
        with self._pdfium():
            self._pdf = open_pdf(path)
            self.pages = range(1, len(self._pdf) + 1)
        self.scanned: set[int] = set()
        """The pages that were read by OCR."""
        self._texts: dict[int, str] = {}
        self._lines: dict[int, list[Line]] = {}
        self._open: dict[int, _OpenPage] = {}
        self._may_lack_fonts = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with PDFIUM:
            self._pdf.close()

    def text(self, number: int) -> str:
        """The page's text in file order, not always reading order. Much faster than `lines`."""
        if number not in self._texts:
            with self._page(number) as page:
                # PDFium has built-in Latin fonts, so English reports can skip the glyph repair.
                characters = page.characters(repaired=number <= COVER_PAGES or self._may_lack_fonts)
                self._texts[number] = characters.get_text_range()
            if self._texts[number].count("\n") > max(len(self._texts[number]) / 6, SHORT_TEXT / 4):
                self._texts[number] = _as_text(self.lines(number))  # It had one character per line.
            self._may_lack_fonts = self._may_lack_fonts or is_japanese(self._texts[number])
        return self._texts[number]

    def text_read(self) -> str:
        """The text of the pages that the search has looked at, which include the cover."""
        return "\n".join(text for _, text in sorted(self._texts.items()))

    def text_so_far(self) -> str:
        """The same with the pages that the search has passed over."""
        return "\n".join(map(self.text, self.pages[: max(self._texts, default=0)]))

    def lines(self, number: int) -> list[Line]:
        if number not in self._lines:
            with self._page(number) as page:
                words = page.words().words
            lines = cell_lines(words)
            is_printout = pattern("print_header").search
            self._lines[number] = [line for line in lines if not is_printout(_as_text([line]))]
        return self._lines[number]

    def is_blank(self, number: int) -> bool:
        """Whether the page has next to no text: a running head and a page number at most."""
        lines = self.text(number).splitlines()
        body = [line for line in lines if not pattern("print_header").search(line)]
        return len("".join(body)) < SHORT_TEXT and len(re.findall(r"\d+", " ".join(body))) <= 3

    @cached_property
    def date_order(self) -> DateOrder:
        """How the report writes a date such as 6/1/2026. This reads the text of every page."""
        return date_order("\n".join(map(self.text, self.pages)))

    def with_clear_dates(self, text: str) -> str:
        """Rewrite each date such as 6/1/2026 with its year first."""
        return year_first(text, self.date_order) if unclear_date(text) else text

    def content(self, number: int) -> PageContent:
        """The page's prose and all its tables, as `read_file` finds them."""
        if number in self.scanned:
            cells = [Box(*cell) for line in self.lines(number) for cell in line]
            return PageContent(find_blocks(cells, Rules()), [], 1)
        with self._page(number) as opened:
            return read_page(opened.page)

    def picture(self, number: int) -> tuple[Image, float]:
        """An upright image of the page, and its scale in pixels per point."""
        with self._page(number) as page:
            rotation = 0 if number in self.scanned else page.words().rotation
        with self._pdfium(), closing(open_pdf(self._path)) as with_fonts:
            drawn = with_fonts[number - 1]
            return render(drawn, rotation), RENDER_PIXELS / max(drawn.get_size())

    def is_unreadable(self, number: int) -> bool:
        """Whether the page may need OCR, because it shows more than its text layer holds."""
        text = self.text(number)
        letters = len(text) - sum(map(text.count, _IN_FIGURES))
        needed = letters // LETTERS_PER_COMMON_WORD
        if len(list(islice(pattern("common_words").finditer(text), needed))) < needed:
            return True
        with self._page(number) as opened:
            page = opened.page
            if not text.strip():
                return bool(pypdfium2.raw.FPDFPage_CountObjects(page.raw))
            has_picture = PageObjects(page).picture_share() > (
                0.1 if len(text) < SHORT_TEXT else 0.5
            )
            is_drawn = pypdfium2.raw.FPDFPage_CountObjects(page.raw) > len(text) + SHORT_TEXT
        return has_picture or is_drawn

    def ocr(self, number: int) -> None:
        """Read the page by OCR. `text` and `lines` return the OCR result from then on."""
        if number not in self.scanned:
            self.scanned.add(number)
            self._lines[number] = cell_lines(_corrected_figures(self.glance(number, 1)))
            self._texts[number] = _as_text(self._lines[number])

    def glance(self, number: int, share: float) -> list[Box]:
        """Run OCR on the top of the page. `share` is the fraction of its height to read."""
        picture, scale = self.picture(number)
        top = picture.crop((0, 0, picture.width, max(round(picture.height * share), 1)))
        top = ImageOps.expand(top, (0, 0, 0, max(OCR_SIDE - top.height, 0)), "white")
        return [
            Box(respelled(text), *(edge / scale for edge in edges))
            for text, *edges in read_boxes(top, upright=True)
        ]

    @contextmanager
    def _page(self, number: int) -> Iterator[_OpenPage]:
        """Open a page. Recent pages stay open, since `lines` is often called after `text`."""
        self.watch("")
        with self._pdfium(), without_installed_fonts():
            page = self._open.pop(number, None) or _OpenPage(self._pdf[number - 1])
            self._open[number] = page
            if len(self._open) > OPEN_PAGES:
                self._open.pop(next(iter(self._open))).page.close()
            yield page

    @contextmanager
    def _pdfium(self) -> Iterator[None]:
        try:
            with PDFIUM:
                yield
        except pypdfium2.PdfiumError as error:
            raise InputError(f"{self.name} is damaged, or is not a PDF.") from error
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror}.") from error


def _as_text(lines: list[Line]) -> str:
    return "\n".join(" ".join(cell.text for cell in line) for line in lines)


def _corrected_figures(phrases: list[Box]) -> list[Box]:
    """Fix amounts in which OCR read △ as A, read a comma as a point, or added spaces."""
    amounts = [box.text for box in phrases if _AMOUNT.fullmatch(box.text)]
    uses_commas = sum("," in text for text in amounts) > len(amounts) / 3
    repairs = str.maketrans({"A": "△", " ": None, **({".": ","} if uses_commas else {})})
    return [
        box._replace(text=box.text.translate(repairs)) if box.text in amounts else box
        for box in phrases
    ]
