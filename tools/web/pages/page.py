"""Read whatever is at an address: a page, JSON, or a file, which is saved to the workspace."""

import math
import mimetypes
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from tools.base.document import Document
from tools.base.errors import InputError
from tools.base.workspace import Workspace
from tools.html.convert import Converted, convert
from tools.html.links import labels_only, with_addresses
from tools.web.http.addresses import host_of
from tools.web.http.client import Reply, Web
from tools.web.http.errors import WebError
from tools.web.pages.notes import BLOCKED, PARTLY_SCRIPTED, PAYWALL, TEXT_IN_SCRIPT, note_on_looks
from tools.web.pages.recognise import (
    Obstacle,
    has_text_in_scripts,
    is_complaint,
    is_cut_off,
    is_failure,
    is_partly_scripted,
    kind_of,
    obstacle,
)

MAX_HTML_BYTES = 15 * 2**20
_LARGEST_WALL = 2**20
_PAGES_KEPT = 30


@dataclass(frozen=True)
class Page:
    """A long text. `heading` goes above each part that the model is shown."""

    heading: str
    text: str
    for_code: bool = False
    """Return the whole text with no heading, unless a part is asked for, so JSON stays valid."""
    notable: bool = False
    """The model must see the heading, even when only its code gets the text."""
    content: Converted | None = None
    """What an HTML page was converted to. The links in `text` are then marked: see links.py."""
    url: str = ""
    encoding: str = "utf-8"
    """The encoding in which the page's forms are sent."""
    obstacle: Obstacle | None = None
    wiki: str = ""
    """The URL prefix of article titles, if the page is from Wikipedia."""
    in_browser: bool = False
    added: str = ""
    """The lines that the last browser action added to the page."""
    long_pdf: str = ""
    """The name of a long PDF in the workspace. It is read as needed, so `text` is empty."""

    def noting(self, note: str) -> "Page":
        """Return a copy with `note` added to the heading."""
        return replace(self, heading=f"{self.heading}\n{note}".rstrip())

    def warning(self, note: str) -> "Page":
        """Like `noting`, for a note that the model must see even if only code gets the text."""
        return replace(self.noting(note), notable=True)


class WallError(WebError):
    """A page loaded without its content, as with a login wall. `page` holds what did load."""

    def __init__(self, page: Page) -> None:
        super().__init__("The page seems to be a wall, a notice or an empty JavaScript shell.")
        self.page = replace(page, notable=True)


