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
    return f"{seconds / 60:.2g} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def percent(share: float) -> str:
    return f"{share:.1%}"


def span(interval: Sequence[float]) -> str:
    """An interval of shares, in whole percent."""
    return f"{interval[0] * 100:.0f}\u2013{interval[1] * 100:.0f}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def caveats(summary: dict[str, Any]) -> list[str]:
    """What a reader must know before quoting a run's score."""
    total, pending, size = summary["total"], summary["pending"], summary["task_set_size"] or 0
    notes = [
        pending
        and f"This run is partial: {pending:,} of {counted(total, 'task')} pending, "
        "and counted as misses.",
        size > total and f"It covers {total:,} of the {size:,} tasks in its set.",
        summary["note"],
    ]
    return [note for note in notes if note]


def rounded(count: float) -> str:
    """Such as 950, 12.3k and 4.56M."""
    size = float(f"{count:.3g}")
    if size < 1000:
        return f"{count:.0f}"
    return f"{size / 1e3:g}k" if size < 1e6 else f"{size / 1e6:g}M"
