"""Serve a file of invented pages as web sites, a search engine, Wikipedia's API and YouTube."""

import json
import os
import random
import re
import socket
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock
from urllib.parse import quote

from tests.internet import Internet, Request, html
from tools.base.settings import package_data
from tools.text.ranking import scores

SEARCH = "https://search.example"
_SUBJECTS = ("Visitors", "Local people", "The council", "Early settlers", "Volunteers", "Traders")
_ACTIONS = ("repaired", "described", "counted", "painted", "argued about", "raised money for")
_THINGS = ("the harbour wall", "the island road", "the old ferry", "the town hall", "the museum")


@contextmanager
def loopback_web() -> Iterator[Internet]:
    """Send every web request, and every search, to one server on loopback."""
    no_names = partial(socket.getaddrinfo, flags=socket.AI_NUMERICHOST)  # No DNS server is asked.
    with tempfile.TemporaryDirectory() as folder, mock.patch("socket.getaddrinfo", no_names):
        authority = Path(folder, "authority.pem")
        with closing(Internet(authority)) as internet:
            variables = dict.fromkeys(("http_proxy", "https_proxy"), internet.url) | {
                "no_proxy": "127.0.0.1,localhost",
                "REQUESTS_CA_BUNDLE": str(authority),
                "GAIA_AGENT_SEARXNG_URL": SEARCH,
                "GAIA_AGENT_SEARCH_SERVICES": "searxng",
                "GAIA_AGENT_WEB_CACHE_DAYS": "0",
                "GAIA_AGENT_CONTACT": "benchmark@example.org",
            }
            with mock.patch.dict(os.environ, variables):
                yield internet


def serve(internet: Internet, file: str) -> None:
    web = package_data(__file__, file)
    texts = {}
    for url, page in web["pages"].items():
        body = f"<h1>{page['title']}</h1>{_filled(page['body'])}"
        internet.serve(url, html(body, f"<title>{page['title']}</title>"))
        texts[url] = page["title"], _plain(body)
    for title, revisions in web["wikipedia"].items():
        url = f"https://en.wikipedia.org/wiki/{quote(title.replace(' ', '_'))}"
        body = _filled(revisions[max(revisions)])
        internet.serve(url, html(body, f"<title>{title} - Wikipedia</title>"))
        texts[url] = title, _plain(body)
    internet.serve(f"{SEARCH}/search", partial(_search, texts))
    internet.serve("en.wikipedia.org/w/api.php", partial(_wikipedia, web["wikipedia"]))
    internet.serve("www.youtube.com/watch", partial(_watch_page, web["videos"]))
    internet.serve(
        "www.youtube.com/youtubei/v1/player",
        lambda request: _player(web["videos"], json.loads(request.body)["videoId"]),
    )
    internet.serve("www.youtube.com/api/timedtext", partial(_transcript, web["videos"]))


def _filled(body: str) -> str:
    """The filler has the pages' own nouns, and years and numbers that could pass for answers."""
    dice = random.Random(body)

    def sentence() -> str:
        words = " ".join(map(dice.choice, (_SUBJECTS, _ACTIONS, _THINGS)))
        return f"{words} in {dice.randint(1750, 2020)}, with {dice.randint(3, 900)} helpers."

    def paragraphs(_: object) -> str:
        return "".join(f"<p>{' '.join(sentence() for _ in range(4))}</p>" for _ in range(8))

    return re.sub(r"\{filler\}", paragraphs, body)


def _plain(body: str) -> str:
    return " ".join(re.sub("<[^>]*>", " ", body).split())


def _search(texts: dict[str, tuple[str, str]], request: Request) -> Any:
    """In SearXNG's form. A snippet is the start of its page, so it seldom holds the answer."""
    points = scores(request.query["q"], [(text, title) for title, text in texts.values()])
    ranked = sorted(zip(points, texts, strict=True), reverse=True)[:8]
    hits = [(url, *texts[url]) for _, url in ranked]
    return {
        "results": [{"url": u, "title": title, "content": text[:150]} for u, title, text in hits]
    }


def _wikipedia(articles: dict[str, dict[str, str]], request: Request) -> Any:
    query = request.query
    saved = [(title, day) for title, days in articles.items() for day in days]
    if words := query.get("srsearch"):
        titles = list(articles)
        points = scores(words, [(title, "") for title in titles])
        found = [{"title": title} for title, score in zip(titles, points, strict=True) if score]
        return {"query": {"search": found}}
    wanted = (query.get("titles") or query.get("page") or "").replace("_", " ")
    own = [number for number, (title, _) in enumerate(saved, 1) if title == wanted]
    if query["action"] == "query":
        old = [number for number in own if saved[number - 1][1] <= query.get("rvstart", "9")]
        revisions = [{"revid": n, "timestamp": f"{saved[n - 1][1]}T12:00:00Z"} for n in old[::-1]]
        return {"query": {"pages": [{"revisions": revisions[:1], "missing": not own}]}}
    if not (number := int(query.get("oldid") or max(own, default=0))):
        return {"error": {"code": "missingtitle"}}
    title, day = saved[number - 1]
    text = _filled(articles[title][day])
    return {"parse": {"title": title, "revid": number, "text": text, "wikitext": _plain(text)}}


def _player(videos: dict[str, list[str]], video: str) -> Any:
    address = f"https://www.youtube.com/api/timedtext?v={video}"
    track = {"baseUrl": address, "name": {"runs": [{"text": "English"}]}, "languageCode": "en"}
    return {
        "playabilityStatus": {"status": "OK"},
        "videoDetails": {"videoId": video, "title": videos[video][0]},
        "captions": {"playerCaptionsTracklistRenderer": {"captionTracks": [track]}},
    }


def _watch_page(videos: dict[str, list[str]], request: Request) -> Any:
    player = json.dumps(_player(videos, request.query["v"]))
    return html(
        f'<script>"INNERTUBE_API_KEY": "k"; var ytInitialPlayerResponse = {player};</script>'
    )


def _transcript(videos: dict[str, list[str]], request: Request) -> str:
    lines = enumerate(videos[request.query["v"]][1:])
    texts = "".join(f'<text start="{20 * number}" dur="5">{line}</text>' for number, line in lines)
    return f"<transcript>{texts}</transcript>"
