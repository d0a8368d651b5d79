"""What tokens cost."""

from collections.abc import Iterable
from typing import Any

from agent.core.usage import LONG, REPORTED, Usage


def cost_of(attempts: Iterable[Usage], info: dict[str, Any]) -> float | None:
    """Return the cost in dollars at the prices in a run's `info`, or None if one is unknown."""
    earlier = info.get("earlier_prices", {})  # The prices of the models that the run used earlier.
    first, total = next(iter(earlier), None), None
    for attempt in attempts:
        prices = earlier.get(getattr(attempt, "model", None) or first, info.get("prices"))
        if (cost := dollars(attempt, prices)) is None:
            return None
        if prices or attempt.total_tokens:
            total = (total or 0.0) + cost
    return 0.0 if total is None and info.get("prices") else total


def dollars(usage: Usage, prices: dict[str, float] | None) -> float | None:
    """The cost that the provider reported, and that of the other tokens at `prices`.

    A share's prices are named like `format_input` or `long_input`. If they are unknown, the main
    model's apply.
    """
    by_role = {f"{role}_": share for role, share in usage.shares.items() if role != REPORTED}
    by_role[""] = usage - sum(usage.shares.values(), Usage())
    if not prices and any(share.total_tokens for share in by_role.values()):
        return None
    known = dict(prices or {})
    millionths = sum(_millionths(share, known, prefix) for prefix, share in by_role.items())
    return usage.reported_cost + millionths / 1e6


def _millionths(usage: Usage, prices: dict[str, float], prefix: str) -> float:
    prefixes = (prefix, prefix.removesuffix(f"{LONG}_"))
    prefix = next((known for known in prefixes if f"{known}input" in prices), "")
    input_price = prices.get(f"{prefix}input", 0)
    return (
        (usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens) * input_price
        + usage.cached_tokens * prices.get(f"{prefix}cached", input_price)
        + usage.cache_write_tokens * prices.get(f"{prefix}cache_write", input_price)
        + usage.output_tokens * prices.get(f"{prefix}output", 0)
    )
