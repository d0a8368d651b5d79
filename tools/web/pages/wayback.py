"""Read old pages from the Wayback Machine. We use its index, since its simpler API misses pages."""

import re
from contextlib import suppress
from dataclasses import replace
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from tools.html.links import without_links
from tools.web.http.addresses import as_url
from tools.web.http.client import Reply, Web
from tools.web.http.errors import RefusedError, StatusError, WebError, sentence
from tools.web.http.transport import ARCHIVED_AT
from tools.web.pages.dates import period
from tools.web.pages.page import Page, PageReader, WallError

ARCHIVE = "https://web.archive.org"
CAPTURE = re.compile(r"https?://web\.archive\.org/web/(\d{4,14})(?:[a-z]{2}_|\*)?/(.+)")
NO_CAPTURE = "The Wayback Machine has no capture of this address."
_INDEX_SECONDS = 25


class Capture(NamedTuple):
    timestamp: str
    original: str


def nearest(web: Web, url: str, date: Any) -> Capture | None:
    """The capture nearest to the middle of `date`, or the latest."""
    choice = {"closest": _middle(date), "sort": "closest", "limit": 1} if date else {"limit": -1}
    fields = {"output": "json", "fl": "timestamp,original", "filter": "statuscode:200"}
    with web.get(f"{ARCHIVE}/cdx/search/cdx", url=url, **fields, **choice) as reply:
        match reply.json() if reply.body.strip() else []:
            case [_, *_, [str(timestamp), str(original)]]:  # The first row is a header.
                return Capture(timestamp, original)
        reply.failed = True
    return None


def read_capture(reader: PageReader, address: str, date: Any, *, raw: bool = False) -> Page:
    url = as_url(address)
    if archived := CAPTURE.fullmatch(url):
        date, url = date or archived[1], as_url(archived[2])
    is_exact = archived and date == archived[1] and len(date) == 14
    capture = Capture(date, url) if is_exact else _find(reader.web, url, date)
    try:
        with reader.web.get(f"{ARCHIVE}/web/{capture.timestamp}id_/{capture.original}") as reply:
            if moved := CAPTURE.fullmatch(reply.url):  # The archive may redirect to another date.
                capture = Capture(*moved.groups())
            if not reply.is_capture:
                raise WebError(_notice_in(reader, reply))
            page = reader.read(reply, raw=raw, base=capture.original)
    except WallError as wall:
        page = wall.page.noting(f"{wall} Try another date.")
    except RefusedError:
        raise
    except WebError as error:
        raise WebError(_explain(error, capture), error.status) from error
    note = f"Wayback Machine capture of {day_of(capture.timestamp)}"
    if date and not period(date)[0] <= period(capture.timestamp)[0] <= period(date)[1]:
        note += f", the nearest to {date} but NOT within it"
    links = "Its addresses lead to today's web, so follow its links with wayback."
    return replace(page, heading=f"{note}. {links}\n{page.heading}", notable=True)


def _notice_in(reader: PageReader, reply: Reply) -> str:
    """Quote the archive's own page, which it sends for an excluded address or when it is down."""
    text = " ".join(without_links(reader.convert(reply.text, reply.url)["body"]).split())
    reader.web.guard.admit(reply.url, text)
    sentences = re.findall(r"[^.!#]{0,200}\b(?:exclude|offline|archived|unavailable)[^.!]*", text)
    said = sentences[0].strip() if sentences else text
    return sentence(f"The Wayback Machine sent a notice of its own, and no capture: {said[:300]}")


def _explain(error: WebError, capture: Capture) -> str:
    if isinstance(error, StatusError) and ARCHIVED_AT in error.response.headers:
        day = day_of(capture.timestamp)
        with suppress(ValueError):
            day = f"{parsedate_to_datetime(error.response.headers[ARCHIVED_AT]):%Y-%m-%d %H:%M} UTC"
        return (
            f"The capture of {day} shows that the site then answered {error.status}. "
            "The address may have other captures: try another date."
        )
    told = NO_CAPTURE if error.status == 404 else error
    return f"{told} Try a nearby page of the site, another form of the address, or web_search."


def date_in(address: str) -> str:
    """Return the day in a capture's address, or "" for any other address."""
    archived = CAPTURE.fullmatch(as_url(address))
    return archived[1][:8] if archived else ""


def _find(web: Web, url: str, date: Any) -> Capture:
    """Find a capture in the index, or else return one for the time that we want.

    The archive redirects from that time to its nearest capture. This fallback is needed because the
    index is often down, and our query skips captures that redirect, such as a DOI's.
    """
    try:
        found = nearest(web.with_one_try(_INDEX_SECONDS), url, date)
    except RefusedError:
        raise
    except WebError:
        found = None
    return found or Capture(_middle(date or "today"), url)


def _middle(date: Any) -> str:
    first, last = period(date)
    return f"{first + (last - first) / 2:%Y%m%d%H%M%S}"


def day_of(timestamp: str) -> str:
    return f"{period(timestamp)[0]:%Y-%m-%d %H:%M} UTC"
