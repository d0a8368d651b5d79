"""Token counts, and what they cost."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, Protocol


@dataclass(frozen=True)
class Tokens:
    input: int = 0
    output: int = 0
    cached: int = 0
    """How many of the input tokens came from the provider's cache."""
    format_input: int = 0
    format_output: int = 0
    """How many of the input and output tokens were those of a separate format model."""

    @classmethod
    def of(cls, counts: Any) -> "Tokens":
        """Read the counts from a result, an answer or an error, with fields like `input_tokens`."""
        return cls(*(getattr(counts, f"{each.name}_tokens") for each in fields(cls)))

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(*map(operator.add, vars(self).values(), vars(other).values()))

    def __sub__(self, other: "Tokens") -> "Tokens":
        return Tokens(*map(operator.sub, vars(self).values(), vars(other).values()))


class Paid(Protocol):
    """An attempt, as far as its cost goes."""

    model: str | None

    @property
    def tokens(self) -> Tokens: ...


def cost_of(attempts: Iterable[Paid], info: dict[str, Any]) -> float | None:
    """Return the cost in dollars at the prices in a run's `info`, or None if one is unknown."""
    earlier = info.get("earlier_prices", {})  # The prices of the models that the run used earlier.
    first = next(iter(earlier), None)
    costs = [
        millionths(attempt.tokens, earlier.get(attempt.model or first, info.get("prices")))
        for attempt in attempts
    ]
    return None if None in costs or not info.get("prices") else sum(filter(None, costs), 0.0) / 1e6


def millionths(tokens: Tokens, prices: dict[str, float] | None) -> float | None:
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
