"""The retry policy for all models: which failures are retried, and for how long."""

import logging
import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from agent.core.errors import check_cancelled
from agent.models.base.refusals import RequestError
from tools.base.waiting import retry_after

logger = logging.getLogger(__name__)
T = TypeVar("T")
OnWait = Callable[[str, float], object]
"""A callback that gets the reason for a wait and its length in seconds, or 0 if that is unknown."""

FIRST_WAIT = 0.5
LONGEST_WAIT = 20
MAX_TRIES = 5
"""The limit for an address that has never answered like a model, and so is probably wrong."""
MAX_SLOW_TRIES = 2
"""The limit when a reply is still arriving at `request_timeout`. Each such try costs money."""


def with_retries(
    request: Callable[[], T],
    *,
    deadline: float,
    has_answered: bool,
    cancel: threading.Event,
    on_wait: OnWait | None = None,
) -> T:
    """Call `request` until it works, is refused, or has been failing for `deadline` seconds."""
    give_up_at = None
    failures: Counter[str | None] = Counter()
    backoff = FIRST_WAIT
    while True:
        check_cancelled(cancel)
        try:
            return request()
        except RequestError as error:
            failures[error.meaning] += 1
            has_answered = has_answered or bool(failures["temporary"])
            give_up_at = give_up_at or time.monotonic() + deadline
            left, asked = give_up_at - time.monotonic(), retry_after(error.retry_after)
            if left <= 0 or failures[error.meaning] >= _tries(error, has_answered):
                raise
            if asked > left:
                error.detail += f" (a wait of {asked:.0f} s would pass retry_deadline)"
                raise
            pause = max(asked, min(backoff * random.uniform(1, 1.25), left))
            backoff = min(2 * backoff, LONGEST_WAIT)
            _announce(error, pause, on_wait)
            cancel.wait(pause)


def _tries(error: RequestError, has_answered: bool) -> float:
    if error.meaning in ("unreachable", "not_a_model", "cannot_load"):
        return float("inf") if has_answered else MAX_TRIES
    return {"temporary": float("inf"), "too_slow": MAX_SLOW_TRIES}.get(error.meaning or "", 1)


def _announce(error: RequestError, pause: float, on_wait: OnWait | None) -> None:
    what = "The provider's rate limit was reached" if error.status == 429 else "The model failed"
    reason = f"{what} ({error})."
    # Whoever passes `on_wait` shows the wait, and a warning would show it twice.
    level = logging.INFO if on_wait else logging.WARNING
    logger.log(level, "%s Trying again in %.0f s.", reason, max(pause, 1))
    if on_wait:
        on_wait(reason, pause)
