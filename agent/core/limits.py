"""Stop a question when it runs out of time or tokens, or is cancelled."""

import math
import threading
import time
from dataclasses import dataclass, field

from agent.core.answer import StoppedBy
from agent.core.config import AgentConfig
from agent.core.errors import CancelledError, check_cancelled
from agent.core.usage import Meter, Usage, usage_of_reply
from tools.base.errors import TimeUpError
from tools.base.record import Record

MAX_PICTURES = 5  # The most pictures that one step can show.
LAST_STEP_SECONDS = 30


class Cancel(threading.Event):
    """Cancels one question. It also counts as set when the caller's shared event is set."""

    def __init__(self, callers: threading.Event | None = None) -> None:
        super().__init__()
        self._callers = callers or threading.Event()

    def is_set(self) -> bool:
        return super().is_set() or self._callers.is_set()

    def wait(self, timeout: float | None = None) -> bool:
        until = time.monotonic() + (math.inf if timeout is None else timeout)
        while not self.is_set() and (left := until - time.monotonic()) > 0:
            super().wait(min(left, 0.1))
        return self.is_set()


@dataclass
class Limits:
    """The limits of one question, over all of its attempts. `record` measures the time used."""

    config: AgentConfig
    cancel: Cancel = field(default_factory=Cancel)
    record: Record = field(default_factory=Record)
    meter: Meter = field(default_factory=Meter)
    has_failed: bool = False
    """Whether one attempt has met an error that ends the question, and so the others too."""
    _overtime_until: float = 0

    def __post_init__(self) -> None:
        # A step's reply is named after its attempt alone. Any other has more after a comma.
        replies = (entry for entry in self.record.remaining() if entry["kind"] == "reply")
        self._paid_at = {
            reply["name"]: reply["seconds"] for reply in replies if "," in reply["name"]
        }

    @property
    def tokens(self) -> int:
        return (self.meter.usage + self.skipped()).total_tokens

    def skipped(self, name_start: str = "") -> Usage:
        """The replies so far that a replay did not need, such as those in a recorded tool call."""
        now = self.record.seconds
        names = [name for name, paid_at in self._paid_at.items() if paid_at <= now]
        own = (name for name in names if name.startswith(name_start))
        replies = (reply for name in own for reply in self.record.earlier("reply", name))
        return sum(map(usage_of_reply, replies), Usage())

    def reached(self) -> StoppedBy | None:
        if self.record.seconds > self.config.time_limit:
            return "time_limit"
        limit = self.config.token_limit
        return "token_limit" if limit and self.tokens >= limit else None

    def allow_last_step(self) -> None:
        """Allow extra time for the last step, which may need a tool, such as to read a file."""
        self._overtime_until = self.record.seconds + LAST_STEP_SECONDS

    def check_open(self) -> None:
        """Raise if nobody needs the answer any more."""
        check_cancelled(self.cancel)
        if self.has_failed:
            raise CancelledError("Another attempt has failed.")

    def check(self) -> None:
        """Raise if cancelled or out of time. Waiting tools call this; the code's variables stay."""
        self.check_open()
        if self.record.seconds > max(self.config.time_limit, self._overtime_until):
            raise TimeUpError("The time for this question is up.")
