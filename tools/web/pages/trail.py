"""Follow a page's links, and send its forms.

A link is named by its page's address and its label, and a form by that address and its number. So
both can be found again by fetching the page. Pages are remembered only to spare that request, and
because the reply to a form cannot be fetched again without sending the form.
"""

import json
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from tools.base.errors import InputError
from tools.html.forms import filled_in
from tools.html.links import find_link
from tools.web.http.addresses import as_url
from tools.web.http.errors import WebError
from tools.web.pages.page import Page, PageReader
from tools.web.pages.submit import post, submit
from tools.web.pages.visit import Render, visit

_PAGES_KEPT = 40


@dataclass
class Trail:
    """The pages that one attempt has seen."""

    reader: PageReader
    render: Render | None = None
    seen: dict[str, Page] = field(default_factory=dict)
    replies: set[str] = field(default_factory=set)
    """The addresses at which the page last seen was the reply to a form."""
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def visit(self, url: str, *, raw: bool = False) -> Page:
        return self.remember(visit(self.reader, url, raw=raw, render=self.render), url)

    def send(self, url: str, form: int, data: Mapping[str, Any] | str, *, raw: bool) -> Page:
        """Fill in a form of the page at `url`. If `form` is 0, post `data` to `url`."""
        url = as_url(url)
        if not form:
            return self.remember(post(self.reader, url, data, raw=raw), url, is_reply=True)
        entered = _as_mapping(data)
        page = self._with_form(url, form, entered)
        reply = submit(self.reader, page, form, entered, raw=raw, render=self.render)
        is_post = page.content is not None and page.content["forms"][form - 1]["method"] == "POST"
        return self.remember(reply, is_reply=is_post)

    def link(self, url: str, label: str) -> str:
        """The address of a link on the page at `url`."""
        seen = self.seen.get(as_url(url))
        try:
            return link_on(seen or self.visit(url), label)
        except InputError:
            if as_url(url) in self.replies:  # The form's own page may have the same address.
                with suppress(InputError, WebError):
                    return link_on(visit(self.reader, url), label)
            raise

    def remember(self, page: Page, *asked_for: str, is_reply: bool = False) -> Page:
        if not page.content:
            return page
        with self._lock:
            for url in map(as_url, [*asked_for, page.url]):
                self.seen.pop(url, None)
                self.seen[url] = page
                self.replies = self.replies | {url} if is_reply else self.replies - {url}
            self.seen = dict(list(self.seen.items())[-_PAGES_KEPT:])
        return page

    def _with_form(self, url: str, number: int, data: Mapping[str, Any]) -> Page:
        """Return the form's page, fetched again if possible, since a token may be single-use."""
        reply = self.seen.get(url) if url in self.replies else None
        if reply and reply.content:
            with suppress(InputError, IndexError):
                filled_in(reply.content["forms"][number - 1], data)
                return reply
        try:
            page = visit(self.reader, url, render=self.render)
        except WebError:
            if not reply:
                raise
            return reply
        return page if not reply or (page.content and page.content["forms"]) else reply


def link_on(page: Page, label: str) -> str:
    if not page.content:
        raise InputError(f"link= is for web pages, and this is not one.\n{page.heading}")
    return find_link(page.text, label)


def _as_mapping(data: Mapping[str, Any] | str) -> Mapping[str, Any]:
    with suppress(ValueError):
        data = json.loads(data) if isinstance(data, str) else data
    if not isinstance(data, Mapping):
        raise InputError("With form=, data is a dict of the fields' names and values.")
    return data
