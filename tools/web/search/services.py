"""The search services. Each function asks one of them for one query, and returns its hits.

They all take the same arguments. `secret` is the service's key or address, if it has one.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from requests.utils import get_environ_proxies

from tools.base.waiting import retry_after, within
from tools.web.http.addresses import host_of
from tools.web.http.client import Web
from tools.web.http.errors import WebError
from tools.web.http.pacing import PACER, Rate
from tools.web.http.transport import ca_bundle
from tools.web.pages.hits import Hit
from tools.web.sites.wikipedia import NoArticleError, find_articles

HITS = 10
KEYLESS_RATE = Rate(1, 1)
# Throttling looks just like "no results", so a kind with few engines asks them again.
DDGS_ENGINES = {
    "text": ("duckduckgo", "brave", "mojeek", "startpage", "yahoo"),
    "images": ("duckduckgo", "bing", "duckduckgo"),
    "videos": ("duckduckgo", "duckduckgo", "duckduckgo"),
}
_KEYLESS_SECONDS = 20
_CAPPED = (402, 429, 432, 433)
_DATE_FIELDS = ("date", "page_age", "published_date", "publishedDate", "publish_date", "published")


class CappedError(WebError):
    """A service allows no more searches for now. `seconds` is how long, or 0 if it did not say."""

    def __init__(self, seconds: float) -> None:
        super().__init__("its free limit is reached", 429)
        self.seconds = seconds


def serper(web: Web, secret: str, query: str, kind: str) -> list[Hit]:
    route, field = ("search", "organic") if kind == "text" else (kind, kind)
    url, headers = f"https://google.serper.dev/{route}", {"X-API-KEY": secret}
    found = _ask_with_key(web, "POST", url, headers, json={"q": query})
    box, panel = found.get("answerBox") or {}, found.get("knowledgeGraph") or {}
    answer = [box.get("answer"), box.get("snippet"), *box.get("list", [])]
    facts = [f"{name}: {value}" for name, value in panel.get("attributes", {}).items()]
    about = [panel.get("type"), panel.get("description"), *facts]
    return [
        *_box(box.get("title"), box.get("link"), answer),
        *_box(panel.get("title"), panel.get("descriptionLink"), about),
        *_hits(found.get(field), "link", "snippet", "imageUrl" if kind == "images" else ""),
    ]


def tavily(web: Web, secret: str, query: str, kind: str) -> list[Hit]:
    url, body = "https://api.tavily.com/search", {"query": query[:400], "max_results": HITS}
    if secret:
        headers = {"Authorization": f"Bearer {secret}"}
        found = _ask_with_key(web, "POST", url, headers, json=body)
    else:
        found = _post_without_key(web, url, body, {"X-Tavily-Access-Mode": "keyless"})
    return _hits(found["results"], "url", "content")


def brave(web: Web, secret: str, query: str, kind: str) -> list[Hit]:
    params = {"q": " ".join(query.split()[:50])[:400]}
    params |= {"text_decorations": "false"} if kind == "text" else {}
    url = f"https://api.search.brave.com/res/v1/{'web' if kind == 'text' else kind}/search"
    headers = {"X-Subscription-Token": secret, "Accept": "application/json"}
    found = _ask_with_key(web, "GET", url, headers, params=params)
    boxes = []
    for panel in (found.get("infobox") or {}).get("results", [])[:1]:
        facts = [f"{name}: {value}" for name, value in panel.get("attributes") or [] if value]
        about = [panel.get("long_desc") or panel.get("description"), *facts]
        boxes += _box(panel.get("title"), panel.get("url"), about)
    rows = (found.get("web") or found).get("results") or []
    rows = [row | {"image": (row.get("properties") or {}).get("url")} for row in rows]
    return boxes + _hits(rows, "url", "description", "image" if kind == "images" else "")


def searxng(web: Web, secret: str, query: str, kind: str) -> list[Hit]:
    params = {"q": query, "format": "json"} | ({} if kind == "text" else {"categories": kind})
    url = f"{secret.rstrip('/').removesuffix('/search')}/search"
    found = web.request("GET", url, params=params, trusted=True).json()
    hits = []
    for answer in found.get("answers", [])[:1]:
        fields = answer if isinstance(answer, dict) else {"answer": answer}  # Older servers.
        hits += _box("", fields.get("url"), [fields.get("answer")])
    for panel in found.get("infoboxes", [])[:1]:
        facts = [f"{fact['label']}: {fact.get('value')}" for fact in panel.get("attributes") or []]
        hits += _box(panel.get("infobox"), panel.get("id"), [panel.get("content"), *facts])
    hits += _hits(found.get("results"), "url", "content", "img_src" if kind == "images" else "")
    if not hits and found.get("unresponsive_engines"):
        raise WebError(f"its engines did not respond: {found['unresponsive_engines']}", 200)
    return hits


def parallel(web: Web, secret: str, query: str, kind: str) -> list[Hit]:
    """Call the tool of Parallel's MCP server, which needs no session, so one request is enough."""
    call = {"name": "web_search", "arguments": {"objective": query, "search_queries": [query]}}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    headers = {"Accept": "application/json, text/event-stream"}
    result = _post_without_key(web, "https://search.parallel.ai/mcp", body, headers)["result"]
    text = result["content"][0]["text"]
    if result.get("isError"):
        raise WebError(text[:200])
    rows = json.loads(text)["results"]
    rows = [row | {"snippet": " ".join(row.get("excerpts") or [])} for row in rows]
    return _hits(rows, "url", "snippet")


