"""Visit an address. If the page is missing or blocked, suggest other sources."""

import html
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote, unquote

from tools.web.http.addresses import DOI, as_url, looks_public
from tools.web.http.client import Web
from tools.web.http.errors import RefusedError, WebError
from tools.web.pages import wayback
from tools.web.pages.page import Page, PageReader, WallError

_OFFER_SECONDS = 8

Render = Callable[[str], Page]


def visit(
    reader: PageReader, address: str, *, raw: bool = False, render: Render | None = None
) -> Page:
    """Fetch and read a page. `render` opens it in a browser if it is an empty JavaScript shell."""
    url, advice = as_url(address), ""
    try:
        with reader.web.get(url) as reply:
            page = reader.read(reply, raw=raw)
    except RefusedError:
        raise
    except WallError as wall:
        page, advice = wall.page, f"{wall} raw=True shows any data in its HTML. "
    except WebError as error:
        raise WebError(f"{error} {_other_ways(reader.web, url)}", error.status) from error
    if page.obstacle == "shell" and render:
        try:
            rendered = render(as_url(address, keep_fragment=True))
            if not rendered.obstacle:
                return rendered
            if len(rendered.text) > len(page.text):
                page = replace(rendered, notable=True)
            else:
                advice += "The browser showed no more. "
        except RefusedError:
            raise
        except WebError as error:
            advice += f"The browser could not show it: {error} "
    if not page.obstacle:
        return page
    named = re.search(rf"(?m)^DOI: .*?({DOI})", page.text)
    return page.noting(advice + _other_ways(reader.web, url, named[1] if named else ""))


def _other_ways(web: Web, url: str, doi: str = "") -> str:
    web = web.with_one_try(_OFFER_SECONDS)  # These requests only find suggestions.
    if not doi and (in_url := re.search(DOI, unquote(url))):
        doi = re.sub(r"(?:\.pdf|/full|/abstract|/e?pdf)$", "", in_url[0])
    ways = _open_copies(web, doi) if doi else []
    if looks_public(url):
        ways.append(_archived(web, url))
    return " ".join([*ways, "Try the site's JSON API, or web_search for another source."])


def _archived(web: Web, url: str) -> str:
    call = f"wayback({url!r})"
    try:
        capture = wayback.nearest(web, url, "")
    except WebError:
        return f"{call} may have a copy."
    if not capture:
        return wayback.NO_CAPTURE
    return f"{call} has a copy from {wayback.day_of(capture.timestamp)}."


def _open_copies(web: Web, doi: str) -> list[str]:
    """Return lines on other copies of a paper. Unpaywall needs an email address in `contact`."""
    ways, no_answer = [], (WebError, LookupError, TypeError, AttributeError)
    if email := re.search(r"[\w.+-]+@[\w.-]+\w", web.contact):
        address = f"https://api.unpaywall.org/v2/{quote(doi)}"
        with suppress(*no_answer), web.get(address, email=email[0]) as reply:
            copies = [copy["url_for_pdf"] or copy["url"] for copy in reply.json()["oa_locations"]]
            ways += [f"An open-access copy: {copy}" for copy in copies[:3]]
    with suppress(*no_answer), web.get(f"https://api.crossref.org/works/{quote(doi)}") as reply:
        work = reply.json()["message"]
        links = dict.fromkeys(link["URL"] for link in work.get("link", []))
        ways += [f"Full text, which may be walled: {link}" for link in list(links)[:2]]
        title = re.sub(r"</?[a-zA-Z][^<>]*>", "", " ".join(work.get("title", [])))
        title = " ".join(html.unescape(title).split())
        ways.append(f"Crossref has the authors and more of {title!r} at {reply.url}")
    # End with a newline, since a full stop would look like part of the address.
    return [f"{way}\n" for way in ways]
