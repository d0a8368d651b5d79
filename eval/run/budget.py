"""The limits at which a run pauses."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from agent.core.usage import Usage
from eval.base.prices import cost_of, dollars
from eval.store.result import Result
from eval.store.verdicts import Verdict


@dataclass
class Budget:
    """Limits on total spending, over every run of a sweep. Spending before a resume counts."""

    max_cost: float | None = None
    max_tokens: int | None = None
    cost: float = 0
    tokens: int = 0
    _lock: threading.Lock = field(default_factory=threading.Lock, repr=False)

    def spend(self, attempts: list[Result], info: dict[str, Any]) -> None:
        self.cost += cost_of(attempts, info) or 0
        self.tokens += sum(attempt.total_tokens for attempt in attempts)

    def spend_on_verdicts(self, verdicts: Iterable[Verdict]) -> None:
        for verdict in verdicts:
            self.cost += verdict.cost or 0
            self.tokens += verdict.input_tokens + verdict.output_tokens

    def add(self, usage: Usage, info: dict[str, Any]) -> None:
        """Count new tokens. The threads that solve tasks call this."""
        with self._lock:
            self.cost += dollars(usage, info.get("prices")) or 0
            self.tokens += usage.total_tokens

    @property
    def exhausted(self) -> str | None:
        """A message that says which limit has been reached, or None if none has."""
        if self.max_cost is not None and round(self.cost, 9) >= self.max_cost:
            return f"It has cost ${self.cost:.4g}, and --max-cost is {self.max_cost:g}."
        if self.max_tokens is not None and self.tokens >= self.max_tokens:
            return f"It has used {self.tokens:,} tokens, and --token-budget is {self.max_tokens:,}."
        return None
