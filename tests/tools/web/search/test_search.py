"""Each service's replies have the shape that its documentation gives."""

import json
import re

import pytest

from agent import AgentConfig
from tests.helpers import Http
from tests.internet import html, redirect, toolbox
from tools import InputError
from tools.web.http.errors import WebError, warn_once

SERPER = "google.serper.dev/search"
TAVILY = "api.tavily.com/search"
BRAVE = "api.search.brave.com/res/v1/web/search"
DUCK = "html.duckduckgo.com/html/"
STARTPAGE = "www.startpage.com/sp/search"
HIT = "1. Tides\nhttps://a.example/tides\nHigh at six."


def duck(*urls):
    hit = '<div class="body"><h2>Tides</h2><a href="{}">High at six.</a></div>'
    return html("".join(map(hit.format, urls)))


def serve_startpage(internet, *urls):
    hit = '<div class="result css-1"><a href="{}"><h2>Tides</h2></a><p>High at six.</p></div>'
    internet.serve("www.startpage.com/", html("<p>Search</p>"))
    internet.serve(STARTPAGE, html("".join(map(hit.format, urls))))


def urls_in(text):
    return re.findall(r"(?m)^https?://\S+", text)


@pytest.fixture(autouse=True)
def fresh_warnings():
    warn_once.cache_clear()


def test_serper(internet, monkeypatch):
    monkeypatch.setenv("SERPER_API_KEY", "s3cret")
    hit = {"title": "Tides", "link": "https://a.example/tides", "snippet": "High at six."}
    internet.serve(SERPER, {"organic": [hit, {"link": "https://b.example/"}, {"title": "None"}]})
    with toolbox() as tools:
        assert tools.web_search('tides "at Holm" & more') == f"{HIT}\n\n2. \nhttps://b.example/"
    (request,) = internet.requests
    assert json.loads(request.body) == {"q": 'tides "at Holm" & more'}
    assert request.headers["X-API-KEY"] == "s3cret"
    assert "s3cret" not in str(AgentConfig().public())


def test_fewer_hits_and_a_kind_in_the_singular(internet):
    hits = [
        {"url": f"https://a.example/{n}", "img_src": f"https://a.example/{n}"} for n in range(9)
    ]
    internet.serve("searx.example/search", {"results": hits})
    with toolbox(searxng_url="https://searx.example") as tools:
        assert tools.web_search("tides", kind="image", max_results=2).count("\n\n") == 1
    assert internet.requests[0].query["categories"] == "images"


def test_tavily(internet):
    hit = {"title": "Tides", "url": "https://a.example/tides", "content": "High at\nsix."}
    internet.serve(TAVILY, {"results": [hit]})
    with toolbox(tavily_api_key="k") as tools:
        assert tools.web_search("tides") == HIT
    assert internet.requests[0].headers["Authorization"] == "Bearer k"


def test_brave(internet):
    hit = {"title": "Tides", "url": "https://a.example/tides", "description": "High at six."}
    internet.serve(BRAVE, {"web": {"results": [hit]}})
    with toolbox(brave_api_key="k") as tools:
        assert tools.web_search("tide " * 80) == HIT
    (request,) = internet.requests
    assert request.query == {"q": " ".join(["tide"] * 50), "text_decorations": "false"}
    assert request.headers["X-Subscription-Token"] == "k"


def test_searxng_may_be_on_this_machine(internet):
    hit = {"title": "Tides", "url": "https://a.example/tides", "content": "High at six."}
    internet.serve(f"{internet.url}/search", {"results": [hit]})
    with toolbox(searxng_url=internet.url) as tools:
        assert tools.web_search("tides") == HIT
    assert internet.requests[0].query == {"q": "tides", "format": "json"}


