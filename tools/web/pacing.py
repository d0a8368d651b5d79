"""How often a host may be asked. The count is shared by all the workers of a process."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable
from typing import NamedTuple

from tools.base.waiting import pause
from tools.web.errors import WebError

LONGEST_HOLD = 60


class Rate(NamedTuple):
    requests: int
    seconds: float


USUAL = Rate(4, 1)
# Each covers a domain and all that is under it.
RATES = {
    "wikipedia.org": Rate(3, 1),
    "arxiv.org": Rate(1, 3),
    "archive.org": Rate(2, 2),
    "api.search.brave.com": Rate(1, 1.1),
}
ANONYMOUS_RATES = RATES | {"wikipedia.org": Rate(10, 60)}


class Pacer:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._turns: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=16))
        self._held_until: dict[str, float] = {}

    def wait_turn(self, site: str, rates: dict[str, Rate], check: Callable[[], None]) -> None:
        """`site` is a host, with its port if it has one."""
        domain = next((name for name in rates if f".{site}".endswith(f".{name}")), None)
        queue, rate = (domain, rates[domain]) if domain else (site, USUAL)
        while (wait := self._take_turn(site, queue, rate)) > 0:
            pause(wait, check)

    def hold(self, site: str, seconds: float) -> None:
        """The site asked for a pause, which holds for every worker."""
        with self._lock:
            self._held_until[site] = max(self._held_until.get(site, 0), time.monotonic() + seconds)

    def _take_turn(self, site: str, queue: str, rate: Rate) -> float:
        """Take a turn if one is free, and otherwise say how long until the next."""
        with self._lock:
            now, turns = time.monotonic(), self._turns[queue]
            wait = self._held_until.get(site, 0) - now
            if wait > LONGEST_HOLD:
                raise WebError(f"{site} wants no requests for {wait:.0f} more seconds.", 429)
            if len(turns) >= rate.requests:
                wait = max(wait, turns[-rate.requests] + rate.seconds - now)
            if wait <= 0:
                turns.append(now)
            return wait


PACER = Pacer()
