"""The search services. Each function asks one of them for one query, and returns its hits."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from requests.utils import get_environ_proxies

from tools.base.waiting import within
from tools.web.http.client import Web
from tools.web.http.errors import WebError
from tools.web.http.pacing import PACER, Rate
from tools.web.http.transport import ca_bundle
from tools.web.pages.hits import Hit

HITS = 10
KEYLESS_RATE = Rate(1, 1)
# Follow no redirects, because `requests` would send the API key's header to the new address.
_KEYED: dict[str, Any] = {"allow_redirects": False}


def serper(web: Web, key: str, query: str, kind: str) -> list[Hit]:
    route, field = ("search", "organic") if kind == "text" else (kind, kind)
    url, headers = f"https://google.serper.dev/{route}", {"X-API-KEY": key}
    found = web.request("POST", url, json={"q": query}, headers=headers, **_KEYED).json()
    return _hits(found.get(field), "link", "snippet", "imageUrl" if kind == "images" else "")


def tavily(web: Web, key: str, query: str, kind: str) -> list[Hit]:
    if kind != "text":
        return []
    body, headers = {"query": query[:400], "max_results": HITS}, {"Authorization": f"Bearer {key}"}
    reply = web.request(
        "POST", "https://api.tavily.com/search", json=body, headers=headers, **_KEYED
    )
    return _hits(reply.json().get("results"), "url", "content")


def brave(web: Web, key: str, query: str, kind: str) -> list[Hit]:
    params = {"q": " ".join(query.split()[:50])[:400]}
    params |= {"text_decorations": "false"} if kind == "text" else {}
    url = f"https://api.search.brave.com/res/v1/{'web' if kind == 'text' else kind}/search"
    headers = {"X-Subscription-Token": key, "Accept": "application/json"}
    found = web.request("GET", url, params=params, headers=headers, **_KEYED).json()
    rows = (found.get("web") or found).get("results") or []
    rows = [row | {"image": (row.get("properties") or {}).get("url")} for row in rows]
    return _hits(rows, "url", "description", "image" if kind == "images" else "")


def searxng(web: Web, address: str, query: str, kind: str) -> list[Hit]:
    params = {"q": query, "format": "json"} | ({} if kind == "text" else {"categories": kind})
    url = f"{address.rstrip('/').removesuffix('/search')}/search"
    found = web.request("GET", url, params=params, trusted=True).json()
    hits = _hits(found.get("results"), "url", "content", "img_src" if kind == "images" else "")
    if not hits and found.get("unresponsive_engines"):
        raise WebError(f"its engines did not respond: {found['unresponsive_engines']}")
    return hits


def keyless(web: Web, backend: str, query: str, kind: str) -> list[Hit]:
    """Search with ddgs. It scrapes with its own HTTP client, so only our rate limit applies."""
    from ddgs import DDGS
    from ddgs.engines import ENGINES
    from ddgs.exceptions import DDGSException

    # A release of ddgs may disable an engine. Given such a name, it would ask all the others.
    if backend not in ENGINES.get(kind, {}):
        return []
    PACER.wait_turn(backend, {backend: KEYLESS_RATE}, web.check)
    proxies = get_environ_proxies("https://duckduckgo.com")
    # Create a new DDGS for each query, since its engines keep state.
    engine = DDGS(proxies.get("https") or proxies.get("all"), timeout=10, verify=ca_bundle())
    ask = partial(getattr(engine, kind), query, backend=backend, max_results=HITS)
    try:
        rows = within(web.timeout, ask, web.check)
    except (DDGSException, TimeoutError) as error:
        if "No results" in str(error):
            return []
        raise WebError("it could not be reached") from error
    fields = {"images": ("url", "", "image"), "videos": ("content", "description", "")}
    return _hits(rows, *fields.get(kind, ("href", "body", "")))


def _hits(rows: Iterable[Any] | None, url: str, snippet: str, image: str = "") -> list[Hit]:
    """Turn rows into hits. The other arguments name a row's fields, which may be missing."""
    hits = []
    for row in rows or ():
        title, page = str(row.get("title") or ""), str(row.get(url) or "")
        if row.get(image):
            hits.append(Hit(title, str(row[image]), f"On the page {page}"))
        elif page:
            hits.append(Hit(title, page, str(row.get(snippet) or "")))
    return hits[:HITS]
