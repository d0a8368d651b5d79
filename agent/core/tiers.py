"""What differs by a model's size. docs/answering.md gives the reasons."""

import math
from dataclasses import dataclass
from typing import Literal

TierName = Literal["tiny", "small", "full"]


@dataclass(frozen=True)
class Tier:
    """The defaults are those of a strong model."""

    most_parameters: float = math.inf
    prompt: str = "full"
    max_steps: int = 40
    embedded_reply_tokens: int = 1500
    keeps_turns: bool = True
    """Whether code comes as a tool call, and each turn goes back with its reasoning."""
    brief_prompt: bool = False
    """Whether the system prompt leaves out its explanations."""
    brief_results: bool = False
    stops_loops: bool = False
    """Whether a reply is stopped once it repeats itself."""
    forgets_on_repeat: bool = False
    """Whether an embedded model that repeats a step is shown the question alone."""
    has_rules: bool = False
    """Whether the rules in agent/small apply."""


TIERS: dict[TierName, Tier] = {
    "tiny": Tier(
        most_parameters=2.5e9,
        prompt="compact",
        max_steps=4,
        embedded_reply_tokens=220,  # After a long reply it does not get back to the task.
        keeps_turns=False,
        brief_prompt=True,
        brief_results=True,
        forgets_on_repeat=True,
    ),
    "small": Tier(
        most_parameters=6.5e9,
        prompt="small",
        max_steps=15,
        keeps_turns=False,
        brief_results=True,
        stops_loops=True,
        has_rules=True,
    ),
    "full": Tier(),
}
