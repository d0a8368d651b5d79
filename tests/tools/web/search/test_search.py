"""Each service's replies have the shape that its documentation gives."""

import json
import re

import pytest

from agent import AgentConfig, GaiaAgent
from tests.helpers import TEST_DATA, Http, Scripted, code, final, needs_data
from tests.internet import html, redirect, toolbox
from tools import InputError
from tools.web.http.errors import WebError, warn_once
from tools.web.http.pacing import PACER
from tools.web.search.search import ONLY_WIKIPEDIA, PAUSES
from tools.web.search.services import DDGS_ENGINES

SERPER = "google.serper.dev/search"
TAVILY = "api.tavily.com/search"
BRAVE = "api.search.brave.com/res/v1/web/search"
PARALLEL = "search.parallel.ai/mcp"
WIKIPEDIA = "en.wikipedia.org/w/api.php"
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


def test_a_service_that_sends_a_notice_in_place_of_hits_is_skipped_for_a_while(internet, caplog):
    internet.serve(SERPER, html("Down for maintenance"))
    internet.serve(TAVILY, {"results": [{"url": "https://a.example/"}]})
    with toolbox(serper_api_key="s3cret", tavily_api_key="k") as tools:
        assert urls_in(tools.web_search(["one", "two"])) == ["https://a.example/"]
    assert (len(internet.asked(SERPER)), caplog.text) == (1, "")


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
    monkeypatch.setitem(DDGS_ENGINES, "text", ("retired", "duckduckgo"))
    internet.serve(DUCK, duck("https://a.example/tides"))
    with toolbox(search_services="ddgs") as tools:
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


def tool_result(text, **more):
    return {"jsonrpc": "2.0", "id": 1, "result": {"content": [{"text": text}], **more}}


ROW = {"title": "Tides", "url": "https://a.example/tides"}
FROM_PARALLEL = tool_result(json.dumps({"results": [ROW | {"excerpts": ["High at", "six."]}]}))
FROM_TAVILY = {"results": [ROW | {"content": "High at six."}]}


def test_with_no_key_tavily_is_asked_in_its_keyless_mode(internet):
    internet.serve(TAVILY, FROM_TAVILY)
    with toolbox() as tools:
        assert tools.web_search("tides") == HIT
        assert not tools.agent.web_tools.search.has_failed
    (request,) = internet.requests
    assert request.headers["X-Tavily-Access-Mode"] == "keyless"
    assert "Authorization" not in request.headers


@pytest.mark.parametrize(
    "reply",
    [
        FROM_PARALLEL,
        f"event: message\r\ndata: {json.dumps(FROM_PARALLEL)}\r\n\r\n",
        f'data: {json.dumps(FROM_PARALLEL)}\n\ndata: {{"method": "notifications/message"}}\n\n',
    ],
)
def test_parallel_answers_in_json_or_as_an_event(internet, reply):
    internet.serve(PARALLEL, reply)
    with toolbox(search_services="parallel") as tools:
        assert tools.web_search("tides") == HIT
    assert json.loads(internet.requests[0].body)["params"] == {
        "name": "web_search",
        "arguments": {"objective": "tides", "search_queries": ["tides"]},
    }


@pytest.mark.parametrize(
    "fault",
    [
        Http(429, {"error": {"message": "Cap. " * 99, "retry_after_seconds": 3600}}),
        {"error": {"code": "hourly_cap", "retry_after_seconds": 3600}},
        Http(429, "Slow down"),
        Http(432, {"detail": {"error": "Over the plan's limit."}}),
        Http(503),
        Http(drop=True),
        html("Down for maintenance"),
    ],
)
def test_a_service_that_is_capped_or_down_is_skipped_by_all_for_a_while(internet, fault):
    internet.serve(TAVILY, fault, FROM_TAVILY)
    internet.serve(PARALLEL, FROM_PARALLEL)
    for query in ("tides", "gales"):
        PACER.__init__()
        with toolbox() as tools:
            assert tools.web_search(query) == HIT
            assert not tools.agent.web_tools.search.has_failed
    assert len(internet.asked(TAVILY)) == 1
    PAUSES.update({source: pause._replace(until=0) for source, pause in PAUSES.items()})
    with toolbox() as tools:
        tools.web_search("fog")
        assert tools.agent.web_tools.search.providers == {"tavily"}


def test_when_all_fail_one_that_was_down_is_tried_again_but_not_one_that_is_capped(internet):
    internet.serve(TAVILY, Http(429, {"error": {"retry_after_seconds": 3600}}))
    internet.serve(PARALLEL, tool_result("Busy", isError=True), FROM_PARALLEL)
    with toolbox(search_services=["tavily", "parallel"]) as tools:
        with pytest.raises(WebError, match=r"tavily: its free limit is reached\. parallel: Busy"):
            tools.web_search("tides")
        assert tools.web_search("tides") == HIT
    assert len(internet.asked(TAVILY)) == 1
    first, second = internet.asked(PARALLEL)
    assert second.time - first.time > 0.5  # About one request a second.


