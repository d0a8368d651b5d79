"""The outcome of one attempt at a task: one line of results.jsonl, and its trace."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from agent.core.answer import ToolUse
from eval.base.prices import Tokens

PAUSED = "paused"
CANCELLED = "cancelled"
OUTAGE_FLAG = "outage"


class Result(BaseModel):
    """Unknown fields are ignored, so a folder from a later release still opens."""

    task_id: str
    status: Literal["answered", "no_answer", "error"]
    raw: Any = None
    stripped: str | None = None
    formatted: str | None = None
    answer: Any = None
    stopped_by: str | None = None
    flags: list[str] = []
    votes: list[str | None] = []
    tool_use: ToolUse = ToolUse()
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    format_input_tokens: int = 0
    format_output_tokens: int = 0
    seconds: float = 0
    model: str | None = None
    """The model that made this attempt. A course run may change its model."""
    outdated: bool = False
    """True if the task has since been changed or removed. The attempt then counts only in usage."""
    error: str | None = None
    trace: str | None = None
    """Where the steps are stored, relative to the run folder."""
    steps: list[dict[str, Any]] = Field(default=[], exclude=True)
    calls: list[int] = []
    """The log numbers of this attempt's model calls, including those before a pause."""
    new_calls: list[dict[str, Any]] = Field(default=[], exclude=True)
    """Calls that did not go through the task's record. Writing the result adds them to the log."""

    @classmethod
    def failure(cls, task_id: str, error: str, stopped_by: str = "error") -> "Result":
        return cls(task_id=task_id, status="error", stopped_by=stopped_by, error=error)

    @property
    def tokens(self) -> Tokens:
        return Tokens.of(self)

    @tokens.setter
    def tokens(self, tokens: Tokens) -> None:
        for name, count in vars(tokens).items():
            setattr(self, f"{name}_tokens", count)

    @property
    def interrupted(self) -> bool:
        """Whether a pause or a cancel stopped this attempt. The task is then still pending."""
        return self.stopped_by in (PAUSED, CANCELLED)
