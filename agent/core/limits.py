"""Stop a question when it runs out of time or tokens, or is cancelled."""

import math
import threading
import time
from dataclasses import dataclass, field

from agent.core.answer import StoppedBy
from agent.core.config import AgentConfig
from agent.core.errors import check_cancelled
from agent.core.usage import Meter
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
    _overtime_until: float = 0

    def reached(self) -> StoppedBy | None:
        if self.record.seconds > self.config.time_limit:
            return "time_limit"
        tokens, limit = self.meter.usage.total_tokens, self.config.token_limit
        return "token_limit" if limit and tokens >= limit else None

    def allow_last_step(self) -> None:
        """Allow extra time for the last step, which may need a tool, such as to read a file."""
        self._overtime_until = self.record.seconds + LAST_STEP_SECONDS

    def check(self) -> None:
        """Raise if cancelled or out of time. Waiting tools call this; the code's variables stay."""
        check_cancelled(self.cancel)
        if self.record.seconds > max(self.config.time_limit, self._overtime_until):
            raise TimeUpError("The time for this question is up.")
