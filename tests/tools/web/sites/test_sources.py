"""Wikipedia, the Wayback Machine, arXiv and YouTube, with made-up content in their real shapes."""

import io
import json
from typing import ClassVar

import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.helpers import Http
from tests.internet import html, redirect, toolbox
from tools import InputError
from tools.web.http.errors import WebError
from tools.web.http.pacing import PACER
from tools.web.pages.dates import period


@pytest.mark.parametrize(
    ("value", "first", "last"),
    [
        (2019, "2019-01-01 00:00:00", "2019-12-31 23:59:59"),
        ("2020-2", "2020-02-01 00:00:00", "2020-02-29 23:59:59"),
        ("2019/07/04", "2019-07-04 00:00:00", "2019-07-04 23:59:59"),
        ("July 2019", "2019-07-01 00:00:00", "2019-07-31 23:59:59"),
        ("4th of July, 2019", "2019-07-04 00:00:00", "2019-07-04 23:59:59"),
        ("Aug. 1, 2019", "2019-08-01 00:00:00", "2019-08-01 23:59:59"),
        ("2019-07-04 10:20 UTC", "2019-07-04 10:20:00", "2019-07-04 10:20:59"),
        ("2019-07-04T10:20:30.5+02:00", "2019-07-04 08:20:30", "2019-07-04 08:20:30"),
        ("2019-07-04T10:20:30Z", "2019-07-04 10:20:30", "2019-07-04 10:20:30"),
    ],
)
def test_a_date_is_a_period(value, first, last):
    assert tuple(map(str, period(value))) == (first, last)


@pytest.mark.parametrize("value", ["19-07-04", "July", "2019-13", "04/07/2019", "19"])
def test_a_date_that_is_unclear_is_refused(value):
    with pytest.raises(InputError, match="like 2019"):
        period(value)


class TestWikipedia:
    API = "en.wikipedia.org/w/api.php"
    REVISIONS = (
        (11, "2019-05-01T08:00:00Z"),
        (12, "2022-12-31T22:00:00Z"),
        (13, "2024-01-02T00:00:00Z"),
    )

    def wiki(self, request):
        query = request.query
        if query.get("list") == "search":
            hit = {
                "title": "Holm (island)",
                "snippet": '<span class="searchmatch">Holm</span> &amp; Ness',
            }
            return {"query": {"search": [hit] if "Holm" in query["srsearch"] else []}}
        if query["action"] == "parse":
            if query.get("page") == "Nowhere":
                return {
                    "error": {
                        "code": "missingtitle",
                        "info": "The page you specified doesn't exist.",
                    }
                }
            revid = int(query.get("oldid", 13))
            text = (
                f'<table class="infobox"><tr><th>People</th><td>{revid}00</td></tr></table>'
                '<p>Near <a href="/wiki/Ness">Ness</a>. <a href="https://a.example/">Census</a></p>'
            )
            return {
                "parse": {"title": "Holm", "revid": revid, "text": text, "wikitext": "[[Ness]]"}
            }
        if query["titles"] == "Nowhere":
            return {"query": {"pages": [{"title": "Nowhere", "missing": True}]}}
        revisions = [{"revid": revid, "timestamp": time} for revid, time in self.REVISIONS]
        if query["rvdir"] == "older":
            found, more = [r for r in revisions if r["timestamp"] <= query["rvstart"]][-1:], {}
        elif "rvcontinue" in query:
            found, more = revisions[2:], {}
        else:
            found, more = revisions[:2], {"continue": {"rvcontinue": "13", "continue": "||"}}
        return {
            "query": {"pages": [{"title": "Holm"} | ({"revisions": found} if found else {})]}
        } | more

    @pytest.fixture
    def tools(self, internet):
        internet.serve(self.API, self.wiki)
        with toolbox() as tools:
            yield tools

    def test_search(self, tools):
        assert tools.wikipedia_search("Holm") == (
            "1. Holm (island)\nhttps://en.wikipedia.org/wiki/Holm_(island)\nHolm & Ness"
        )
        with pytest.raises(WebError, match="fewer words"):
            tools.wikipedia_search("Atlantis")

    def test_a_page_has_its_infobox(self, tools):
        page = tools.wikipedia_page("https://en.m.wikipedia.org/wiki/Holm#People", language="de")
        assert "| People | 1300 |" in page
        assert "Near Ness. [Census](https://a.example/)" in page
        assert "templates" not in page
        assert tools.wikipedia_page("Holm", wikitext=True, whole=True) == "[[Ness]]"

    def test_a_page_as_of_a_date(self, tools):
        page = tools.wikipedia_page("Holm", 2022)
        assert "| People | 1200 |" in page
        assert "saved 2022-12-31T22:00:00Z" in page
        assert "today's templates" in page
        with pytest.raises(WebError, match="no revision that old"):
            tools.wikipedia_page("Holm", "2018-06")

    def test_a_given_revision(self, tools):
        for path in ("wiki/Holm?oldid=11", "w/index.php?oldid=11", "wiki/Special:PermanentLink/11"):
            assert "| People | 1100 |" in tools.wikipedia_page(f"https://en.wikipedia.org/{path}")
        assert "today's templates" in tools.wikipedia_page("Holm", language="EN", revision=11)

    def test_history_follows_continuations(self, tools, internet):
        found = tools.wikipedia_history("Holm", start="2019", end="2024-01")
        assert (found["count"], found["complete"], found["revisions"][2]["revid"]) == (3, True, 13)
        query = internet.requests[0].query
        assert (query["rvstart"], query["rvend"]) == (
            "2019-01-01T00:00:00Z",
            "2024-01-31T23:59:59Z",
        )

    def test_faults(self, tools, internet, tmp_path):
        for date in ("", "2020"):
            with pytest.raises(WebError, match="Use wikipedia_search"):
                tools.wikipedia_page("Nowhere", date)
        assert not (tmp_path / "web-cache").exists()
        with pytest.raises(InputError, match="language"):
            tools.wikipedia_page("Holm", language="a.example/")
        internet.serve(self.API, Http(429, "", {"Retry-After": 1}), self.wiki, Http(403))
        assert "Holm" in tools.wikipedia_search("Holm")
        with pytest.raises(WebError, match=r"403.*wayback"):
            tools.wikipedia_page("Holm")


