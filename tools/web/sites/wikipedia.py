"""Wikipedia through its API: search, a page as it is or was, its wikitext and its history."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from tools.base.errors import InputError
from tools.html.links import with_addresses
from tools.web.http.client import Web
from tools.web.http.errors import WebError, sentence
from tools.web.pages.dates import period
from tools.web.pages.hits import Hit, list_hits
from tools.web.pages.notes import note_on_looks
from tools.web.pages.page import Page, PageReader

MAX_REVISIONS = 5000
OLD_REVISION = (
    "An old revision is rendered with today's templates and images, so whatever those supply may "
    "differ from what readers saw then. wikitext=True gives exactly what was saved."
)
NO_PAGE = "There is no page of that title. Use wikipedia_search."
_ADDRESS = re.compile(r"(?:https?://)?([a-z-]+)\.(?:m\.)?wikipedia\.org(/.*)")
_ARTICLE = r"https?://[a-z-]+\.(?:m\.)?wikipedia\.org/wiki/(?![^:_]+:[^_]).+"


class NoArticleError(WebError):
    """Wikipedia's search works, and found nothing."""


def search(web: Web, query: str, language: str) -> str:
    return list_hits(find_articles(web, query, language), web.guard)


def find_articles(web: Web, query: str, language: str = "en") -> list[Hit]:
    language = _code(language)
    options = {"srsearch": query, "srwhat": "text", "srlimit": 10}
    with _ask(web, language, action="query", list="search", **options) as reply:
        hits = [
            Hit(hit["title"], _url(language, hit["title"]), _plain(hit.get("snippet", "")))
            for hit in reply["query"]["search"]
        ]
        if not hits:
            raise NoArticleError(f"No article matches {query!r}. Try fewer words, or web_search.")
    return hits


def read_page(
    reader: PageReader, title: str, date: Any, language: str, *, wikitext: bool, revision: int = 0
) -> Page:
    web, (title, language, in_address) = reader.web, _named(title, language)
    which, note = {"page": title, "redirects": 1}, "The current revision"
    if oldid := revision or (not date and in_address):
        which, note = {"oldid": oldid}, "The revision that was asked for"
    elif date:
        last = _iso(period(date)[1])
        found = _revisions(web, title, language, rvlimit=1, rvdir="older", rvstart=last)[0]
        if not found:
            raise WebError(f"{title!r} has no revision that old. See wikipedia_history.")
        which = {"oldid": found[0]["revid"]}
        note = f"The last revision up to {last}, saved {found[0]['timestamp']}"
    wanted = "wikitext" if wikitext else "text"
    with _ask(web, language, action="parse", prop=f"{wanted}|revid", **which) as reply:
        parsed = reply["parse"]
        url, text = _url(language, parsed["title"]), parsed[wanted]
    content = None if wikitext else reader.convert(text, url)
    if content:
        text = f"{content['body']}\n\n{content['menus']}".strip()
    web.guard.admit(url, with_addresses(text))
    lines = [parsed["title"], url, f"{note} (id {parsed.get('revid')})."]
    is_old = "oldid" in which
    lines += [OLD_REVISION] if is_old and not wikitext else []
    wiki = _url(language, "")
    page = Page("\n".join(lines), text, notable=is_old, content=content, url=url, wiki=wiki)
    return page.noting(note_on_looks(content, can_look=reader.has_browser)) if content else page


def is_article(url: str) -> bool:
    """Whether `url` is an article. The API omits parts of pages such as File: and Category:."""
    return bool(re.fullmatch(_ARTICLE, url))


def is_red_link(url: str) -> bool:
    """Whether `url` is a link to an unwritten article, which opens the form for writing it."""
    return bool(_ADDRESS.fullmatch(url)) and ("redlink", "1") in parse_qsl(urlsplit(url).query)


def history(web: Web, title: str, start: Any, end: Any, language: str) -> dict[str, Any]:
    title, language, _ = _named(title, language)
    options = {"rvlimit": "max", "rvdir": "newer"}
    options |= {"rvstart": _iso(period(start)[0])} if start else {}
    options |= {"rvend": _iso(period(end)[1])} if end else {}
    revisions, more = _revisions(web, title, language, **options)
    while more and len(revisions) < MAX_REVISIONS:
        found, more = _revisions(web, title, language, **options, **more)
        revisions += found
    comments = "\n".join(revision.get("comment", "") for revision in revisions)
    web.guard.admit(_url(language, title), comments)
    return {"count": len(revisions), "complete": not more, "revisions": revisions}


def _revisions(web: Web, title: str, language: str, **options: Any) -> tuple[list[Any], Any]:
    """Return one batch of revisions, and the parameters for the next batch if there is one."""
    options |= {"titles": title, "redirects": 1, "rvprop": "ids|timestamp|user|size|comment|tags"}
    with _ask(web, language, action="query", prop="revisions", **options) as reply:
        page = reply["query"]["pages"][0]
        if page.get("missing") or page.get("invalid"):
            raise WebError(NO_PAGE)
        return page.get("revisions", []), reply.get("continue")


@contextmanager
def _ask(web: Web, language: str, **params: Any) -> Iterator[Any]:
    api = f"https://{language}.wikipedia.org/w/api.php"
    try:
        with web.get(api, format="json", formatversion=2, **params) as reply:
            body = reply.json()
            if "error" in body:
                is_missing = body["error"]["code"] in ("missingtitle", "invalidtitle")
                told = sentence(f"Wikipedia says: {body['error'].get('info')}")
                raise WebError(NO_PAGE if is_missing else told)
            yield body
    except (LookupError, TypeError) as error:
        raise WebError("Wikipedia's reply was not as expected. Try visit_page.") from error
    except WebError as error:
        if error.status in (403, 429):
            advice = "Try wayback with the page's address. (The setting `contact` lifts the limit.)"
            raise WebError(f"{error} {advice}", error.status) from error
        raise


def _named(title: str, language: str) -> tuple[str, str, str]:
    """The title, the language and any revision's id, from a title or an address."""
    if not (address := _ADDRESS.fullmatch(title := str(title).strip())):
        return title, _code(language), ""
    url = urlsplit(address[2])
    query = dict(parse_qsl(url.query))
    title = query.get("title") or unquote(url.path.removeprefix("/wiki/"))
    link = re.fullmatch(r"Special:Perma(?:nent)?[Ll]ink/(\d+)", title)
    return title, address[1], link[1] if link else query.get("oldid", "")


def _code(language: str) -> str:
    if not re.fullmatch(r"[a-z]{2,3}(?:-[a-z]+)*|simple", code := str(language).strip().lower()):
        raise InputError(f"language is a code such as 'en' or 'de', and cannot be {language!r}.")
    return code


def _url(language: str, title: str) -> str:
    return f"https://{language}.wikipedia.org/wiki/{quote(title.replace(' ', '_'), '/:(),')}"


def _iso(moment: Any) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"


def _plain(snippet: str) -> str:
    return html.unescape(re.sub("<[^>]*>", "", snippet))
