"""Wrap someone else's agent, so that it has the same `answer` method as ours."""

import logging
import shutil
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from smolagents import Model

from agent.attempt import Question
from agent.core.answer import Answer, Step, ToolUse
from agent.core.config import AgentConfig
from agent.core.errors import AttemptError, check_cancelled
from agent.core.limits import Cancel, Limits
from agent.models.base.retry import OnWait
from agent.models.choose import Roles
from agent.models.metered import MeteredModel
from agent.postprocess.stages import Stages, postprocess
from eval.base.describe import describe_model, describe_settings
from eval.base.user_code import UserCode, digest_of_object
from eval.external.connection import AgentConnection, AgentProcess, AgentThread
from eval.external.conversation import Conversation, OutOfTimeError
from eval.external.environment import secrets_of, variables_for
from eval.external.host import watch
from eval.external.host.parent import Message
from tools.base.errors import InputError
from tools.base.record import Record
from tools.base.temporary import TemporaryFolder

logger = logging.getLogger(__name__)

MIN_LOAD_SECONDS = 120
# A GaiaAgent enforces the time limit itself, and then needs extra time for a last step.
OUR_OVERTIME_SECONDS = 600
# The harness applies these to any agent. Another setting counts only if the user has set it.
_OF_ANY_AGENT = ("time_limit", "postprocess", "format_pass", "format_model", "format_base_url")


