"""What attempts cost, and the limits at which a run pauses."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from eval.result import Result


def cost_of(attempts: Iterable[Result], info: dict[str, Any]) -> float | None:
    """Dollars at the prices in a run's `info`, or None if it has none."""
    if not (prices := info.get("prices")):
        return None
    millionths = sum(
        attempt.input_tokens * prices["input"] + attempt.output_tokens * prices["output"]
        for attempt in attempts
    )
    return float(millionths / 1e6)


@dataclass
class Budget:
    """Limits on all that has been spent, which may be over several runs and sittings."""

    max_cost: float | None = None
    max_tokens: int | None = None
    cost: float = 0
    tokens: int = 0

    def spend(self, attempts: list[Result], info: dict[str, Any]) -> None:
        self.cost += cost_of(attempts, info) or 0
        self.tokens += sum(attempt.input_tokens + attempt.output_tokens for attempt in attempts)

    @property
    def exhausted(self) -> str | None:
        """Why no task may start, if that is so."""
        if self.max_cost is not None and round(self.cost, 9) >= self.max_cost:
            return f"It has cost ${self.cost:.4g}, and --max-cost is {self.max_cost:g}."
        if self.max_tokens is not None and self.tokens >= self.max_tokens:
            return f"It has used {self.tokens:,} tokens, and --token-budget is {self.max_tokens:,}."
        return None