class TestWayback:
    CAPTURE: ClassVar = {
        "Content-Type": "text/html",
        "Memento-Datetime": "Tue, 03 Sep 2019 08:00:00 GMT",
    }
    CDX = "web.archive.org/cdx/search/cdx"

    @pytest.fixture
    def tools(self, internet, monkeypatch):
        monkeypatch.setattr(PACER, "wait_turn", lambda *_: None)
        internet.serve(
            self.CDX, [["timestamp", "original"], ["20190710120000", "http://a.example/"]]
        )
        moved = "https://web.archive.org/web/20190903080000id_/http://a.example/home/"
        internet.serve("web.archive.org/web/20190710120000id_/http://a.example/", redirect(moved))
        internet.serve(
            moved,
            Http(200, html('<p>Soup is 4 pounds. <a href="menu">Menu</a>').body, self.CAPTURE),
        )
        with toolbox() as tools:
            yield tools

    def test_the_capture_has_the_date_that_it_really_has(self, tools, internet):
        page = tools.wayback("a.example", "2019-07")
        assert "capture of 2019-09-03 08:00 UTC, the nearest to 2019-07 but NOT within it" in page
        assert "Soup is 4 pounds. [Menu](http://a.example/home/menu)" in page
        query = internet.requests[0].query
        assert (query["closest"][:8], query["sort"]) == ("20190716", "closest")
        assert "NOT" not in tools.wayback("a.example", 2019)

    def test_visit_page_knows_an_archive_address(self, tools):
        page = tools.visit_page("https://web.archive.org/web/2019/http://a.example/")
        assert page.startswith("Wayback Machine capture of 2019-09-03")

    @pytest.mark.parametrize("reply", ["", html("Temporarily offline"), Http(503)])
    def test_without_the_index(self, tools, internet, reply):
        internet.serve(self.CDX, reply)
        wanted = "web.archive.org/web/20190704115959id_/https://doi.org/10.1234/tide"
        internet.serve(wanted, redirect("/web/20190710120000id_/http://a.example/"))
        assert "capture of 2019-09-03" in tools.wayback("10.1234/tide", "2019-07-04")
        with pytest.raises(WebError, match=r"no capture.*web_search"):
            tools.wayback("b.example")

    @pytest.mark.parametrize("status", [404, 429])
    def test_an_archived_failure_is_the_sites_on_that_date(self, tools, internet, status):
        address = "web.archive.org/web/20190710120000id_/http://a.example/"
        internet.serve(address, Http(status, "<p>No.", self.CAPTURE))
        with pytest.raises(
            WebError, match=rf"2019-09-03.*site then answered {status}.*another date"
        ):
            tools.wayback("a.example", 2019)
        assert len(internet.asked(address)) == 1

    def test_the_archives_own_notice_is_no_capture_and_is_not_cached(self, tools, internet):
        notice = html(f"{'<a href=/texts>Books</a> ' * 400}<p>This URL has been excluded.")
        address = "web.archive.org/web/20190710120000id_/http://a.example/"
        internet.serve(address, notice, Http(200, "<p>Soup is 5 pounds.", self.CAPTURE))
        with pytest.raises(WebError, match=r"no capture: This URL has been excluded\."):
            tools.wayback("a.example", 2019)
        assert "5 pounds" in tools.wayback("a.example", 2019)

    def test_the_date_is_noted_when_code_gets_the_bare_text(self, tools):
        research = tools.agent.web_tools
        assert tools.wayback("a.example", 2015, raw=True).startswith("<!doctype")
        assert "capture of 2019-09-03" in research.take_notes()
        assert research.take_notes() == ""


