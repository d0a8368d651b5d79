"""What the agent returns, and what it raises when it has nothing to return."""

import threading
from dataclasses import dataclass, field
from typing import Any, Literal

from tools.base.errors import GaiaError


@dataclass(frozen=True)
class Step:
    """One turn of the loop: what the model wrote, and what came of it."""

    number: int
    reply: str
    code: str | None
    observation: str
    error: str | None
    input_tokens: int
    output_tokens: int
    seconds: float
    attempt: int = 1
    """Which of a vote's attempts it belongs to. 0 is the call that chose among them."""
    plan: str | None = None
    """The plan that the model wrote just before, if planning is on."""


@dataclass
class ToolUse:
    """What came of the calls to tools, over all of a question's attempts."""

    calls: int = 0
    failures: int = 0
    cache_hits: int = 0
    search_providers: list[str] = field(default_factory=list)
    """The services whose hits the model saw."""


StoppedBy = Literal["final_answer", "max_steps", "time_limit", "token_limit", "error"]


@dataclass(frozen=True)
class Answer:
    """An answer, with its text after each stage and what it took to get."""

    raw: Any
    """What the model passed to `final_answer`, in JSON's types."""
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

    def __str__(self) -> str:
        return self.final


class AttemptError(GaiaError):
    """An attempt ended with no answer. It carries the steps so far and what they cost."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.steps: list[Step] = []
        self.flags: list[str] = []
        self.tool_use = ToolUse()
        self.input_tokens = 0
        self.output_tokens = 0


class ModelError(AttemptError):
    """The model refused or failed on this question. Another question may work."""


class TooLongError(ModelError):
    """The prompt does not fit the model's context. `detail` is the server's own wording."""

    def __init__(self, model: object, detail: str) -> None:
        super().__init__(
            f"The prompt cannot fit the context of {model}: {detail}\n"
            "Set `prompt: compact`, or give the model a longer context."
        )
        self.detail = detail


class ModelUnavailableError(ModelError):
    """No question can work until the user acts: a bad key, no credit, no server."""


class AccountError(ModelUnavailableError):
    """The provider refused the key, or wants payment."""


class CancelledError(AttemptError):
    """The caller set `cancel`."""


def check_cancelled(cancel: threading.Event) -> None:
    if cancel.is_set():
        raise CancelledError("Cancelled.")
