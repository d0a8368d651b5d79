"""Download a YouTube video with yt-dlp, whose requests go through our own HTTP layer."""

import io
import logging
import tempfile
from pathlib import Path
from typing import Any

import yt_dlp
from yt_dlp.networking import Request, Response
from yt_dlp.networking.exceptions import HTTPError, TransportError

from tools.base.workspace import Workspace
from tools.web.addresses import host_of
from tools.web.client import Web
from tools.web.errors import WebError

MAX_BYTES = 500 * 2**20

_QUIET = logging.Logger("yt-dlp", logging.CRITICAL)  # Its errors come back as exceptions too.
_OPTIONS = {
    # One file if there is one. Otherwise two, since joining them would need ffmpeg.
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
    def __init__(self, web: Web, folder: str) -> None:
        self._web = web
        self._received = 0
        super().__init__(_OPTIONS | {"paths": {"home": folder}})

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
    """The names of the files. yt-dlp writes elsewhere, where generated code can plant no link."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            with _Downloader(web, folder) as downloader:
                downloader.download([url])
        except yt_dlp.utils.YoutubeDLError as error:
            web.check()  # yt-dlp reports a cancel as a failure of its own.
            cause = yt_dlp.utils.remove_terminal_sequences(str(error)).removeprefix("ERROR: ")
            raise WebError(f"{cause[:200]} Use web_search for an account of the video.") from error
        files = sorted(Path(folder).iterdir())
        if not files:
            raise WebError("It is a live stream.")
        return [workspace.save(file.name, file.read_bytes()) for file in files]
