"""What the agent raises when it has no answer to return."""

import threading
from typing import Any

from agent.core.answer import Step, ToolUse
from agent.core.usage import Usage
from tools.base.errors import GaiaError


class AttemptError(GaiaError):
    """An attempt ended with no answer. It carries the steps so far and what they cost."""

    def __init__(self, problem: str, next_step: str = "") -> None:
        super().__init__(problem, next_step)
        self.steps: list[Step] = []
        self.flags: list[str] = []
        self.tool_use = ToolUse()
        self.usage = Usage()

    @property
    def input_tokens(self) -> int:
        return self.usage.input_tokens

    @property
    def output_tokens(self) -> int:
        return self.usage.output_tokens


class ModelError(AttemptError):
    """The model refused or failed on this question. Another question may work."""


class OutageError(ModelError):
    """The provider kept failing until `retry_deadline`. The same request may work later."""


class RefusedError(ModelError):
    """The model, or its provider's filter, declined to answer."""


class EmptyRepliesError(ModelError):
    """The model kept replying with nothing, or with nothing but reasoning."""


class TooLongError(ModelError):
    """The prompt does not fit the model's context. `detail` is the server's own wording."""

    def __init__(self, model: object, detail: str) -> None:
        super().__init__(
            f"The prompt cannot fit the context of {model}: {detail}",
            "Set `prompt: compact`, or give the model a longer context.",
        )
        self.detail = detail


class ModelUnavailableError(ModelError):
    """No question can work until the user acts: a bad key, no credit, no server."""


class AccountError(ModelUnavailableError):
    """The provider refused the key, or wants payment."""


class CancelledError(AttemptError):
    """The caller set `cancel`, or called `interrupt`."""

    partial: Any = None
    """The `Completion` that was arriving, if there was one."""


def check_cancelled(cancel: threading.Event) -> None:
    if cancel.is_set():
        raise CancelledError("Cancelled.")
