"""Search with the services that the user has set up, and then with those that need no key."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from tools.base.errors import InputError
from tools.base.masking import mask_secrets
from tools.web.http.client import Web
from tools.web.http.errors import WebError, warn_once
from tools.web.pages.hits import MAX_HITS, Hit, list_hits, merge
from tools.web.search import services as engines

MAX_QUERIES = 8

Engine = Callable[[Web, str, str, str], list[Hit]]

SERVICES: dict[str, Engine] = {
    "serper": engines.serper,
    "tavily": engines.tavily,
    "brave": engines.brave,
    "searxng": engines.searxng,
}
# Throttling looks just like "no results", so a kind with few engines asks them again.
KEYLESS = {
    "text": ("duckduckgo", "brave", "mojeek", "startpage", "yahoo"),
    "images": ("duckduckgo", "bing", "duckduckgo"),
    "videos": ("duckduckgo", "duckduckgo", "duckduckgo"),
}
# A bad key, no credit, or JSON turned off: asking again will not help.
_FINAL = (401, 402, 403, 422, 432, 433)


@dataclass
class Search:
    """`services` has the key or the address of each service in `SERVICES` that is set up."""

    web: Web
    services: dict[str, str]
    providers: set[str] = field(default_factory=set)
    """The names of the services and engines that have supplied hits."""
    _given_up: set[str] = field(default_factory=set)

    def __call__(self, query: str | Sequence[str], kind: str = "text", most: int = MAX_HITS) -> str:
        given = query if isinstance(query, list | tuple) else [query]
        queries = list(dict.fromkeys(" ".join(str(each).split()) for each in given))
        if not all(queries) or not 1 <= len(queries) <= MAX_QUERIES:
            raise InputError(f"Give 1 to {MAX_QUERIES} queries, none of them empty.")
        kind = next((known for known in KEYLESS if known.startswith(kind.lower())), kind)
        if kind not in KEYLESS:
            raise InputError(f"kind is one of {', '.join(KEYLESS)}, and cannot be {kind!r}.")
        rankings, failures = [], []
        for each in queries:
            try:
                rankings.append(self.hits(each, kind))
            except WebError as error:
                failures.append(str(error))
        if not rankings:
            advice = "Try fewer or other words, wikipedia_search, or visit_page on a likely site."
            raise WebError(f"{failures[0]} The engines may be throttling us. {advice}")
        listed = list_hits(merge(rankings), self.web.guard, most=max(most, 1))
        return "\n\n".join([listed, *failures])

    def hits(self, query: str, kind: str = "text") -> list[Hit]:
        """Return the hits for one query. The caller must still check them for leaks."""
        key = ["search", kind, query, sorted(self.services)]
        cached = self.web.cache.load(key)
        rankings = cached[0] if cached else self._ask(query, kind)
        if not cached:
            self.web.cache.store(key, rankings)
        self.providers.update(rankings)
        return merge([Hit(*hit) for hit in hits] for hits in rankings.values())

    def _ask(self, query: str, kind: str) -> dict[str, list[Hit]]:
        """The hits of one service that is set up, or else of two keyless engines."""
        rankings, problems = {}, {}
        for name, engine, secret in self._in_order(kind):
            if name in rankings:
                continue
            try:
                hits = engine(self.web, secret, query, kind)
            except (AttributeError, TypeError):
                hits, problems[name] = [], "its reply was not as expected"
            except WebError as error:
                hits, problems[name] = [], self._note(name, error)
            if hits:
                rankings[name] = hits
            if len(rankings) == (1 if name in self.services else 2):
                break
        if not rankings:
            causes = "".join(f" {name}: {text.rstrip('.')}." for name, text in problems.items())
            raise WebError(f"No hits for {query!r}.{causes}")
        return rankings

    def _in_order(self, kind: str) -> Iterator[tuple[str, Engine, str]]:
        for name, engine in SERVICES.items():
            if name in self.services and name not in self._given_up:
                yield name, engine, self.services[name]
        for backend in KEYLESS[kind]:
            yield f"ddgs/{backend}", engines.keyless, backend

    def _note(self, name: str, error: WebError) -> str:
        if name not in self.services:
            return str(error)
        # Some services repeat the key in their error message.
        told = mask_secrets(str(error), [self.services[name]])
        if error.status in _FINAL or "credit" in told.lower():
            self._given_up.add(name)
            advice = "Add json to its search.formats" if name == "searxng" else "Check its key"
            warn_once(f"Search goes on without {name}: {told} {advice}.")
        return told
