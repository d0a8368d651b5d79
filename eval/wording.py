"""Figures as people read them, the same in a terminal and on a page."""

from collections.abc import Sequence
from typing import Any


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    if 0 < amount < 0.0001:
        return "<$0.0001"
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def percent(share: float) -> str:
    return f"{share:.1%}"


def span(interval: Sequence[float]) -> str:
    """An interval of shares, in whole percent."""
    return f"{interval[0] * 100:.0f}\u2013{interval[1] * 100:.0f}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def partial_note(summary: dict[str, Any]) -> str:
    return (
        f"This run is partial: {summary['pending']:,} of {counted(summary['total'], 'task')} "
        "pending. They count as misses."
    )
