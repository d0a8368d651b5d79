"""The agent as the runner sees it: a function from a task to a result."""

import copy
import inspect
import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, cast

import yaml

from agent import (
    AgentConfig,
    AttemptError,
    CancelledError,
    GaiaAgent,
    ModelUnavailableError,
    Step,
)
from agent.core.errors import OutageError
from agent.postprocess.vocabulary import UNKNOWN
from eval.base.describe import describe_agent
from eval.base.user_code import digest_of_helpers, digest_of_object
from eval.external.agent import ExternalAgent
from eval.store.result import CANCELLED, OUTAGE_FLAG, PAUSED, Result
from eval.tasks.task import Task
from tools import GaiaError, InputError
from tools.base.temporary import TemporaryFolder
from tools.web.http.cache import SCORED_DAYS

logger = logging.getLogger(__name__)


class Solver:
    """Solves one task a call. An error becomes that task's result, and is never raised.

    `on_step` gets a task's id and each of its steps. `on_wait` gets the id, why the task must wait
    for its model, and for how many seconds. Both are called in the thread that solves the task.
    `agent` is an object of this process to use in place of the one that `config` names.
    `hidden` holds the references, and the process of someone else's agent may not open it.
    """

    def __init__(
        self,
        config: AgentConfig,
        cancel: threading.Event | None = None,
        on_step: Callable[[str, Step], object] | None = None,
        on_wait: Callable[[str, str, float], object] | None = None,
        *,
        agent: Any = None,
        hidden: Sequence[Path] = (),
    ) -> None:
        days = SCORED_DAYS if config.web_cache_days is None else config.web_cache_days
        scored = {"leak_guard": config.leak_guard is not False, "web_cache_days": days}
        self.agent = make_agent(config.model_copy(update=scored), agent, cancel, hidden)
        self._hidden, self._cancel = hidden, cancel
        self._on_step, self._on_wait = on_step, on_wait
        if isinstance(self.agent, ExternalAgent):
            logger.warning("%s", self.agent.usage)
            self._info = self.agent.describe()
        else:
            self._info = describe_agent(self.agent)
            if agent is not None:
                self._info["fingerprint"]["agent_files"] = digest_of_object(self.agent)
        if agent is not None:
            self._info["fingerprint"]["agent_helpers"] = digest_of_helpers(agent)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the model's name and the prompt, so another computer builds the same agent."""
        # Only the driver judges, so the judge's key stays here.
        config = self.agent.config.model_copy(
            update={"judge_api_key": None, "judge_base_url": None}
        )
        if isinstance(self.agent, ExternalAgent):
            return _rebuild, (config, None, _own_files(self), self._hidden)
        config = config.model_copy(update={"model": self.agent.model.model_id})
        return _rebuild, (config, self.agent.prompt.model_dump(), _own_files(self), ())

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
        # `answer.seconds` would include the time before a pause.
        seconds = round(time.monotonic() - started, 3)
        own = {"status": status, "answer": answer.final, "seconds": seconds}
        return Result.model_validate(asdict(answer) | own)

    def close(self) -> None:
        """End the processes of someone else's agent."""
        if isinstance(self.agent, ExternalAgent):
            self.agent.close()

    def describe(self) -> dict[str, Any]:
        """Return the solver's part of run.json, as it was when the solver was made."""
        return self._info


def make_agent(
    config: AgentConfig,
    given: Any = None,
    cancel: threading.Event | None = None,
    hidden: Sequence[Path] = (),
) -> GaiaAgent | ExternalAgent:
    """Return our agent, unless `given` or the setting `agent` names someone else's."""
    if inspect.isclass(given) and issubclass(given, GaiaAgent):
        given = given(config) if "config" in inspect.signature(given).parameters else given()
    if isinstance(given, GaiaAgent):
        given = copy.copy(given)  # Change a copy, since a scored run turns on the leak guard.
        guard = given.config.leak_guard is not False and config.leak_guard
        own_days = given.config.web_cache_days
        days = config.web_cache_days if own_days is None else own_days
        given.config = given.config.model_copy(update={"leak_guard": guard, "web_cache_days": days})
        if type(given).__call__ is GaiaAgent.__call__:
            return cast(GaiaAgent, given)
    if given is not None or config.agent:
        return ExternalAgent(config, given, cancel, hidden)
    return GaiaAgent(config)


def failure(task: Task, error: Exception, seconds: float = 0) -> Result:
    """The result of an attempt that raised. A model that is unavailable pauses the run."""
    result = Result.failure(task.task_id, str(error))
    result.seconds = seconds
    if isinstance(error, AttemptError):
        result.steps = [asdict(step) for step in error.steps]
        result.flags, result.tool_use = error.flags, error.tool_use
        result.set_usage(error.usage)
        result.flags += [OUTAGE_FLAG] if isinstance(error, OutageError) else []
    elif not isinstance(error, GaiaError):
        logger.error("Task %s met an unexpected error.", task.task_id, exc_info=error)
        result.error = f"{type(error).__name__}: {error}"
    if isinstance(error, ModelUnavailableError | CancelledError):
        result.stopped_by = CANCELLED if isinstance(error, CancelledError) else PAUSED
    return result


def _rebuild(
    config: AgentConfig,
    prompt: dict[str, Any] | None,
    files: list[str | None],
    hidden: Sequence[Path],
) -> Solver:
    with TemporaryFolder() as folder:
        if prompt:
            file = folder / "prompt.yaml"
            file.write_text(yaml.safe_dump(prompt), encoding="utf-8")
            config = config.model_copy(update={"prompt": str(file)})
        solver = Solver(config, hidden=hidden)
    if _own_files(solver) != files:
        raise InputError("The files of your agent or tools differ from those on the driver.")
    return solver


def _own_files(solver: Solver) -> list[str | None]:
    return [solver.describe()["fingerprint"].get(name) for name in ("agent_files", "tool_files")]
