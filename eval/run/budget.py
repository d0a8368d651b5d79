"""What attempts cost, and the limits at which a run pauses."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from eval.store.result import Result, Tokens
from eval.store.verdicts import Verdict


def cost_of(attempts: Iterable[Result], info: dict[str, Any]) -> float | None:
    """Return the cost in dollars at the prices in a run's `info`, or None if one is unknown."""
    earlier = info.get("earlier_prices", {})  # The prices of the models that the run used earlier.
    first = next(iter(earlier), None)
    costs = [
        _millionths(attempt.tokens, earlier.get(attempt.model or first, info.get("prices")))
        for attempt in attempts
    ]
    return None if None in costs or not info.get("prices") else sum(filter(None, costs), 0.0) / 1e6


def _millionths(tokens: Tokens, prices: dict[str, float] | None) -> float | None:
    """The cost in millionths of a dollar. Cached input may have a price of its own.

    A separate format model has its own prices too. If they are unknown, its tokens are left out.
    """
    if not prices:
        return None if tokens.input or tokens.output else 0
    saved = tokens.cached * (prices["input"] - prices.get("cached", prices["input"]))
    return (
        (tokens.input - tokens.format_input) * prices["input"]
        + (tokens.output - tokens.format_output) * prices["output"]
        + tokens.format_input * prices.get("format_input", 0)
        + tokens.format_output * prices.get("format_output", 0)
        - saved
    )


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
        self.tokens += sum(attempt.input_tokens + attempt.output_tokens for attempt in attempts)

    def spend_on_verdicts(self, verdicts: Iterable[Verdict]) -> None:
        for verdict in verdicts:
            self.cost += verdict.cost or 0
            self.tokens += verdict.input_tokens + verdict.output_tokens

    def add(self, tokens: Tokens, info: dict[str, Any]) -> None:
        """Count new tokens. The threads that solve tasks call this."""
        with self._lock:
            self.cost += (_millionths(tokens, info.get("prices")) or 0) / 1e6
            self.tokens += tokens.input + tokens.output

    @property
    def exhausted(self) -> str | None:
        """A message that says which limit has been reached, or None if none has."""
        if self.max_cost is not None and round(self.cost, 9) >= self.max_cost:
            return f"It has cost ${self.cost:.4g}, and --max-cost is {self.max_cost:g}."
        if self.max_tokens is not None and self.tokens >= self.max_tokens:
            return f"It has used {self.tokens:,} tokens, and --token-budget is {self.max_tokens:,}."
        return None
