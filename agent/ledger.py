"""What one question has taken so far, over all of its attempts, and whether that is too much."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from agent.answer import Step, StoppedBy, ToolUse
from agent.config import AgentConfig
from agent.errors import check_cancelled
from agent.models.metered import Usage
from tools.base.errors import TimeUpError

LAST_STEP_SECONDS = 30


@dataclass
class Ledger:
    config: AgentConfig
    cancel: threading.Event = field(default_factory=threading.Event)
    on_step: Callable[[Step], object] | None = None
    started: float = field(default_factory=time.monotonic)
    usage: Usage = field(default_factory=Usage)
    tool_use: ToolUse = field(default_factory=ToolUse)
    steps: list[Step] = field(default_factory=list)
    flags: set[str] = field(default_factory=set)
    _overtime_until: float = 0

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    def restart(self) -> None:
        self.started, self.usage, self._overtime_until = time.monotonic(), Usage(), 0

    def limit_reached(self) -> StoppedBy | None:
        if self.seconds > self.config.time_limit:
            return "time_limit"
        tokens, limit = self.usage.input_tokens + self.usage.output_tokens, self.config.token_limit
        return "token_limit" if limit and tokens >= limit else None

    def allow_last_step(self) -> None:
        """The best answer may need a tool, as to read a file that an earlier step wrote."""
        self._overtime_until = self.seconds + LAST_STEP_SECONDS

    def record(self, step: Step) -> None:
        self.steps.append(step)
        if self.on_step:
            self.on_step(step)

    def check(self) -> None:
        """For a tool to call while it waits. The code that called it lives on, with its data."""
        check_cancelled(self.cancel)
        if self.seconds > max(self.config.time_limit, self._overtime_until):
            raise TimeUpError("The time for this question is up.")

    @contextmanager
    def tool_call(self) -> Iterator[None]:
        self.check()
        self.tool_use.calls += 1
        try:
            yield
        except Exception:
            self.tool_use.failures += 1
            raise
