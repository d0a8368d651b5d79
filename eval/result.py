"""What became of one attempt at a task: one line of results.jsonl, and its trace."""

from typing import Any, Literal

from pydantic import BaseModel, Field

PAUSED = "paused"
CANCELLED = "cancelled"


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
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0
    error: str | None = None
    trace: str | None = None
    """Where the steps are stored, relative to the run folder."""
    steps: list[dict[str, Any]] = Field(default=[], exclude=True)

    @property
    def interrupted(self) -> bool:
        """The run stopped, through no fault of this task, which is still pending."""
        return self.stopped_by in (PAUSED, CANCELLED)