class ExternalAgent:
    """Runs `config.agent` in child processes, or `given` in threads of this process.

    Each process or thread loads the agent once, then answers one question after another. Raises
    `InputError` if the agent cannot be loaded. A child process is refused the files in `hidden`.
    """

    def __init__(
        self,
        config: AgentConfig,
        given: Any = None,
        cancel: threading.Event | None = None,
        hidden: Sequence[Path] = (),
    ) -> None:
        self.config = config
        self._connect: Callable[[], AgentConnection]
        if given is None:
            code = UserCode.find(config.agent or "")
            self.name, self.digest = str(code), code.digest()
            variables = variables_for(config, code)
            self._connect = partial(AgentProcess, code, config.agent_python, variables, hidden)
        else:
            self.name = getattr(given, "__name__", type(given).__name__)
            self.digest = digest_of_object(given)
            self._connect = partial(AgentThread, given)
        self._idle: list[AgentConnection] = []
        self.close = weakref.finalize(self, _close_all, self._idle)
        connection, ready = self._load(cancel or threading.Event())
        self._idle.append(connection)
        self.usage = f"{self.name} {ready['usage']}"
        """How the agent is made and called, in words."""
        self.model = Model(model_id=ready["model"] or self.name)
        """A placeholder that only holds the model's name."""
        self.ours: dict[str, Any] | None = ready["ours"]
        """The agent's description for run.json if it is a `GaiaAgent`, or else None."""
        only_format: dict[str, Any] = {
            "vision_model": None,
            "reader_model": None,
            "vote_models": [],
        }
        self._roles = None if self.ours else Roles(config.model_copy(update=only_format))

    def describe(self) -> dict[str, Any]:
        """Describe the agent for run.json.

        Its `agent.guarded` says whether generated code ran in our sandbox, with our web tools.
        """
        config, own = self.config, {"agent": self.name, "agent_files": self.digest}
        if not (info := self.ours):
            info = describe_settings(config) | describe_model(self.model, config, self._roles)
            counted = {*_OF_ANY_AGENT, *info["chosen"]}
            settings = {name: value for name, value in config.decisive().items() if name in counted}
            settled = {"model": self.model.model_id, "leak_guard": False}
            info |= {"sandbox": "none", "fingerprint": settings | settled}
        return info | {
            "agent": {"name": self.name, "guarded": bool(self.ours)},
            "config": info["config"] | {"agent": self.name},
            "chosen": sorted({*info["chosen"], "agent"}),
            "fingerprint": info["fingerprint"] | own,
        }

    def answer(
        self,
        question: str,
        *,
        file: str | Path | None = None,
        task_id: str | None = None,
        cancel: threading.Event | None = None,
        on_step: Callable[[Step], object] | None = None,
        on_code: Callable[[str, str], object] | None = None,
        on_wait: OnWait | None = None,
        record: Record | None = None,
    ) -> Answer:
        """Raises an `AttemptError` with the steps so far if the agent raises or exits.

        `on_code` is never called, since such an agent reports a step only once it has ended.
        """
        limits = Limits(self.config, Cancel(cancel), record or Record())
        asked = Question(limits, question, Path(file) if file else None, None, task_id, on_step)
        model = MeteredModel(self.model, limits.cancel, limits.meter, limits.record, on_wait)
        try:
            outcome = self._ask(asked, model)
            if "final" not in outcome:  # A `GaiaAgent` has already post-processed its answer.
                outcome |= asdict(self._postprocess(asked, outcome["raw"], model))
        except AttemptError as error:
            vars(error).update(asked.totals(), usage=limits.meter.usage)
            raise
        seconds, name = round(limits.record.seconds, 3), self.model.model_id
        return Answer(**asked.totals() | outcome, seconds=seconds, model=name, task_id=task_id)

    def _ask(self, question: Question, model: MeteredModel) -> dict[str, Any]:
        """Ask the agent, and return the fields of `Answer` that come from it."""
        try:
            connection = self._idle.pop()
        except IndexError:
            connection, _ = self._load(question.limits.cancel)
        question.limits.record.seconds = 0  # Loading does not count against the time limit.
        seconds = self.config.time_limit + (OUR_OVERTIME_SECONDS if self.ours else 0)
        conversation, end = Conversation(connection, question, model, seconds), None
        try:
            # Give the agent a copy, because the attachment's folder may hold the reference answers.
            with TemporaryFolder() as folder:
                end = conversation.ask(_copy(question.file, folder) if question.file else None)
        except OutOfTimeError as error:
            logger.warning("%s That is the setting time_limit.", error)
            return {"raw": None, "stopped_by": "time_limit"}
        finally:
            if end and end["kind"] != "ended":
                self._idle.append(connection)
            else:
                connection.close()
        if end["kind"] != "returned":
            raise AttemptError(f"{self.name} failed. {end['error']}")
        return _own_fields(end["answer"]) or {
            "raw": end["raw"],
            "stopped_by": conversation.stopped_by,
        }

    def _postprocess(self, question: Question, raw: Any, model: MeteredModel) -> Stages:
        named = self._roles and self._roles.get("format")
        formatter = model.with_model(named, "format").used_for("format", 1) if named else None
        # Do not record this call as a call of an agent in another thread.
        with watch.recording(None):
            return postprocess(question.text, raw, self.config, formatter, reraise=question.pauses)

    def _load(self, cancel: threading.Event) -> tuple[AgentConnection, Message]:
        seconds = max(self.config.time_limit, MIN_LOAD_SECONDS)
        connection, deadline = self._connect(), time.monotonic() + seconds
        connection.secrets = secrets_of(self.config)

        def check() -> None:
            check_cancelled(cancel)
            if time.monotonic() > deadline:
                raise InputError(
                    f"{self.name} has not loaded after {seconds:g} seconds.",
                    'Put what starts a run below `if __name__ == "__main__":`.',
                )

        try:
            ready = connection.receive(check)
            if ready["kind"] != "ready":
                detail = ready.get("traceback") or f"{ready['error']}\n{connection.printed()}"
                raise InputError(f"Cannot load {self.name}:\n{detail.rstrip()}", _advice(ready))
        except BaseException:
            connection.close()
            raise
        return connection, ready


def _advice(failure: Message) -> str:
    if not failure["error"].startswith("ModuleNotFoundError"):
        return ""
    return "\nInstall it, or name the agent's own environment with --agent-python."


def _copy(file: Path, folder: Path) -> Path:
    try:
        return shutil.copyfile(file, folder / file.name)
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error


def _own_fields(answer: Message | None) -> dict[str, Any]:
    """Return the fields of a `GaiaAgent`'s answer, except tokens, which are counted per call."""
    if not answer:
        return {}
    kept = ("raw", "stripped", "formatted", "final", "stopped_by", "flags", "votes")
    steps, tool_use = [Step(**step) for step in answer["steps"]], ToolUse(**answer["tool_use"])
    return {name: answer[name] for name in kept} | {"steps": steps, "tool_use": tool_use}


def _close_all(connections: list[AgentConnection]) -> None:
    while connections:
        connections.pop().close()