@dataclass
class PageReader:
    """Turns replies into pages.

    `run(function, *args)` calls a parser in a sandboxed child process. `read_file(name)` reads
    a file in the workspace. Of a long PDF, it reads only the `chars` or the `section` given.
    """

    web: Web
    workspace: Workspace
    run: Callable[..., Any]
    read_file: Callable[..., Document]
    has_browser: bool = False
    saved: dict[str, str] = field(default_factory=dict)
    """The name of each file that was saved, by the SHA-256 of its content."""

    def __post_init__(self) -> None:
        # Keep the results, since the model reads each part of a page with a separate call.
        self._convert = lru_cache(_PAGES_KEPT)(partial(self.run, convert))

    def read(self, reply: Reply, *, raw: bool = False, base: str = "") -> Page:
        """Turn a reply into a page. `base` is the original address of, say, an archived copy."""
        source = f"{base or reply.url} (fetched {reply.fetched})"
        if not reply.body.strip():
            raise WebError(f"{host_of(reply.url)} sent an empty reply.")
        kind, is_wall = kind_of(reply), False
        if kind == "html" and not raw:
            return self._read_as_page(reply, source, base or reply.url)
        if kind == "html" and len(reply.body) < _LARGEST_WALL:
            # raw=True must work even for a page that cannot be converted.
            with suppress(InputError):
                content = self.convert(reply.text, base or reply.url)
                found = obstacle(content["title"], labels_only(content["body"]), reply.text)
                reply.failed, is_wall = found in ("shell", "wall"), found == "wall"
        reply.failed |= is_failure(reply, kind)
        if kind == "binary" or (kind == "text" and not raw):
            return self.read_as_file(reply, source)
        self.web.guard.admit(reply.url, reply.text)
        page = Page(source, reply.text, for_code=True)
        return page.warning(BLOCKED) if is_wall else page

    def convert(self, html: str, url: str) -> Converted:
        if len(html) > MAX_HTML_BYTES:
            raise WebError(f"The page is over {MAX_HTML_BYTES >> 20} MB of HTML. Use raw=True.")
        content: Converted = self._convert(html, url)
        return content

    def read_html(self, html: str, url: str, source: str) -> Page:
        """Turn HTML into a page. `source` is the line that says where and when it was fetched."""
        content = self.convert(html, url)
        menus = content["menus"] and f"## Menus and footer\n\n{content['menus']}"
        text = "\n\n".join(filter(None, [content["about"], content["body"], menus]))
        self.web.guard.admit(url, content["title"], with_addresses(text))
        found = obstacle(content["title"], labels_only(content["body"]), html)
        heading = f"{content['title'][:200]}\n{source}".lstrip()
        page = Page(heading, text, content=content, url=url, obstacle=found)
        return page.noting(note_on_looks(content, can_look=self.has_browser))

    def _read_as_page(self, reply: Reply, source: str, url: str) -> Page:
        page = replace(self.read_html(reply.text, url, source), encoding=reply.encoding)
        words = labels_only(page.text)
        if page.obstacle == "paywall":
            return page.warning(PAYWALL)
        body = page.content["body"] if page.content else ""
        if in_scripts := page.obstacle != "wall" and has_text_in_scripts(words, body, reply.text):
            page = page.warning(TEXT_IN_SCRIPT)
        if page.obstacle:
            raise WallError(page)
        reply.failed = is_complaint(words)
        can_open = self.has_browser and url == reply.url
        if can_open and (in_scripts or is_partly_scripted(words, reply.text)):
            return page.noting(PARTLY_SCRIPTED)
        return page

    def read_as_file(self, reply: Reply, source: str = "") -> Page:
        source, kind = source or f"{reply.url} (fetched {reply.fetched})", kind_of(reply)
        # Check for leaks before saving, since generated code can read more than `read_file` can.
        start = reply.body[: 2**20 if kind == "binary" else 2**24]
        self.web.guard.admit(reply.url, start.decode("utf-8", "ignore"))
        name = self.saved.get(key := sha256(reply.body).hexdigest())
        if not name or not (self.workspace.root / name).exists():
            name = self.saved[key] = self.workspace.save(_name_of(reply), reply.body)
        try:
            # The guard must see all of the text before generated code can open the file.
            document = self.read_file(name, chars=math.inf if self.web.guard.is_on else 0)
            text, long_pdf = document.text, name if document.contents else ""
        except InputError as error:
            text, long_pdf, reply.failed = f"read_file cannot read it: {error}", "", True
        try:
            self.web.guard.admit(reply.url, text)
        except WebError:
            (self.workspace.root / name).unlink(missing_ok=True)
            raise
        heading = f"{source}\nSaved as {name}, for read_file and for your code."
        if is_cut_off(reply):
            heading += " It seems to be cut off."
        return Page(heading, "" if long_pdf else text, notable=True, long_pdf=long_pdf)


def _name_of(reply: Reply) -> str:
    given = PurePosixPath(reply.file_name.replace("\\", "/") or unquote(urlsplit(reply.url).path))
    name = re.sub(r"[^\w.-]+", "_", given.name)[-60:].strip("._-") or "download"
    if mimetypes.guess_type(name)[0] is None or name.endswith(".php"):
        kind = reply.content_type.partition(";")[0].removeprefix("application/octet-stream")
        name += ".xml" if kind.endswith("/xml") else mimetypes.guess_extension(kind) or ""
    return name
