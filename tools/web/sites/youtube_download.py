"""Download a YouTube video or list a playlist with yt-dlp, through our own HTTP layer."""

import io
import logging
from itertools import islice
from typing import Any

import yt_dlp
from yt_dlp.networking import Request, Response
from yt_dlp.networking.exceptions import HTTPError, TransportError

from tools.base.temporary import TemporaryFolder
from tools.base.workspace import Workspace
from tools.web.http.addresses import host_of
from tools.web.http.client import Web
from tools.web.http.errors import WebError

MAX_BYTES = 500 * 2**20
MAX_REDIRECTS = 3

_QUIET = logging.Logger("yt-dlp", logging.CRITICAL)  # Silent, as yt-dlp also raises its errors.
_OPTIONS = {
    # Prefer one file with video and audio. Otherwise keep two, since joining them needs ffmpeg.
    "format": "best/(bestvideo,bestaudio)",
    "format_sort": ["res:720", "proto:https", "vcodec:h264"],
    "outtmpl": "%(id)s-%(resolution)s.%(ext)s",
    "restrictfilenames": True,
    "allowed_extractors": ["youtube"],
    "match_filter": yt_dlp.utils.match_filter_func("!is_live"),
    "fixup": "never",
    "cachedir": False,
    "retries": 0,
    "extractor_retries": 0,
    "noprogress": True,
    "logger": _QUIET,
}


class _Downloader(yt_dlp.YoutubeDL):  # type: ignore[misc]
    def __init__(self, web: Web, **options: Any) -> None:
        self._web = web
        self._received = 0
        super().__init__(_OPTIONS | options)

    def urlopen(self, request: Any) -> Response:
        request = Request(request) if isinstance(request, str) else request
        headers = {**self.params["http_headers"], **request.headers}
        try:
            with self._web.session(self._web.rules, host_of(request.url)) as session:
                session.cookies = self.cookiejar
                got = session.request(request.method, request.url, None, request.data, headers)
        except WebError as error:
            raise TransportError(str(error)) from error
        self._received += len(got.content)
        if self._received > MAX_BYTES:
            raise TransportError(f"The video is larger than the limit of {MAX_BYTES >> 20} MB.")
        response = Response(io.BytesIO(got.content), got.url, got.headers, got.status_code)
        if not got.ok:
            raise HTTPError(response)
        return response


def download(web: Web, url: str, workspace: Workspace) -> list[str]:
    """Download a video into the workspace, and return the files' names.

    yt-dlp writes to a temporary folder first, where generated code cannot plant a symbolic link.
    """
    with TemporaryFolder() as folder:
        try:
            with _Downloader(web, paths={"home": str(folder)}) as downloader:
                downloader.download([url])
        except yt_dlp.utils.YoutubeDLError as error:
            cause = _cause(web, error)
            raise WebError(f"{cause} Use web_search for a description of the video.") from error
        files = sorted(folder.iterdir())
        if not files:
            raise WebError("It is a live stream.")
        return [workspace.save(file.name, file.read_bytes()) for file in files]


def read_playlist(web: Web, url: str, limit: int) -> dict[str, Any]:
    """yt-dlp's record of a playlist or of a channel's tab, with its first `limit` entries.

    If a later page fails, the entries so far are kept, and `failure` holds the cause.
    """
    options = {
        "allowed_extractors": ["youtube:tab"],
        "extractor_args": {"youtubetab": {"approximate_date": [""]}},
        "compat_opts": ["no-youtube-unavailable-videos"],  # List what a visitor sees.
    }
    listing: dict[str, Any] = {}
    entries: list[dict[str, Any]] = []
    try:
        with _Downloader(web, **options) as downloader:
            for _ in range(MAX_REDIRECTS):  # A channel may point to its regional version.
                listing = downloader.extract_info(url, download=False, process=False)
                if "entries" in listing:
                    break
                url = listing["url"]
            entries += filter(None, islice(listing.get("entries", ()), limit))
    except yt_dlp.utils.YoutubeDLError as error:
        listing["failure"] = _cause(web, error)
        if not entries:
            raise WebError(f"{listing['failure']} Try web_search with kind='videos'.") from error
    return listing | {"entries": entries}


def _cause(web: Web, error: Exception) -> str:
    web.check()  # Raise if cancelled, since yt-dlp reports that as its own failure.
    text: str = yt_dlp.utils.remove_terminal_sequences(str(error))
    return text.removeprefix("ERROR: ").partition(" (caused by")[0][:200]
