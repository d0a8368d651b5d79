"""Rate limits for each host, shared by all the workers of a process."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable
from typing import NamedTuple

from tools.base.waiting import pause
from tools.web.http.addresses import is_in_domain
from tools.web.http.errors import WebError

LONGEST_HOLD = 60


class Rate(NamedTuple):
    requests: int
    seconds: float
    queue: str = ""
    """Sites that name the same queue share one limit."""


USUAL = Rate(4, 1)
PAGE_FILES = Rate(30, 1)
"""For the scripts, styles and pictures that a browser loads with a page."""
_WIKIMEDIA = (
    "wikipedia.org wikidata.org wikimedia.org wiktionary.org wikisource.org wikiquote.org "
    "wikibooks.org wikivoyage.org wikinews.org wikiversity.org mediawiki.org"
)
# A key covers a domain and its subdomains. A key with a path covers only paths that start with it.
# Every entry that fits an address applies.
RATES = {
    **dict.fromkeys(_WIKIMEDIA.split(), Rate(3, 1, "wikimedia")),
    "arxiv.org": Rate(1, 3),
    "web.archive.org/cdx/": Rate(23, 60),
    "archive.org": Rate(2, 2),
    "api.search.brave.com": Rate(1, 1.1),
}
ANONYMOUS_RATES = RATES | dict.fromkeys(_WIKIMEDIA.split(), Rate(10, 60, "wikimedia"))


def is_a_known_service(site: str) -> bool:
    return any(is_in_domain(site, domain) for domain in RATES)


def rates_for(site: str, path: str, rates: dict[str, Rate]) -> dict[str, Rate]:
    """The limits that apply, by the name of their queue. `*` in `rates` stands for any site."""
    found = {}
    for name, rate in rates.items():
        domain, _, start = name.partition("/")
        if is_in_domain(site, domain) and path.lstrip("/").startswith(start):
            found[rate.queue or name] = rate
    return found or ({f"{site}/*": rates["*"]} if "*" in rates else {site: USUAL})


class Pacer:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._turns: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=64))
        self._held_until: dict[str, float] = {}

    def wait_turn(
        self, site: str, rates: dict[str, Rate], check: Callable[[], None], path: str = ""
    ) -> None:
        """Wait until the rate limits allow a request. `site` is a host, with any port."""
        queues = rates_for(site, path, rates)
        while (wait := self._take_turn(site, queues)) > 0:
            pause(wait, check)

    def hold(self, site: str, seconds: float) -> None:
        """Make every worker wait `seconds` before its next request to `site`."""
        with self._lock:
            self._held_until[site] = max(self._held_until.get(site, 0), time.monotonic() + seconds)

    def _take_turn(self, site: str, queues: dict[str, Rate]) -> float:
        """Count a request if one is allowed now. Otherwise return the seconds to wait."""
        with self._lock:
            now = time.monotonic()
            wait = self._held_until.get(site, 0) - now
            if wait > LONGEST_HOLD:
                raise WebError(f"{site} wants no requests for {wait:.0f} more seconds.", 429)
            for queue, rate in queues.items():
                if len(turns := self._turns[queue]) >= rate.requests:
                    wait = max(wait, turns[-rate.requests] + rate.seconds - now)
            if wait <= 0:
                for queue in queues:
                    self._turns[queue].append(now)
            return wait


PACER = Pacer()