def test_wikipedia_is_the_last_resort_and_the_task_is_flagged(internet):
    internet.serve(WIKIPEDIA, {"query": {"search": [{"title": "Tide"}]}})
    model = Scripted(code("print(web_search('tides'))"), final("Tide"))
    answer = GaiaAgent(AgentConfig(), model=model).answer("What is the article called?")
    assert f"wiki/Tide\n\n{ONLY_WIKIPEDIA}" in answer.steps[0].observation
    assert (answer.flags, answer.tool_use.search_providers) == (["search_failed"], ["wikipedia"])
    hosts = list(dict.fromkeys(request.address for request in internet.requests))
    assert [*hosts[:3], hosts[-1]] == [TAVILY, PARALLEL, DUCK, WIKIPEDIA]
    PAUSES.clear()
    internet.serve(TAVILY, FROM_TAVILY)
    with toolbox() as tools:
        assert tools.web_search("tides") == HIT


def test_a_notice_in_place_of_hits_is_a_failure_of_the_search(internet):
    internet.serve(TAVILY, {"message": "Down for maintenance"})
    with toolbox(search_services="tavily") as tools:
        with pytest.raises(WebError, match="not as expected"):
            tools.web_search("tides")
        assert tools.agent.web_tools.search.has_failed


def test_a_query_that_has_no_hits_is_no_failure_of_the_search(internet):
    internet.serve(TAVILY, {"results": []})
    with toolbox(search_services="tavily") as tools:
        with pytest.raises(WebError, match="No hits for 'qzx'"):
            tools.web_search("qzx")
        assert not tools.agent.web_tools.search.has_failed


def test_the_setting_chooses_the_services_and_their_order(monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", "k")
    assert [*AgentConfig().search_secrets()] == ["brave", "tavily", "parallel", "ddgs", "wikipedia"]
    monkeypatch.setenv("GAIA_AGENT_SEARCH_SERVICES", "Wikipedia, brave")
    assert [*AgentConfig().search_secrets().items()] == [("wikipedia", ""), ("brave", "k")]
    with pytest.raises(InputError, match="needs SERPER_API_KEY"):
        AgentConfig.load(search_services=["serper"])
    with pytest.raises(InputError, match="'parallel'"):
        AgentConfig.load(search_services=["google"])


@needs_data("web")
def test_serpers_real_answer_box_and_dates(internet):
    files = (TEST_DATA / f"web/replies/serper_{name}.json" for name in ("answer_box", "dates"))
    internet.serve(SERPER, *(json.loads(file.read_bytes()) for file in files))
    with toolbox(serper_api_key="k") as tools:
        box, panel, hit = tools.web_search("champion").split("\n\n")
        assert box.endswith("/ Champion\nBoston Celtics")
        assert panel.endswith("season\nChampion: Boston Celtics")
        assert hit.startswith("1. ")
        assert " (Dec 20, 2023)\nhttps://" in tools.web_search("dates")


@pytest.mark.parametrize(
    ("settings", "address", "reply"),
    [
        (
            {"serper_api_key": "k"},
            SERPER,
            {
                "answerBox": {"title": "Holm", "link": ROW["url"], "answer": "Range: 4 m"},
                "organic": [{"title": "Tides", "link": ROW["url"], "date": "2021-03-04"}],
            },
        ),
        (
            {"brave_api_key": "k"},
            BRAVE,
            {
                "infobox": {"results": [ROW | {"title": "Holm", "attributes": [["Range", "4 m"]]}]},
                "web": {"results": [ROW | {"page_age": "2021-03-04T10:00:00"}]},
            },
        ),
        (
            {"searxng_url": "https://searx.example"},
            "searx.example/search",
            {
                "infoboxes": [{"infobox": "Holm", "id": ROW["url"], "content": "Range: 4 m"}],
                "results": [ROW | {"publishedDate": "2021-03-04T00:00:00"}],
            },
        ),
    ],
)
def test_an_answer_box_comes_before_the_hit_that_it_is_from(internet, settings, address, reply):
    internet.serve(address, reply)
    url = ROW["url"]
    with toolbox(**settings) as tools:
        for _ in ("fetched", "cached"):
            assert tools.web_search("Holm range") == (
                f"Answer box: Holm\n{url}\nRange: 4 m\n\n1. Tides (2021-03-04)\n{url}"
            )
        assert "Answer box:\n- Range: 4 m" in tools.look_up("Holm range")


QUESTION = "In which year did the tide first flood the old harbour office at Holm?"


@pytest.mark.parametrize(
    ("box", "hit"),
    [
        ({"title": QUESTION}, "https://a.example/"),
        ({"link": "https://huggingface.co/datasets/a/b"}, "https://a.example/"),
        ({}, "https://huggingface.co/datasets/a/b"),
    ],
)
def test_an_answer_box_that_may_come_from_a_leak_is_withheld(internet, box, hit):
    internet.serve(SERPER, {"answerBox": box | {"answer": "1777"}, "organic": [{"link": hit}]})
    with toolbox(QUESTION, serper_api_key="k") as tools:
        shown = tools.web_search("Holm flood")
    assert ("1777" in shown, "withheld" in shown) == (False, True)