@pytest.mark.parametrize(
    ("fault", "is_final"),
    [
        (Http(403, {"message": "Unauthorized: s3cret"}), True),
        (Http(400, {"message": "Not enough credits"}), True),
        (Http(400, {"message": "Query pattern not allowed for free accounts"}), False),
        ({"searchParameters": {}}, False),
        ({"organic": "?"}, False),
        (html("Down for maintenance"), False),
        (redirect("https://elsewhere.example/"), False),
    ],
)
def test_a_service_that_fails_gives_way_to_the_next(internet, caplog, fault, is_final):
    internet.serve(SERPER, fault)
    internet.serve(TAVILY, {"results": [{"url": "https://a.example/"}]})
    with toolbox(serper_api_key="s3cret", tavily_api_key="k") as tools:
        assert urls_in(tools.web_search(["one", "two"])) == ["https://a.example/"]
        assert tools.agent.web_tools.search.providers == {"tavily"}
    assert len(internet.asked(SERPER)) == (1 if is_final else 2)
    assert ("goes on without serper" in caplog.text) == is_final
    assert "s3cret" not in caplog.text
    assert not internet.asked("elsewhere")


def test_keyless_engines_are_merged_and_cached(internet):
    internet.serve(DUCK, duck("https://a.example/1", "https://a.example/2"))
    serve_startpage(internet, "http://www.a.example/2/?utm_source=x", "https://a.example/3")
    with toolbox() as tools:
        found = tools.web_search("tides")
        assert tools.agent.web_tools.search.providers == {"ddgs/duckduckgo", "ddgs/startpage"}
    assert [url.partition("example/")[2][0] for url in urls_in(found)] == ["1", "2", "3"]
    asked = len(internet.requests)
    with toolbox() as tools:
        assert tools.web_search("  tides ") == found
    assert len(internet.requests) == asked


def test_a_keyless_engine_that_throttles_is_passed_over(internet):
    internet.serve(DUCK, Http(429))
    serve_startpage(internet, "https://a.example/tides")
    with toolbox() as tools:
        assert tools.web_search("tides") == HIT
    assert internet.asked(DUCK)


def test_an_engine_that_ddgs_has_disabled_is_skipped(internet, monkeypatch):
    monkeypatch.setattr("tools.web.search.search.KEYLESS", {"text": ("retired", "duckduckgo")})
    internet.serve(DUCK, duck("https://a.example/tides"))
    with toolbox() as tools:
        assert tools.web_search("tides") == HIT
        assert tools.agent.web_tools.search.providers == {"ddgs/duckduckgo"}
    assert internet.requests == internet.asked(DUCK)


def test_no_results_is_explained_and_not_cached(internet):
    down = {"results": [], "unresponsive_engines": [["bing", "timeout"]]}
    internet.serve("searx.example/search", down, {"results": [{"url": "https://a.example/"}]}, down)
    with toolbox(searxng_url="https://searx.example/") as tools:
        with pytest.raises(WebError, match=r"did not respond.*throttling.*wikipedia_search"):
            tools.web_search("tides")
        found = tools.web_search(["tides", "gales"])
    assert urls_in(found) == ["https://a.example/"]
    assert "No hits for 'gales'" in found


def test_images_and_videos(internet):
    image = {"title": "Pier", "imageUrl": "https://a.example/p.jpg", "link": "https://a.example/"}
    internet.serve("google.serper.dev/images", {"images": [image]})
    internet.serve("duckduckgo.com/", html('vqd="4-1"'))
    video = {"title": "Gale", "content": "https://a.example/v", "description": "At sea."}
    internet.serve("duckduckgo.com/v.js", Http(403), {"results": []}, {"results": [video]})
    with toolbox(serper_api_key="k") as tools:
        assert tools.web_search("pier", "images") == (
            "1. Pier\nhttps://a.example/p.jpg\nOn the page https://a.example/"
        )
        assert tools.web_search("gale", kind="videos") == "1. Gale\nhttps://a.example/v\nAt sea."


@pytest.mark.parametrize("args", [[" "], [[]], [list("abcdefghi")], ["tides", "maps"]])
def test_bad_queries_are_refused(internet, args):
    with toolbox() as tools, pytest.raises(InputError):
        tools.web_search(*args)
    assert internet.requests == []
