"""Search results, from whichever source, as the model sees them."""

import re
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple
from urllib.parse import unquote

from tools.web.http.leaks import LeakGuard

MAX_HITS = 20
_BOX_CHARS = 800
_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|fbclid|gclid|srsltid)=[^&]*&?")


class Hit(NamedTuple):
    title: str
    url: str
    snippet: str
    date: str = ""
    is_answer_box: bool = False
    """The service's own answer or panel of facts. `url` is its source, and may be empty."""


def merge(rankings: Iterable[list[Hit]]) -> list[Hit]:
    """Interleave the rankings (all first hits, then all second hits), without duplicates."""
    merged: dict[str | Hit, Hit] = {}
    for rank in zip_longest(*rankings):
        for hit in filter(None, rank):
            merged.setdefault(hit if hit.is_answer_box else _identity(hit.url), hit)
    return list(merged.values())


def without_leaks(hits: list[Hit], guard: LeakGuard) -> list[Hit]:
    # Check the title and snippet together, since a sentence often runs from one into the other.
    safe = [hit for hit in hits if not guard.catches(hit.url, f"{hit.title}\n{hit.snippet}")]
    # An answer box may have been drawn from a hit that is withheld.
    return safe if safe == hits else [hit for hit in safe if not hit.is_answer_box]


def list_hits(
    hits: list[Hit], guard: LeakGuard, snippet_chars: int = 300, most: int = MAX_HITS
) -> str:
    safe = without_leaks(hits, guard)
    entries = [_entry("Answer box:", box, _BOX_CHARS) for box in safe if box.is_answer_box]
    pages = [hit for hit in safe if not hit.is_answer_box][:most]
    entries += [_entry(f"{number}.", hit, snippet_chars) for number, hit in enumerate(pages, 1)]
    if withheld := len(hits) - len(safe):
        entries.append(
            f"(Hits withheld, since they may hold a ready-made answer: {withheld}. "
            "Search for the facts, not for the question.)"
        )
    return "\n\n".join(entries)


def _entry(label: str, hit: Hit, snippet_chars: int) -> str:
    date = f" ({_line(hit.date, 40)})" if hit.date else ""
    lines = [f"{label} {_line(hit.title, 200)}{date}", hit.url, _line(hit.snippet, snippet_chars)]
    return "\n".join(filter(None, lines))


def _identity(url: str) -> str:
    host, _, path = re.sub(r"(?i)^https?://(?:www\.)?|#.*", "", url).partition("/")
    return f"{host.lower()}/{unquote(_TRACKING.sub('', path)).rstrip('?&/')}"


def _line(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else f"{text[:limit]}..."
