"""When a question has to stop: its time, its tokens, and cancelling."""

import math
import threading
import time
from dataclasses import dataclass, field

from agent.answer import StoppedBy
from agent.config import AgentConfig
from agent.errors import check_cancelled
from agent.models.metered import Usage
from tools.base.errors import TimeUpError
from tools.base.record import Record

DEFAULT_STEPS = {"full": 40, "small": 15, "tiny": 4}
LAST_STEP_SECONDS = 30


class Cancel(threading.Event):
    """Stops one question. It follows the caller's event, which other questions may share."""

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
    """The limits of one question, over all of its attempts. The record keeps the time."""

    config: AgentConfig
    cancel: Cancel = field(default_factory=Cancel)
    record: Record = field(default_factory=Record)
    usage: Usage = field(default_factory=Usage)
    _overtime_until: float = 0

    def restart(self) -> None:
        self.cancel.clear()
        self.record.seconds = self._overtime_until = 0
        self.usage.input_tokens = self.usage.output_tokens = 0

    def reached(self) -> StoppedBy | None:
        if self.record.seconds > self.config.time_limit:
            return "time_limit"
        tokens, limit = self.usage.input_tokens + self.usage.output_tokens, self.config.token_limit
        return "token_limit" if limit and tokens >= limit else None

    def allow_last_step(self) -> None:
        """The best answer may need a tool, for example to read a file that a step wrote."""
        self._overtime_until = self.record.seconds + LAST_STEP_SECONDS

    def check(self) -> None:
        """A tool calls this while it waits. When time is up, the code keeps its variables."""
        check_cancelled(self.cancel)
        if self.record.seconds > max(self.config.time_limit, self._overtime_until):
            raise TimeUpError("The time for this question is up.")