class TestArxiv:
    API = "export.arxiv.org/api/query"
    ENTRY = """<entry><id>http://arxiv.org/abs/2301.01234v1</id><title>Tides of
        small islands</title><summary>We measure them.</summary>
        <published>2023-01-03T10:00:00Z</published><updated>2023-01-03T10:00:00Z</updated>
        <author><name>The Tide Group</name></author></entry>"""

    def feed(self, entries):
        return f"""<feed xmlns="http://www.w3.org/2005/Atom">
            <totalResults xmlns="http://a9.com/-/spec/opensearch/1.1/">41</totalResults>
            {entries}</feed>"""

    def test_a_refused_query_gets_the_reason(self, internet):
        error = "<entry><id>https://arxiv.org/api/errors#x</id><title>Error</title>"
        feed = self.feed(f"{' ' * 400}{error}<summary>start must be an integer</summary></entry>")
        internet.serve(self.API, Http(400, feed, {"Content-Type": "application/atom+xml"}))
        with toolbox() as tools, pytest.raises(WebError, match="arXiv says: start must be an"):
            tools.arxiv_search("tides")

    def test_search_by_date(self, internet):
        internet.serve(self.API, self.feed(self.ENTRY))
        with toolbox() as tools:
            found = tools.arxiv_search('tides of "small islands"', "2023-01", "2023-02")
        assert found.startswith("41 papers match")
        assert "1. Tides of small islands\nhttps://arxiv.org/abs/2301.01234v1\n" in found
        assert internet.requests[0].query["search_query"] == (
            '(all:tides AND all:"small islands") AND submittedDate:[202301010000 TO 202302282359]'
        )

    @pytest.mark.parametrize(
        ("query", "sent"),
        [
            ("(gulls OR terns) NOT cod", "(all:gulls OR all:terns) ANDNOT all:cod"),
            ("Noether's X-ray", 'all:Noether AND all:"X-ray"'),
            ('au:"O\'Dell" tides cat:math.HO', 'au:"O\'Dell" AND all:tides AND cat:math.HO'),
        ],
    )
    def test_queries(self, internet, query, sent):
        internet.serve(self.API, self.feed(self.ENTRY))
        with toolbox() as tools:
            tools.arxiv_search(query)
        assert internet.requests[0].query["search_query"] == sent

    @pytest.mark.slow
    def test_406_means_ask_again_later(self, internet):
        internet.serve(self.API, Http(406), self.feed(self.ENTRY))
        with toolbox() as tools:
            assert tools.arxiv_search("tides").startswith("41 papers match")

    @pytest.mark.slow
    def test_a_paper_comes_without_the_api(self, internet):
        internet.serve(self.API, Http(500))
        internet.serve("arxiv.org/pdf/2301.01234v1", "The first draft")
        with toolbox() as tools:
            assert "The first draft" in tools.arxiv_paper("2301.01234v1")

    @pytest.mark.slow
    def test_a_given_version(self, internet):
        canvas = Canvas(file := io.BytesIO())
        canvas.drawString(72, 700, "The first draft")
        canvas.save()
        internet.serve(self.API, self.feed(self.ENTRY))
        pdf = Http(body=file.getvalue(), headers={"Content-Type": "application/pdf"})
        internet.serve("arxiv.org/pdf/2301.01234v1", pdf)
        with toolbox() as tools:
            paper = tools.arxiv_paper("arXiv:2301.01234v1")
        for expected in ("By The Tide Group", "Saved as 2301.01234v1.pdf", "The first draft"):
            assert expected in paper
        first, second = internet.requests
        assert first.query == {"id_list": "2301.01234v1"}
        assert second.time - first.time > 2

    @pytest.mark.parametrize(
        ("entries", "told"),
        [
            ("", "nothing for that"),
            ("<broken", "other than a feed"),
            (
                "<entry><id>http://arxiv.org/api/errors#bad</id><title>Error</title>"
                "<summary>incorrect id format</summary></entry>",
                "incorrect id format",
            ),
        ],
    )
    def test_faults(self, internet, entries, told):
        internet.serve(self.API, self.feed(entries))
        with toolbox() as tools, pytest.raises(WebError, match=told):
            tools.arxiv_search("tides")


