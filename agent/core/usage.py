"""Counts of tokens, from one reply up to a whole run."""

import operator
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

REPORTED = "reported"
"""The share of the tokens whose cost the provider reported."""
LONG = "long"
"""Ends the name of a share whose prompts were long enough to have higher prices."""
_MOST_TOKENS = 10**9  # A larger count is a server's mistake.


@dataclass(frozen=True, kw_only=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    """How many of the input tokens came from the provider's cache."""
    cache_write_tokens: int = 0
    """How many of the input tokens were written to that cache."""
    reported_cost: float = 0
    """The dollars that the provider reported for the share `REPORTED`."""
    shares: dict[str, "Usage"] = field(default_factory=dict)
    """The parts of the above that the main model's prices do not apply to, by a model's role."""

    @property
    def total_tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def usage(self) -> "Usage":
        """The counts alone, without what a subclass adds."""
        return Usage(**{count.name: getattr(self, count.name) for count in fields(Usage)})

    def share(self, role: str) -> "Usage":
        return self.shares.get(role, Usage())

    def __add__(self, other: "Usage") -> "Usage":
        return self._combine(other, operator.add)

    def __sub__(self, other: "Usage") -> "Usage":
        """No count goes below zero."""
        return self._combine(other, lambda own, theirs: max(own - theirs, 0))

    def _combine(self, other: "Usage", operation: Callable[[Any, Any], Any]) -> "Usage":
        names = (count.name for count in fields(Usage) if count.name != "shares")
        counts = {name: operation(getattr(self, name), getattr(other, name)) for name in names}
        roles = self.shares | other.shares
        shares = {role: self.share(role)._combine(other.share(role), operation) for role in roles}
        return Usage(**counts, shares={role: s for role, s in shares.items() if s != Usage()})


class Meter:
    """Adds up the usage of calls in several threads. They also count for `parent`."""

    def __init__(self, parent: "Meter | None" = None) -> None:
        self.usage = Usage()
        self.dropped: set[str] = set()
        """What was left out of the requests because a server refused it."""
        self._parent, self._lock = parent, threading.Lock()

    def add(self, usage: Usage, dropped: tuple[str, ...] = ()) -> None:
        with self._lock:
            self.usage += usage
            self.dropped.update(dropped)
        if self._parent:
            self._parent.add(usage, dropped)


def usage_of_reply(entry: Mapping[str, Any]) -> Usage:
    """The usage of a reply as a record holds it. Records of older releases lack some keys."""
    details, cost = entry["details"], entry["details"].get("cost")
    usage = Usage(
        input_tokens=entry["input_tokens"],
        output_tokens=entry["output_tokens"],
        cached_tokens=details["cached_tokens"],
        cache_write_tokens=details.get("cache_write_tokens", 0),
    )
    role = "format" if entry.get("by_format_model") else entry.get("role")
    if cost is not None:
        return replace(usage, reported_cost=cost, shares={REPORTED: usage})
    return replace(usage, shares={role: usage}) if role else usage


def token_count(value: Any) -> int:
    """A count of tokens as a whole number, or 0. Servers have sent 12.5, "12", -1 and nothing."""
    try:
        number = float(str(value))
    except ValueError:
        return 0
    return int(number) if 0 <= number < _MOST_TOKENS else 0
