"""The agent as the runner sees it: a function from a task to a result."""

import hashlib
import logging
import threading
import time
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from agent import AgentConfig, AttemptError, CancelledError, GaiaAgent, ModelUnavailableError
from agent.postprocess.vocabulary import UNKNOWN
from eval.result import CANCELLED, PAUSED, Result
from eval.tasks import Task
from tools import GaiaError
from tools.base.confine import sandbox_level

logger = logging.getLogger(__name__)


class Solver:
    """Never raises: whatever goes wrong is that task's result."""

    def __init__(self, config: AgentConfig, cancel: threading.Event) -> None:
        guard = config.leak_guard is not False
        self.agent = GaiaAgent(config.model_copy(update={"leak_guard": guard}))
        self._cancel = cancel

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the settings, with the model settled, and builds its own agent."""
        return _rebuild, (
            self.agent.config.model_copy(update={"model": self.agent.model.model_id}),
        )

    def __call__(self, task: Task) -> Result:
        started = time.monotonic()
        try:
            answer = self.agent.answer(
                task.question, file=task.file, task_id=task.task_id, cancel=self._cancel
            )
        except Exception as error:
            return _failure(task, error, round(time.monotonic() - started, 3))
        status = "no_answer" if answer.final == UNKNOWN else "answered"
        return Result.model_validate(asdict(answer) | {"status": status, "answer": answer.final})

    def describe(self, task_set: str, split: str) -> dict[str, Any]:
        """The content of run.json. No secret is in it."""
        agent = self.agent
        fingerprint = agent.config.decisive() | {
            "model": agent.model.model_id,
            "prompt": hashlib.sha256(agent.prompt.model_dump_json().encode()).hexdigest()[:12],
            "max_steps": agent.max_steps,
            "task_set": task_set,
            "split": split,
        }
        return {
            "kind": "gaia",
            "version": _version(),
            "created": datetime.now(UTC).isoformat(timespec="seconds"),
            "model": agent.model.model_id,
            "task_set": task_set,
            "split": split,
            "revision": None,
            "sandbox": sandbox_level(),
            "config": agent.config.public(),
            "fingerprint": fingerprint,
        }


def _rebuild(config: AgentConfig) -> Solver:
    return Solver(config, threading.Event())


def _failure(task: Task, error: Exception, seconds: float) -> Result:
    result = Result(
        task_id=task.task_id, status="error", stopped_by="error", error=str(error), seconds=seconds
    )
    if isinstance(error, AttemptError):
        result.steps = [asdict(step) for step in error.steps]
        result.input_tokens, result.output_tokens = error.input_tokens, error.output_tokens
    elif not isinstance(error, GaiaError):
        logger.error("Task %s met an unexpected error.", task.task_id, exc_info=error)
        result.error = f"{type(error).__name__}: {error}"
    if isinstance(error, ModelUnavailableError | CancelledError):
        result.stopped_by = CANCELLED if isinstance(error, CancelledError) else PAUSED
    return result


def _version() -> str:
    try:
        return version("gaia-agent")
    except PackageNotFoundError:  # A Space runs the files without installing them.
        return "unknown"