class TestYouTube:
    URL = "https://www.youtube.com/watch?v=abcdefghijk"
    PLAYER = "www.youtube.com/youtubei/v1/player"

    def player(self, **changes):
        def track(language, **more):
            address = f"https://www.youtube.com/api/timedtext?lang={language}{''.join(more)}"
            name = {"runs": [{"text": language}]}
            return {"baseUrl": address, "name": name, "languageCode": language, **more}

        tracks = [track("de"), track("fr"), track("fr", kind="asr")]
        details = {"videoId": "abcdefghijk", "title": "Gulls", "author": "Harbour Trust"}
        stream = {"itag": 18, "url": "https://media.example/v", "width": 640, "height": 360}
        stream["mimeType"] = 'video/mp4; codecs="avc1.42001E, mp4a.40.2"'
        return {
            "playabilityStatus": {"status": "OK"},
            "videoDetails": details | {"shortDescription": "At the pier};", "lengthSeconds": "75"},
            "captions": {"playerCaptionsTracklistRenderer": {"captionTracks": tracks}},
            "streamingData": {"formats": [stream]},
        } | changes

    def serve(self, internet, player):
        script = f'"INNERTUBE_API_KEY": "k"; var ytInitialPlayerResponse = {json.dumps(player)};'
        internet.serve("www.youtube.com/watch", html(f"<script>{script}</script>"))
        internet.serve(self.PLAYER, player)
        internet.serve("www.youtube.com/youtubei/v1/next", {"contents": {}})
        line = '<transcript><text start="65.2" dur="2">Said in {lang}</text></transcript>'
        internet.serve(
            "www.youtube.com/api/timedtext", lambda request: line.format(**request.query)
        )

    def test_title_description_and_the_transcript_in_the_spoken_language(self, internet):
        self.serve(internet, self.player())
        with toolbox() as tools:
            shown = tools.youtube("https://youtu.be/abcdefghijk?t=5")
            asked = len(internet.requests)
            assert tools.visit_page(self.URL) == shown
        assert "# Gulls\nChannel: Harbour Trust\nSeconds: 75\n\nAt the pier};" in shown
        assert shown.endswith("## Transcript (fr, uploaded)\n[1:05] Said in fr")
        assert len(internet.requests) == asked

    def test_a_video_with_no_captions_can_be_downloaded(self, internet):
        self.serve(internet, self.player(captions={}))
        internet.serve("media.example/v", b"the video")
        with toolbox() as tools:
            assert "Use download=True" in tools.youtube(self.URL)
            assert "Saved as abcdefghijk-640x360.mp4" in tools.youtube(self.URL, download=True)
            (saved,) = tools.agent.workspace.root.iterdir()
            assert saved.read_bytes() == b"the video"
            internet.serve("media.example/v", Http(403))
            assert "not downloaded" in tools.youtube(self.URL, download=True)

    @pytest.mark.parametrize("how", ["bot check", "429"])
    def test_a_block_is_one_message_and_no_retry(self, internet, how):
        reason = "Sign in to confirm you\u2019re not a bot"
        self.serve(internet, {"playabilityStatus": {"status": "LOGIN_REQUIRED", "reason": reason}})
        if how == "429":
            internet.serve(self.PLAYER, Http(429))
        internet.serve("www.youtube.com/oembed", {"title": "Gulls", "author_name": "Harbour Trust"})
        with toolbox() as tools:
            for download in (False, True):
                shown = tools.youtube(self.URL, download)
                assert "# Gulls" in shown
                assert shown.count("trying again or downloading will not help") == 1
        assert len(internet.asked(self.PLAYER)) == 1
