"""The one retry policy. It goes by status code, never by numbers found in an error's text."""

import logging
import random
import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import TypeVar

from agent.errors import check_cancelled
from tools.base.waiting import retry_after, within

logger = logging.getLogger(__name__)
T = TypeVar("T")
OnWait = Callable[[str, float], object]
"""Is told why the model has to be waited for, and for how many seconds."""

MAX_TRIES = 5
MAX_RATE_LIMITED_TRIES = 8  # Long enough for a limit per minute to reset.
FIRST_WAIT = 0.5
_TOO_LONG = re.compile(
    r"(?i)context[ _](?:length|limit|size|window)|too long|too many tokens|request too large"
    r"|maximum (?:model length|number of tokens)|reduce the length|less than \d+ tokens"
    r"|max_new_tokens`? must be <=|max_tokens must be at least 1, got -"
)


@dataclass
class RequestError(Exception):
    """One request failed."""

    status: int | None  # None when no reply came, and 200 for a reply with nothing in it.
    detail: str
    retry_after: str | None = None
    unreachable: bool = False

    def __str__(self) -> str:
        return self.detail if self.status in (None, 200) else f"HTTP {self.status}: {self.detail}"

    @property
    def no_credit(self) -> bool:
        # OpenAI reports an empty account as 429, with this code in the body.
        return self.status == 402 or (self.status == 429 and "insufficient_quota" in self.detail)

    @property
    def may_pass(self) -> bool:
        if self.status == 429:
            return not self.no_credit and not is_too_long(self.status, self.detail)
        return self.status in (None, 200, 408, 409, 425) or (self.status or 0) >= 500


def is_too_long(status: int | None, detail: str) -> bool:
    """Whether a refusal says that a shorter prompt would do. Few servers have a code for that."""
    if status == 429:  # "Too many tokens" is then a limit per minute, and passes.
        return "request too large" in detail.lower()
    return status == 413 or bool(_TOO_LONG.search(detail))


def with_retries(
    request: Callable[[], T],
    *,
    timeout: float | None,
    deadline: float,
    cancel: threading.Event,
    on_wait: OnWait | None = None,
) -> T:
    """Call `request` until it works, fails for good, or the next try would start too late."""
    give_up_at = time.monotonic() + deadline
    for tries in count(1):
        try:
            return _once(request, timeout, cancel)
        except RequestError as error:
            backoff = FIRST_WAIT * 2 ** (tries - 1) * random.uniform(1, 1.25)
            pause = max(retry_after(error.retry_after), backoff)
            limit = MAX_RATE_LIMITED_TRIES if error.status == 429 else MAX_TRIES
            if not error.may_pass or tries >= limit:
                raise
            if time.monotonic() + pause > give_up_at:
                error.detail += f" (a wait of {pause:.0f} s would pass retry_deadline)"
                raise
            logger.warning("The model failed (%s). Trying again in %.0f s.", error, max(pause, 1))
            if on_wait:
                on_wait(f"The model failed ({error}).", pause)
            cancel.wait(pause)
    raise AssertionError("unreachable")


def _once(request: Callable[[], T], timeout: float | None, cancel: threading.Event) -> T:
    try:
        return within(timeout, request, partial(check_cancelled, cancel))
    except TimeoutError:
        raise RequestError(None, f"no complete reply within {timeout:g} s") from None
