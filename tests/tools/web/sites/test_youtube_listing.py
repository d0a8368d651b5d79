"""Channels and playlists, read by the real yt-dlp from made-up pages in YouTube's shapes."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.helpers import Http
from tests.internet import html, toolbox
from tools.web.http.errors import WebError
from tools.web.sites import youtube_listing
from tools.web.sites.youtube_listing import listing_address

BROWSE = "www.youtube.com/youtubei/v1/browse"
PLAYLIST = "PL" + "a" * 32
MORE = {
    "continuationItemRenderer": {"continuationEndpoint": {"continuationCommand": {"token": "next"}}}
}


def video(number, title):
    return {
        "videoId": f"video{number:06}",
        "title": {"runs": [{"text": title}]},
        "lengthText": {"simpleText": "1:15"},
        "viewCountText": {"simpleText": "1,204 views"},
        "publishedTimeText": {"simpleText": "3 years ago"},
    }


def tile(number, title):
    return {"richItemRenderer": {"content": {"videoRenderer": video(number, title)}}}


def page(content, metadata):
    tab = {"tabRenderer": {"selected": True, "title": "Videos", "content": content}}
    data = {"contents": {"twoColumnBrowseResultsRenderer": {"tabs": [tab]}}, "metadata": metadata}
    return html(f"<script>var ytInitialData = {json.dumps(data)};</script>")


@pytest.fixture
def channel(internet):
    grid = {"richGridRenderer": {"contents": [tile(1, "Gulls | terns"), tile(2, "Seals"), MORE]}}
    about = {"title": "Harbour Trust", "externalId": "UC" + "b" * 22, "description": "Sea life."}
    internet.serve(
        "www.youtube.com/@harbour/videos", page(grid, {"channelMetadataRenderer": about})
    )
    rest = {"appendContinuationItemsAction": {"continuationItems": [tile(3, "Crabs")]}}
    internet.serve(BROWSE, {"onResponseReceivedActions": [rest]})
    return "https://www.youtube.com/@harbour"


def test_a_channel_is_listed_across_its_pages_and_cached(internet, channel):
    with toolbox() as tools:
        shown = tools.youtube(channel)
        asked = len(internet.requests)
        assert tools.visit_page(f"{channel}/videos") == shown
    assert len(internet.requests) == asked
    assert "Channel: Harbour Trust\nSea life.\nEntries listed, in YouTube's order: 3." in shown
    nearest_day = datetime.now(UTC) + timedelta(hours=12)  # yt-dlp rounds "3 years ago" to a day.
    assert f"| 1 | Gulls \\| terns | 1:15 | 1204 | {nearest_day.year - 3}-" in shown
    assert shown.endswith("| youtu.be/video000003 |")


def test_a_listing_says_when_it_is_not_complete(internet, channel, monkeypatch):
    internet.serve(BROWSE, Http(403))
    with toolbox() as tools:
        assert "Only the first 2 entries are listed. The rest failed" in tools.youtube(channel)
        monkeypatch.setattr(youtube_listing, "MAX_ENTRIES", 1)
        assert "There are more" in tools.youtube(channel)


def test_a_playlist_keeps_its_order(internet):
    videos = [{"playlistVideoRenderer": video(n, title)} for n, title in [(9, "Ebb"), (4, "Flood")]]
    section = {"contents": [{"playlistVideoListRenderer": {"contents": videos}}]}
    content = {"sectionListRenderer": {"contents": [{"itemSectionRenderer": section}]}}
    metadata = {"playlistMetadataRenderer": {"title": "Tides"}}
    internet.serve("www.youtube.com/playlist", page(content, metadata))
    with toolbox() as tools:
        shown = tools.youtube(f"youtube.com/playlist?list={PLAYLIST}&si=x")
    assert "# Tides" in shown
    assert shown.index("| 1 | Ebb |") < shown.index("| 2 | Flood |")


def test_a_missing_channel_names_another_way(internet):
    internet.serve("www.youtube.com/@nobody/videos", Http(404))
    internet.serve("www.youtube.com/youtubei/v1/navigation/resolve_url", Http(404))
    with toolbox() as tools, pytest.raises(WebError, match=r"404.*web_search"):
        tools.youtube("@nobody")


@pytest.mark.parametrize(
    ("given", "path"),
    [
        ("@harbour", "@harbour/videos"),
        ("https://m.youtube.com/@harbour/?si=1", "@harbour/videos"),
        ("youtube.com/user/harbour/featured", "user/harbour/videos"),
        ("youtube.com/channel/UCb/shorts", "channel/UCb/shorts"),
        ("youtube.com/c/harbour/search?query=grey seal", "c/harbour/search?query=grey+seal"),
        (PLAYLIST, f"playlist?list={PLAYLIST}"),
        (f"youtube.com/watch?list={PLAYLIST}", f"playlist?list={PLAYLIST}"),
        (f"youtube.com/watch?v=abcdefghijk&list={PLAYLIST}", None),
        ("https://youtube.com.example/@harbour", None),
        ("https://social.example/@harbour", None),
    ],
)
def test_addresses(given, path):
    assert listing_address(given) == (path and f"https://www.youtube.com/{path}")
