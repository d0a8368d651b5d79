"""The outcome of one attempt at a task: one line of results.jsonl, and its trace."""

from typing import Any, Literal

from pydantic import (
    BaseModel,
    Field,
    SerializerFunctionWrapHandler,
    computed_field,
    model_serializer,
    model_validator,
)

from agent.core.answer import ToolUse
from agent.core.usage import Usage

PAUSED = "paused"
CANCELLED = "cancelled"
OUTAGE_FLAG = "outage"


class Result(BaseModel, Usage):  # type: ignore[misc]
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
    shares: dict[str, Usage] = {}
    first_attempt: Usage | None = None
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

    @model_validator(mode="before")
    @classmethod
    def _with_format_share(cls, line: Any) -> Any:
        """Older lines have no `shares`, and only the format model's two counts."""
        if not isinstance(line, dict) or "shares" in line:
            return line
        counts = {name: line.get(f"format_{name}", 0) for name in ("input_tokens", "output_tokens")}
        return line | {"shares": {"format": counts}} if any(counts.values()) else line

    @model_serializer(mode="wrap")
    def _task_first(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """A line is easier to read when it starts with the task, and not with inherited fields."""
        line: dict[str, Any] = dump(self)
        return dict(sorted(line.items(), key=lambda item: item[0] in Usage.__annotations__))

    @computed_field
    def format_input_tokens(self) -> int:
        return self.share("format").input_tokens

    @computed_field
    def format_output_tokens(self) -> int:
        return self.share("format").output_tokens

    def set_usage(self, usage: Usage) -> None:
        for name, count in vars(usage.usage).items():
            setattr(self, name, count)

    @property
    def interrupted(self) -> bool:
        """Whether a pause or a cancel stopped this attempt. The task is then still pending."""
        return self.stopped_by in (PAUSED, CANCELLED)
