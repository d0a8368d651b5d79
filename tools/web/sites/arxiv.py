"""arXiv: search by date, and a paper in a given version."""

import re
from dataclasses import replace
from typing import Any
from xml.etree import ElementTree

from tools.base.errors import InputError
from tools.web.http.client import Web
from tools.web.http.errors import StatusError, WebError, sentence
from tools.web.pages.dates import period
from tools.web.pages.hits import MAX_HITS, Hit, list_hits
from tools.web.pages.page import Page, PageReader
from tools.web.pages.visit import visit

API = "https://export.arxiv.org/api/query"
_ID = re.compile(r"(?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})(?:v\d+)?")
_TERM = re.compile(
    r"""(?P<operator>\b(?:AND ?NOT|AND|OR|NOT)\b)|(?P<close>\))
    |(?P<own>\b(?:ti|au|abs|co|jr|cat|rn|id|all|\w+Date):(?:"[^"]*"|\[.*?]|\(.*?\)|[^\s()]+)|\()
    |(?P<words>"[^"]+"|\w+(?:['.-]\w+)*)""",
    re.VERBOSE,
)
# arXiv's index leaves these out, so a query that demands one finds nothing.
_STOP_WORDS = {"a", "an", "and", "are", "for", "in", "is", "of", "on", "or", "the", "to", "with"}


def search(web: Web, query: str, start: Any, end: Any, skip: int) -> str:
    if not (query := _in_syntax(query)):
        raise InputError("The query is empty.")
    if start or end:
        first, last = period(start or 1991)[0], period(end or 2099)[1]
        query = f"({query}) AND submittedDate:[{first:%Y%m%d%H%M} TO {last:%Y%m%d%H%M}]"
    total, hits = _ask(web, search_query=query, start=int(skip), max_results=MAX_HITS)
    listed = list_hits(hits, web.guard, snippet_chars=350)
    return f"{total} papers match. These come after the first {skip}:\n\n{listed}"


def read_paper(reader: PageReader, paper: str) -> Page:
    if not (named := _ID.search(str(paper))):
        raise InputError(f"{paper!r} is not an arXiv id, such as 2301.01234 or 2301.01234v2.")
    try:
        hit = _ask(reader.web, id_list=named[0])[1][0]
    except WebError as error:  # The API is often busy while the PDFs are still available.
        try:
            return visit(reader, f"https://arxiv.org/pdf/{named[0]}")
        except WebError as second:
            raise WebError(f"{error} As for the PDF, {second}", second.status) from second
    page = visit(reader, hit.url.replace("/abs/", "/pdf/"))
    facts = hit.snippet.partition("\n")[0]
    return replace(page, heading=f"{hit.title}\n{facts[:400]}\n{page.heading}")


def _in_syntax(query: str) -> str:
    """Rewrite a query in arXiv's syntax. Terms are joined by AND by default, not arXiv's OR."""
    parts, operator = [], "AND"
    for term in _TERM.finditer(query.replace("\u2019", "'")):
        text = term[0].removesuffix("'s")
        if term["operator"]:
            operator = "ANDNOT" if "NOT" in text else text
        elif term["close"]:
            parts.append(text)
        elif text.lower() not in _STOP_WORDS:
            if term["words"]:
                text = f"all:{text}" if re.fullmatch(r'\w+|".*"', text) else f'all:"{text}"'
            parts += [f" {operator} ", text] if parts and parts[-1] != "(" else [text]
            operator = "AND"
    return "".join(parts)


def _ask(web: Web, **params: Any) -> tuple[str, list[Hit]]:
    try:
        with web.get(API, **params) as reply:
            return _read_feed(reply.body)
    except StatusError as error:
        if error.status == 400 and b"/api/errors" in error.response.content:
            _read_feed(error.response.content)  # It raises with arXiv's reason.
        raise


def _read_feed(body: bytes) -> tuple[str, list[Hit]]:
    advice = "Check the id and its version, use fewer words, or try web_search."
    try:
        feed = ElementTree.fromstring(body)
    except ElementTree.ParseError:
        raise WebError("arXiv sent something other than a feed. Try web_search.") from None
    entries = [entry for entry in feed.findall("{*}entry") if _text(entry, "title")]
    if not entries:
        raise WebError(f"arXiv has nothing for that. {advice}")
    if "/api/errors" in _text(entries[0], "id"):
        raise WebError(f"arXiv says: {sentence(_text(entries[0], 'summary'))} {advice}")
    return _text(feed, "totalResults"), list(map(_as_hit, entries))


def _as_hit(entry: ElementTree.Element) -> Hit:
    authors = ", ".join(_text(author, "name") for author in entry.findall("{*}author"))
    first, this = _text(entry, "published")[:10], _text(entry, "updated")[:10]
    facts = f"First submitted {first}, this version {this}. By {authors}."
    url = _text(entry, "id").replace("http://", "https://")
    return Hit(_text(entry, "title"), url, f"{facts}\n{_text(entry, 'summary')}")


def _text(element: ElementTree.Element, name: str) -> str:
    return " ".join(element.findtext(f"{{*}}{name}", "").split())
