"""Search with one service after another, until one has hits. One that fails is paused."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tools.base.errors import InputError
from tools.base.masking import mask_secrets
from tools.web.http.client import Web
from tools.web.http.errors import WebError, warn_once
from tools.web.pages.hits import MAX_HITS, Hit, list_hits, merge
from tools.web.search import services
from tools.web.search.services import DDGS_ENGINES, CappedError

MAX_QUERIES = 8
KINDS = ("text", "images", "videos")
ONLY_WIKIPEDIA = "(The web search gave nothing, so these hits are from Wikipedia's own search.)"

SERVICES: dict[str, Callable[[Web, str, str, str], list[Hit]]] = {
    "serper": services.serper,
    "tavily": services.tavily,
    "brave": services.brave,
    "searxng": services.searxng,
    "parallel": services.parallel,
    "ddgs": services.ddgs,
    "wikipedia": services.wikipedia,
}
_TEXT_ONLY = ("tavily", "parallel", "wikipedia")
# A bad key, no credit, or JSON turned off: asking again will not help.
_FINAL = (401, 402, 403, 422, 432, 433)
_SECONDS_WHEN_DOWN = 60
_SECONDS_WHEN_REFUSED = 600


class SearchSource(NamedTuple):
    """A service with its key or address, or ddgs with one of its engines."""

    service: str
    secret: str

    @property
    def name(self) -> str:
        return f"ddgs/{self.secret}" if self.service == "ddgs" else self.service


class Pause(NamedTuple):
    until: float
    reason: str
    is_firm: bool
    """The service asked for it. One that was only down is still tried when all others fail."""


PAUSES: dict[SearchSource, Pause] = {}
"""Shared by all the workers of a process."""


@dataclass
class Search:
    """`secrets` has the services to use, in order, each with its key, its address or ""."""

    web: Web
    secrets: Mapping[str, str]
    pauses: dict[SearchSource, Pause] = field(default_factory=lambda: PAUSES)
    providers: set[str] = field(default_factory=set)
    """The names of the services and engines that have supplied hits."""
    has_failed: bool = False
    """Whether a search reached no working service, or only Wikipedia's."""

    def __call__(self, query: str | Sequence[str], kind: str = "text", most: int = MAX_HITS) -> str:
        given = query if isinstance(query, list | tuple) else [query]
        queries = list(dict.fromkeys(" ".join(str(words).split()) for words in given))
        if not all(queries) or not 1 <= len(queries) <= MAX_QUERIES:
            raise InputError(f"Give 1 to {MAX_QUERIES} queries, none of them empty.")
        kind = next((known for known in KINDS if known.startswith(kind.lower())), kind)
        if kind not in KINDS:
            raise InputError(f"kind is one of {', '.join(KINDS)}, and cannot be {kind!r}.")
        rankings, notes = [], []
        for words in queries:
            try:
                found = self._rankings(words, kind)
            except WebError as error:
                notes.append(str(error))
                continue
            rankings.append(merge(found.values()))
            if "wikipedia" in found and len(self.secrets) > 1:
                notes.append(ONLY_WIKIPEDIA)
        if not rankings:
            advice = "Try fewer or other words, wikipedia_search, or visit_page on a likely site."
            raise WebError(f"{notes[0]} {advice}")
        listed = list_hits(merge(rankings), self.web.guard, most=max(most, 1))
        return "\n\n".join([listed, *dict.fromkeys(notes)])

    def hits(self, query: str) -> list[Hit]:
        """Return the hits for one query. The caller must still check them for leaks."""
        return merge(self._rankings(query, "text").values())

    def _rankings(self, query: str, kind: str) -> dict[str, list[Hit]]:
        key = ["search", kind, query, list(self.secrets)]
        if cached := self.web.cache.load(key):
            rankings = {name: [Hit(*hit) for hit in hits] for name, hits in cached[0].items()}
        else:
            rankings = self._ask(query, kind)
            if "wikipedia" not in rankings:  # Next time, a better service may be back.
                self.web.cache.store(key, rankings)
        self.providers.update(rankings)
        return rankings

    def _ask(self, query: str, kind: str) -> dict[str, list[Hit]]:
        """The hits of the first service that has any. For ddgs, those of two engines."""
        rankings: dict[str, list[Hit]] = {}
        problems: dict[str, str] = {}
        answered = set()
        # In the order of the settings, but with the paused ones last.
        for source in sorted(self._sources(kind), key=lambda source: bool(self._pause_of(source))):
            if source.name in rankings or (rankings and source.service != "ddgs"):
                continue
            try:
                if hits := self._ask_one(source, query, kind):
                    rankings[source.name] = hits
            except WebError as error:
                problems[source.name] = str(error)
                continue
            if hits or source.service != "ddgs":  # A throttled engine also gives no hits.
                answered.add(source.service)
            elif source.name == "ddgs/duckduckgo":
                problems[source.name] = "no results, or it is throttling us"
            if len(rankings) == (2 if source.service == "ddgs" else 1):
                break
        if not answered or (answered == {"wikipedia"} and len(self.secrets) > 1):
            self.has_failed = True
        if not rankings:
            causes = "".join(f" {name}: {text.rstrip('.')}." for name, text in problems.items())
            raise WebError(f"No hits for {query!r}.{causes}")
        return rankings

    def _sources(self, kind: str) -> Iterator[SearchSource]:
        for service, secret in self.secrets.items():
            if service == "ddgs":
                yield from (SearchSource(service, engine) for engine in DDGS_ENGINES[kind])
            elif kind == "text" or service not in _TEXT_ONLY:
                yield SearchSource(service, secret)

    def _pause_of(self, source: SearchSource) -> Pause | None:
        pause = self.pauses.get(source)
        return pause if pause and pause.until > time.monotonic() else None

    def _ask_one(self, source: SearchSource, query: str, kind: str) -> list[Hit]:
        if (pause := self._pause_of(source)) and pause.is_firm:
            raise WebError(pause.reason)
        try:
            hits = SERVICES[source.service](self.web, source.secret, query, kind)
        except (AttributeError, TypeError, LookupError, ValueError):
            raise WebError("its reply was not as expected") from None
        except WebError as error:
            raise WebError(self._note_failure(source, error)) from None
        self.pauses.pop(source, None)
        return hits

    def _note_failure(self, source: SearchSource, error: WebError) -> str:
        """Pause the source, unless only this query was at fault. Return what to tell the model."""
        key, status, now = self.secrets[source.service], error.status, time.monotonic()
        reason = mask_secrets(str(error), [key])  # Some services repeat it in their error.
        if isinstance(error, CappedError):
            seconds = error.seconds or _SECONDS_WHEN_REFUSED
            self.pauses[source] = Pause(now + seconds, reason, is_firm=True)
        elif key and (status in _FINAL or "credit" in reason.lower()):
            self.pauses[source] = Pause(now + _SECONDS_WHEN_REFUSED, reason, is_firm=True)
            is_searxng = source.service == "searxng"
            advice = "Add json to its search.formats" if is_searxng else "Check its key"
            warn_once(f"Search goes on without {source.name}: {reason} {advice}.")
        elif status is None or status == 429 or status >= 500:
            self.pauses[source] = Pause(now + _SECONDS_WHEN_DOWN, reason, is_firm=False)
        return reason
