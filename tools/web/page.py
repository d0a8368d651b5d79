"""Read whatever is at an address: a page, JSON, or a file, which is saved to the workspace."""

import mimetypes
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from tools.base.errors import InputError
from tools.base.workspace import Workspace
from tools.web.client import Reply, Web
from tools.web.errors import WebError

MAX_HTML_BYTES = 15 * 2**20

_HTML = re.compile(
    r"(?i)\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype html|html|head|body)"
)
_BINARY = re.compile(rb"\A\s*%PDF-|[\x01-\x06]")
# Said by a page that has little else to say.
_WALL = re.compile(
    r"(?i)(?:enable|requires?|turn on|need) javascript|javascript is (?:disabled|required)|captcha"
    r"|just a moment|checking your browser|(?:you are|you're) (?:a )?human|not a (?:ro)?bot"
    r"|access denied|(?:subscribe|sign in|log in) to (?:continue|read|view)|page not found"
    r"|(?:purchase|buy|rent) (?:this |the )?(?:article|pdf|access)|no longer available"
)
_PAYWALL = re.compile(
    r"(?i)access (?:through|via) your institution|preview of subscription content"
)
_SHORT = 1500


@dataclass(frozen=True)
class Page:
    """A long text. `heading` goes above each part that the model is shown."""

    heading: str
    text: str
    for_code: bool = False
    """It is given whole and bare unless a part is asked for, so that JSON stays JSON."""


class WallError(WebError):
    """A page came, but not its content. `page` is what there was."""

    def __init__(self, page: Page) -> None:
        super().__init__("The page seems to be a wall, a notice or an empty JavaScript shell.")
        self.page = page


@dataclass
class PageReader:
    """`run(function, *args)` calls a parser in a confined child. `read_file` reads by name."""

    web: Web
    workspace: Workspace
    run: Callable[..., Any]
    read_file: Callable[[str], str]
    _saved: dict[bytes, str] = field(default_factory=dict)
    _converted: dict[tuple[str, ...], dict[str, str]] = field(default_factory=dict)

    def read(self, reply: Reply, *, raw: bool = False, base: str = "") -> Page:
        """`base` is the page's own address, if it came from somewhere else, such as an archive."""
        source = f"{base or reply.url} (fetched {reply.fetched})"
        is_binary = bool(_BINARY.search(reply.body[:4096]))
        if not is_binary and (raw or _is_json(reply)):
            self.web.guard.admit(reply.url, reply.text)
            return Page(source, reply.text, for_code=True)
        if is_binary or not _is_html(reply):
            return self._read_as_file(reply, source)

        parts = self.convert(reply.text, base or reply.url)
        menus = parts["menus"] and f"## Menus and footer\n\n{parts['menus']}"
        text = "\n\n".join(filter(None, [parts["about"], parts["body"], menus]))
        self.web.guard.admit(reply.url, parts["title"], text)
        page = Page(f"{parts['title'][:200]}\n{source}".lstrip(), text)
        if _is_wall(parts, has_scripts="<script" in reply.text.lower()):
            raise WallError(page)
        return page

    def convert(self, html: str, url: str, plain_links: str = "") -> dict[str, str]:
        from tools.web.markup import to_markdown

        if len(html) > MAX_HTML_BYTES:
            raise WebError(f"The page is over {MAX_HTML_BYTES >> 20} MB of HTML. Use raw=True.")
        key = (html, url, plain_links)
        if key not in self._converted:  # Each part of a page is another call.
            self._converted[key] = self.run(to_markdown, *key)
        return self._converted[key]

    def _read_as_file(self, reply: Reply, source: str) -> Page:
        # Before it is saved, since generated code can read what `read_file` cannot.
        self.web.guard.admit(reply.url, reply.body[: 2**24].decode("utf-8", "ignore"))
        name = self._saved.get(reply.body)
        if not name or not (self.workspace.root / name).exists():
            name = self._saved[reply.body] = self.workspace.save(_name_of(reply), reply.body)
        try:
            text = self.read_file(name)
        except InputError as error:
            text = f"read_file cannot read it: {error}"
        try:
            self.web.guard.admit(reply.url, text)
        except WebError:
            (self.workspace.root / name).unlink(missing_ok=True)
            raise
        return Page(f"{source}\nSaved as {name}, for read_file and for your code.", text)


def _is_json(reply: Reply) -> bool:
    with suppress(WebError):
        return isinstance(reply.json(), dict | list) or "json" in reply.content_type
    return "json" in reply.content_type  # Such as JSON Lines.


def _is_html(reply: Reply) -> bool:
    """Servers call many things HTML, and some call HTML something else."""
    start = reply.text[:2000]
    return bool(_HTML.match(start) or ("html" in reply.content_type and "<" in start))


def _is_wall(parts: dict[str, str], *, has_scripts: bool) -> bool:
    words = re.sub(r"\]\(\S*\)", "", parts["body"])
    is_shell = not words or (has_scripts and len(words) < 30)
    is_notice = len(words) < _SHORT and _WALL.search(f"{parts['title']} {words}")
    return bool(is_shell or is_notice or _PAYWALL.search(words))


def _name_of(reply: Reply) -> str:
    given = PurePosixPath(reply.file_name.replace("\\", "/") or unquote(urlsplit(reply.url).path))
    name = re.sub(r"[^\w.-]+", "_", given.name)[-60:].strip("._-") or "download"
    if mimetypes.guess_type(name)[0] is None or name.endswith(".php"):
        kind = reply.content_type.partition(";")[0].removeprefix("application/octet-stream")
        name += mimetypes.guess_extension(kind) or ""
    return name