def ddgs(web: Web, secret: str, query: str, kind: str) -> list[Hit]:
    """Ask the engine that `secret` names. ddgs has its own HTTP client, but keeps our pace."""
    from ddgs import DDGS
    from ddgs.engines import ENGINES
    from ddgs.exceptions import DDGSException

    # A release of ddgs may disable an engine. Given such a name, it would ask all the others.
    if secret not in ENGINES.get(kind, {}):
        return []
    PACER.wait_turn(secret, {secret: KEYLESS_RATE}, web.check)
    proxies = get_environ_proxies("https://duckduckgo.com")
    # Create a new DDGS for each query, since its engines keep state.
    engine = DDGS(proxies.get("https") or proxies.get("all"), timeout=10, verify=ca_bundle())
    ask = partial(getattr(engine, kind), query, backend=secret, max_results=HITS)
    try:
        rows = within(web.timeout, ask, web.check)
    except (DDGSException, TimeoutError) as error:
        if "No results" in str(error):
            return []
        raise WebError("it could not be reached") from error
    fields = {"images": ("url", "", "image"), "videos": ("content", "description", "")}
    return _hits(rows, *fields.get(kind, ("href", "body", "")))


def wikipedia(web: Web, secret: str, query: str, kind: str) -> list[Hit]:
    try:
        return find_articles(web, query)
    except NoArticleError:
        return []


def _ask_with_key(web: Web, method: str, url: str, headers: dict[str, str], **options: Any) -> Any:
    """Follow no redirects, because `requests` would send the key's header to the new address."""
    return web.request(method, url, headers=headers, allow_redirects=False, **options).json()


def _post_without_key(web: Web, url: str, body: Any, headers: dict[str, str]) -> Any:
    """Return the reply's JSON. Nothing is sent twice, since the next service can answer instead."""
    host = host_of(url)
    rules = replace(web.with_one_try(_KEYLESS_SECONDS).rules, rates={host: KEYLESS_RATE})
    with web.session(rules, host) as session:
        response = session.post(url, json=body, headers=headers, allow_redirects=False)
    text = response.content.decode(errors="replace")
    # An MCP server may answer with an event stream, in which only the reply has an id.
    events = re.findall(r'(?m)^data:(.*"id".*)', text)
    try:
        found = dict(json.loads(events[-1] if events else text))
    except (ValueError, TypeError):
        found = {}
    error = found["error"] if isinstance(found.get("error"), dict) else {}
    seconds = error.get("retry_after_seconds") or retry_after(response.headers.get("Retry-After"))
    status, message = response.status_code, str(error.get("message", ""))
    if status in _CAPPED or "retry_after_seconds" in error or "rate limit" in message.lower():
        raise CappedError(float(seconds))
    if status != 200 or error or not found:
        raise WebError(f"{host} answered {status} {message}"[:200].strip())
    return found


def _box(title: Any, url: Any, lines: list[Any]) -> list[Hit]:
    """The service's own answer, or its panel of facts, as a list of one hit or none."""
    text = "; ".join(str(line) for line in lines if line)
    return [Hit(str(title or ""), str(url or ""), text, is_answer_box=True)] if text else []


def _hits(rows: Iterable[Any] | None, url: str, snippet: str, image: str = "") -> list[Hit]:
    """Turn rows into hits. The other arguments name a row's fields, which may be missing."""
    hits = []
    for row in rows or ():
        title, page = str(row.get("title") or ""), str(row.get(url) or "")
        date = str(next(filter(None, map(row.get, _DATE_FIELDS)), ""))
        date = re.sub(r"T\d\d:.*", "", date)[:40]
        if row.get(image):
            hits.append(Hit(title, str(row[image]), f"On the page {page}", date))
        elif page:
            hits.append(Hit(title, page, str(row.get(snippet) or ""), date))
    return hits[:HITS]
