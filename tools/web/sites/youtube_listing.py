"""The videos of a YouTube channel or playlist, as a table."""

import re
from datetime import UTC, datetime
from typing import Any
from urllib.parse import parse_qs, urlencode

from tools.base.markdown import markdown_table
from tools.media.clock import clock
from tools.web.http.client import Web
from tools.web.pages.page import Page

MAX_ENTRIES = 600  # A channel sends 30 in each request.

_SITE = r"(?:https?://)?(?:\w+\.)?youtube\.com/"
_PLAYLIST = re.compile(rf"{_SITE}(?:playlist|embed/videoseries|watch(?!.*[?&]v=))/?\?([^#]*).*")
_PLAYLIST_ID = re.compile(r"(?:PL|UU|OLAK5uy_)[\w-]{16,}")
_CHANNEL = re.compile(
    rf"(?:{_SITE}|(?=@))(?P<name>@[^/?#\s]+|(?:channel|c|user)/[^/?#\s]+)"
    r"(?:/(?P<tab>videos|shorts|streams|playlists|search|featured))?/?(?:\?(?P<query>[^#]*))?(?:#.*)?"
)


def listing_address(address: str) -> str | None:
    """The standard address of the channel or playlist that `address` names, if it names one."""
    if _PLAYLIST_ID.fullmatch(address):
        return f"https://www.youtube.com/playlist?list={address}"
    if (playlist := _PLAYLIST.fullmatch(address)) and (ids := parse_qs(playlist[1]).get("list")):
        return f"https://www.youtube.com/playlist?{urlencode({'list': ids[0]})}"
    if not (channel := _CHANNEL.fullmatch(address)):
        return None
    tab = "videos" if channel["tab"] in (None, "featured") else channel["tab"]
    if tab == "search":
        tab += "?" + urlencode({"query": parse_qs(channel["query"]).get("query", [""])[0]})
    return f"https://www.youtube.com/{channel['name']}/{tab}"


def read_listing(web: Web, url: str) -> Page:
    from tools.web.sites.youtube_download import read_playlist  # yt-dlp is slow to import.

    key = ["youtube listing", url]
    if cached := web.cache.load(key):
        text = str(cached[0])
    else:
        listing = read_playlist(web, url, MAX_ENTRIES + 1)
        text = _describe(listing, url)
        if listing["entries"] and "failure" not in listing:
            web.cache.store(key, text)
    web.guard.admit(url, text)
    return Page(url, text)


def _describe(listing: dict[str, Any], url: str) -> str:
    entries = listing["entries"][:MAX_ENTRIES]
    facts = {
        "Channel": listing.get("channel"),
        "Subscribers": listing.get("channel_follower_count"),
        "Videos": listing.get("playlist_count"),
    }
    lines = [f"# {listing.get('title') or url}"]
    lines += [f"{name}: {value}" for name, value in facts.items() if value]
    lines += filter(None, [(listing.get("description") or "")[:500], _extent(listing)])
    if "/playlist?" not in url:
        lines.append(
            "The channel's address also takes /videos, /shorts, /streams, /playlists "
            "and /search?query=WORDS."
        )
    if any(entry.get("timestamp") for entry in entries):
        lines.append(
            "Dates come from labels such as '3 years ago', so a video may be up to a year older. "
            "Open it for its exact date."
        )
    rows = [{"No.": str(number)} | _cells(entry) for number, entry in enumerate(entries, 1)]
    columns = [name for name in rows[0] if any(row[name] for row in rows)] if rows else []
    table = [columns, *([row[name] for name in columns] for row in rows)] if rows else []
    return "\n".join([*lines, "", markdown_table(table)]).strip()


def _extent(listing: dict[str, Any]) -> str:
    """Say whether the table is complete, because questions often ask for a count or the oldest."""
    count = len(listing["entries"])
    if count > MAX_ENTRIES:
        return f"Only the first {MAX_ENTRIES} entries are listed. There are more."
    if "failure" in listing:
        return f"Only the first {count} entries are listed. The rest failed: {listing['failure']}"
    return f"Entries listed, in YouTube's order: {count}."


def _cells(entry: dict[str, Any]) -> dict[str, str]:
    timestamp, views = entry.get("timestamp"), entry.get("view_count")
    return {
        "Title": entry.get("title") or "",
        "Length": clock(entry["duration"]) if entry.get("duration") else "",
        "Views": "" if views is None else str(views),
        "Rough date": f"{datetime.fromtimestamp(timestamp, UTC):%Y-%m}" if timestamp else "",
        "Address": entry["url"].replace("https://www.youtube.com/watch?v=", "youtu.be/"),
    }
