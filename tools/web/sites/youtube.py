"""A YouTube video's title, description and transcript, or the listing of a channel or playlist."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from xml.etree.ElementTree import ParseError

from tools.base.errors import InputError
from tools.base.workspace import Workspace
from tools.web.http.client import Web
from tools.web.http.errors import WebError
from tools.web.pages.page import Page
from tools.web.sites.youtube_listing import listing_address, read_listing

VIDEO = re.compile(
    r"(?:https?://)?(?:\w+\.)?(?:youtube(?:-nocookie)?\.com/(?:watch\?(?:.*&)?v=|shorts/|embed/|live/)"
    r"|youtu\.be/)([\w-]{11})(?![\w-])"
)
BLOCKED = (
    "YouTube blocks this machine's address, so trying again or downloading will not help. "
    "Use web_search for a transcript or an account of the video."
)


@dataclass
class YouTube:
    web: Web
    workspace: Workspace
    _blocked: bool = False

    def read(self, address: str, *, download: bool = False) -> Page:
        address = str(address).strip()
        if listing := listing_address(address):
            return read_listing(self.web, listing)
        if not (named := VIDEO.match(address) or re.fullmatch(r"([\w-]{11})", address)):
            raise InputError(
                f"{address!r} is not the address of a YouTube video, channel or playlist."
            )
        url = f"https://www.youtube.com/watch?v={named[1]}"
        details = self._details(url)
        try:
            transcript = self._transcript(named[1])
        except WebError as error:
            if not details and not download:
                raise
            transcript = f"No transcript. {error}"
        self.web.guard.admit(url, details, transcript)
        heading = f"{url}\n{self._download(url)}" if download else url
        return Page(heading, f"{details}\n\n{transcript}".strip())

    def _details(self, url: str) -> str:
        unknown = (WebError, LookupError, TypeError, ValueError)
        with suppress(*unknown):
            if not self._blocked:
                with self.web.get(url) as reply:
                    return _describe(reply.text)
        # YouTube gives the title and the channel even to a blocked address.
        with suppress(*unknown), self.web.get("https://www.youtube.com/oembed", url=url) as reply:
            return f"# {reply.json()['title']}\nChannel: {reply.json()['author_name']}"
        return ""

    def _transcript(self, video: str) -> str:
        import youtube_transcript_api as captions

        from tools.media.speech import timed

        if cached := self.web.cache.load(["transcript", video]):
            return str(cached[0])
        if self._blocked:
            raise WebError(BLOCKED)
        try:
            with self.web.session(replace(self.web.rules, tries=1), "youtube.com") as session:
                tracks = list(captions.YouTubeTranscriptApi(http_client=session).list(video))
                # The automatic track tells which language is spoken, but an uploaded one is better.
                spoken = next((track.language_code for track in tracks if track.is_generated), "en")
                track = min(tracks, key=lambda track: track.language_code[:2] != spoken[:2])
                lines = timed([(line.start, line.text) for line in track.fetch()])
        except captions.RequestBlocked:
            self._blocked = True
            raise WebError(BLOCKED) from None
        except (captions.VideoUnavailable, captions.VideoUnplayable, captions.AgeRestricted):
            raise WebError("The video is gone or restricted. Try web_search.") from None
        except (captions.YouTubeTranscriptApiException, ParseError):
            raise WebError(
                "It has no captions that can be read. Use download=True, then read_file."
            ) from None
        kind = "automatic, so names and numbers may be wrong" if track.is_generated else "uploaded"
        transcript = f"## Transcript ({track.language_code}, {kind})\n{lines}"
        self.web.cache.store(["transcript", video], transcript)
        return transcript

    def _download(self, url: str) -> str:
        from tools.web.sites.youtube_download import download

        if self._blocked:
            return "It was not downloaded."
        try:
            names = download(self.web, url, self.workspace)
        except WebError as error:
            return f"It was not downloaded. {error}"
        return f"Saved as {' and '.join(names)}. read_file gives its speech, and frames at times=."


def _describe(watch_page: str) -> str:
    """Return the video's title, facts and description, from the player data in the page."""
    start = re.split(r"ytInitialPlayerResponse\s*=\s*(?=\{)", watch_page, maxsplit=1)[1]
    player: Any = json.JSONDecoder().raw_decode(start)[0]
    video = player["videoDetails"]
    details = player.get("microformat", {}).get("playerMicroformatRenderer", {})
    facts = {"Channel": video.get("author"), "Published": details.get("publishDate")}
    facts |= {"Seconds": video.get("lengthSeconds"), "Views": video.get("viewCount")}
    lines = [f"{name}: {value}" for name, value in facts.items() if value]
    return "\n".join([f"# {video['title']}", *lines, "", video.get("shortDescription", "")]).strip()
