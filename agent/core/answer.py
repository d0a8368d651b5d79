"""What the agent returns."""

from dataclasses import dataclass, field
from typing import Any, Literal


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
    """The number of the attempt that took this step. 0 is the call that chose among attempts."""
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


StoppedBy = Literal["final_answer", "max_steps", "time_limit", "token_limit", "error"]


@dataclass(frozen=True)
class Answer:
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
    tool_use: ToolUse = field(default_factory=ToolUse)
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    model: str = ""
    task_id: str | None = None
    cached_tokens: int = 0
    """How many of the input tokens came from the provider's cache."""
    format_input_tokens: int = 0
    format_output_tokens: int = 0
    """How many of the input and output tokens were those of a separate `format_model`."""

    def __str__(self) -> str:
        return self.final
