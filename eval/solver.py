"""The agent as the runner sees it: a function from a task to a result."""

import hashlib
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from agent import (
    AgentConfig,
    AttemptError,
    CancelledError,
    GaiaAgent,
    ModelUnavailableError,
    Step,
)
from agent.errors import OutageError
from agent.models.info import info_of
from agent.postprocess.vocabulary import UNKNOWN
from agent.prompts import own_keys
from eval import resume
from eval.result import CANCELLED, OUTAGE_FLAG, PAUSED, Result, Tokens
from eval.tasks import Task
from tools import GaiaError
from tools.base.record import digest
from tools.base.temporary import TemporaryFolder
from tools.sandbox.confine import sandbox_level

logger = logging.getLogger(__name__)


class Solver:
    """Never raises: whatever goes wrong is that task's result.

    `on_step` gets a task's id and each of its steps. `on_wait` gets its id, and why and for how
    many seconds its model has to be waited for. Both are called in the thread that solves it.
    """

    def __init__(
        self,
        config: AgentConfig,
        cancel: threading.Event | None = None,
        on_step: Callable[[str, Step], object] | None = None,
        on_wait: Callable[[str, str, float], object] | None = None,
    ) -> None:
        guard = config.leak_guard is not False
        self.agent = GaiaAgent(config.model_copy(update={"leak_guard": guard}))
        self._cancel = cancel
        self._on_step = on_step
        self._on_wait = on_wait
        self._own_prompt = config.prompt and digest(own_keys(config.prompt))

    def __reduce__(self) -> tuple[Any, ...]:
        """Another computer gets the settled model and the prompt itself, and builds its agent."""
        config = self.agent.config.model_copy(update={"model": self.agent.model.model_id})
        return _rebuild, (config, self.agent.prompt.model_dump())

    def __call__(self, task: Task) -> Result:
        started = time.monotonic()
        try:
            answer = self.agent.answer(
                task.question,
                file=task.file,
                task_id=task.task_id,
                cancel=self._cancel,
                on_step=partial(self._on_step, task.task_id) if self._on_step else None,
                on_wait=partial(self._on_wait, task.task_id) if self._on_wait else None,
                record=task.record,
            )
        except Exception as error:
            return failure(task, error, round(time.monotonic() - started, 3))
        status = "no_answer" if answer.final == UNKNOWN else "answered"
        seconds = round(time.monotonic() - started, 3)  # The answer's include those before a pause.
        own = {"status": status, "answer": answer.final, "seconds": seconds}
        return Result.model_validate(asdict(answer) | own)

    def describe(self) -> dict[str, Any]:
        """Its part of run.json. No secret is in it."""
        agent = self.agent
        settled = {
            "model": agent.model.model_id,
            "prompt": hashlib.sha256(agent.prompt.model_dump_json().encode()).hexdigest()[:12],
            "max_steps": agent.max_steps,
        }
        return {
            "kind": "gaia",
            **describe_model(agent.model, agent.config, agent.format_model),
            "sandbox": sandbox_level(),
            "config": agent.config.public(),
            "chosen": resume.chosen(agent.config.public()),
            "own_prompt": self._own_prompt,
            "fingerprint": agent.config.decisive() | settled,
            "prompt": agent.prompt.model_dump(mode="json"),
        }


def describe_model(model: Any, config: AgentConfig, format_model: Any = None) -> dict[str, Any]:
    """The `model`, `provider` and `prices` of run.json. The user's prices override the listed."""
    listing = info_of(model)
    prices = {
        "input": listing.input_price if config.input_price is None else config.input_price,
        "output": listing.output_price if config.output_price is None else config.output_price,
    }
    cached = listing.cached_price if config.input_price is None else None
    if (cached := cached if config.cached_price is None else config.cached_price) is not None:
        prices["cached"] = cached
    if format_model and (own := config.for_role("format")):
        listed = describe_model(format_model, own)["prices"] or {}
        prices |= {f"format_{name}": listed[name] for name in ("input", "output") if listed}
    return {
        "model": model.model_id,
        "provider": listing.provider or getattr(model, "route", None),
        "prices": None if None in prices.values() else prices,
    }


def failure(task: Task, error: Exception, seconds: float = 0) -> Result:
    """The result of an attempt that raised. A model that is unavailable pauses the run."""
    result = Result.failure(task.task_id, str(error))
    result.seconds = seconds
    if isinstance(error, AttemptError):
        result.steps = [asdict(step) for step in error.steps]
        result.flags, result.tool_use = error.flags, error.tool_use
        result.tokens = Tokens.of(error)
        result.flags += [OUTAGE_FLAG] if isinstance(error, OutageError) else []
    elif not isinstance(error, GaiaError):
        logger.error("Task %s met an unexpected error.", task.task_id, exc_info=error)
        result.error = f"{type(error).__name__}: {error}"
    if isinstance(error, ModelUnavailableError | CancelledError):
        result.stopped_by = CANCELLED if isinstance(error, CancelledError) else PAUSED
    return result


def _rebuild(config: AgentConfig, prompt: dict[str, Any]) -> Solver:
    with TemporaryFolder() as folder:
        file = Path(folder, "prompt.yaml")
        file.write_text(yaml.safe_dump(prompt), encoding="utf-8")
        return Solver(config.model_copy(update={"prompt": str(file)}))
