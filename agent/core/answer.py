"""What the agent returns."""

from dataclasses import dataclass, field
from typing import Any, Literal

from agent.core.usage import Usage


@dataclass(frozen=True)
class Step:
    """One turn of the loop: what the model wrote, and the result of running it."""

    number: int
    reply: str
    code: str | None
    observation: str
    error: str | None
    input_tokens: int
    output_tokens: int
    seconds: float
    attempt: int = 1
    """The number of the attempt that took this step. 0 is the one that checks a vote."""
    plan: str | None = None
    """The plan that the model wrote just before, if planning is on."""


@dataclass
class ToolUse:
    """The tool calls of all of a question's attempts."""

    calls: int = 0
    failures: int = 0
    cache_hits: int = 0
    search_providers: list[str] = field(default_factory=list)
    """The search services whose results the model saw."""


StoppedBy = Literal[
    "final_answer", "max_steps", "time_limit", "token_limit", "no_code", "refusal", "error"
]


@dataclass(frozen=True)
class Answer(Usage):
    """An answer, with its text after each post-processing stage, its steps and its cost."""

    raw: Any
    """What the model passed to `final_answer`, as JSON data."""
    stripped: str
    formatted: str
    final: str
    """The text to submit."""
    stopped_by: StoppedBy
    steps: list[Step] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    votes: list[str | None] = field(default_factory=list)
    """With `votes` above 1, each attempt's answer, or None for one that failed."""
    first_attempt: Usage | None = None
    """With `votes` above 1, what the first attempt used, if it gave an answer."""
    tool_use: ToolUse = field(default_factory=ToolUse)
    seconds: float = 0.0
    model: str = ""
    task_id: str | None = None

    def __str__(self) -> str:
        return self.final
