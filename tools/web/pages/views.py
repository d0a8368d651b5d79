"""What a tool returns for a page: a part, a section, the passages that match, or its tables."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from tools.base.document import Document
from tools.base.errors import InputError
from tools.html.links import labels_only, shortened, with_addresses
from tools.html.tables import Table
from tools.text.excerpts import LongText, chars_up_to, text_of
from tools.text.matching import plain_text
from tools.text.outline import headings_in, section_of
from tools.text.reading import TextReader
from tools.web.pages.page import Page


@dataclass(frozen=True)
class View:
    """The arguments with which a model chooses what it gets of a page."""

    part: int = 0
    search: str | list[str] = ""
    whole: bool = False
    section: str = ""
    links: bool = False
    tables: bool = False
    question: str = ""

    def __post_init__(self) -> None:
        if self.question and (self.tables or self._is_a_search):
            raise InputError("question= reads the text itself, so leave out search= and tables=.")

    @property
    def is_a_closer_look(self) -> bool:
        return bool(self.part > 1 or self._is_a_search or self.section or self.question)

    def is_for_code(self, page: Page) -> bool:
        """Whether the result is meant for code, and so has no heading."""
        is_whole = self.whole or (page.for_code and not self.part)
        return self.tables or (is_whole and not self._is_a_search and not self.question)

    def of(
        self, page: Page, size: int, reader: TextReader | None, read_file: Callable[..., Document]
    ) -> str | list[Table]:
        """Return this view of `page`. Unless for code, the text is cut to `size` characters."""
        if self.tables:
            return self._tables(page)
        if page.long_pdf:
            chars = chars_up_to(self._last_part, size)
            document = read_file(page.long_pdf, chars=chars, section=self.section)
        else:
            document = _as_document(page, links=self.links)
        text = text_of(document, self.section, size)
        if self.is_for_code(page):
            return text.text
        if self.question and reader:
            title = page.heading.partition("\n")[0]
            return f"{page.heading}\n{reader.answer(self.question, text, title, self.part)}"
        if self._is_a_search:
            # The search text may be part of an address, such as ".pdf".
            if page.content and not text.matches(self.search):
                addressed = text_of(_as_document(page, links=True), self.section, size)
                text = addressed if addressed.matches(self.search) else text
            return f"{page.heading}\n{text.search(self.search)}"
        if len(text.text) <= size and self.part <= 1:
            return f"{page.heading}\n\n{text.text}"
        if self.part:
            return f"{page.heading}\n{text.part(self.part)}"
        again = "call browser_read" if page.in_browser else "ask again"
        ways = "part=2" if self.section else "part=2, section='...'"
        ways += ", question='...'" if reader else ""
        more = f"It goes on: {again} with {ways}, search='...' or whole=True."
        if page.added and not self.section and len(added := shortened(page.added)) <= size:
            more = f"The page is long, so only what is new is shown. For the rest, {again}."
            return f"{page.heading}\n{more}\n\n{added}"
        return f"{page.heading}\n{more}\n{text.part(1)}"

    @property
    def _is_a_search(self) -> bool:
        return bool(self.search and str(self.search).strip())

    @property
    def _last_part(self) -> int:
        """The last part that is needed, or 0 for all of the text."""
        if self._is_a_search or (self.whole and not self.question):
            return 0
        return self.part or (0 if self.question else 1)

    def _tables(self, page: Page) -> list[Table]:
        if not page.content:
            raise InputError(f"tables=True is for web pages, and this is not one.\n{page.heading}")
        tables = page.content["tables"]
        if self.section:
            section = section_of(labels_only(page.text), self.section)
            titles = {heading.title for heading in headings_in(section)}
            tables = [table for table in tables if plain_text(table["heading"]) in titles]
        if self._is_a_search:
            tables = [table for table in tables if LongText(_words(table), 0).matches(self.search)]
        return tables


def _as_document(page: Page, *, links: bool) -> Document:
    return Document(_with_links(page.text, page.wiki, links) if page.content else page.text, "page")


@lru_cache(4)  # Each part and search of a page asks again.
def _with_links(text: str, wiki: str, in_full: bool) -> str:
    return with_addresses(text) if in_full else shortened(text, wiki)


def added_to(before: str, after: str) -> str:
    """Return the lines of `after` that `before` lacks. A new table row comes with its header."""
    known, added, header = set(before.split("\n")), list[str](), list[str]()
    lines = after.split("\n")
    for index, line in enumerate(lines):
        if line.startswith("|---|"):
            header = lines[index - 1 : index + 1] if lines[index - 1] in known else []
        if line not in known:
            added += [*header, line] if line.startswith("|") else [line]
            header = []
    return "\n".join(added)


def _words(table: Table) -> str:
    rows = [[table["heading"], table["caption"]], table["columns"], *table["rows"]]
    return "\n".join(map(" ".join, rows))
