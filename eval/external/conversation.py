"""Ask someone else's agent one question, and record its steps, tool calls and model calls."""

import base64
import io
import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from PIL import Image
from smolagents import ChatMessage, MessageRole, Model, TokenUsage

from agent.attempt import Question
from agent.core.answer import Step, StoppedBy
from agent.core.errors import (
    AttemptError,
    ModelError,
    ModelUnavailableError,
    OutageError,
    RefusedError,
    check_cancelled,
)
from agent.core.tool_calls import tool_call
from agent.core.usage import Usage, token_count
from agent.models.base.calls import Position
from agent.models.messages import Details, calls_of, details_of, reply_message
from agent.models.metered import MeteredModel
from eval.external.connection import AgentConnection
from eval.external.host.parent import Message


class OutOfTimeError(AttemptError):
    """The agent has not returned within the time limit."""


class _CallFailedError(AttemptError):
    """A model call failed. The agent's own code decides what to do next."""


class Conversation:
    """Each model call goes through `model`, which counts it, logs it and replays it."""

    def __init__(
        self, connection: AgentConnection, question: Question, model: MeteredModel, seconds: float
    ) -> None:
        self.stopped_by: StoppedBy = "final_answer"
        self._connection, self._question, self._model = connection, question, model
        self._seconds = seconds
        self._plan: Message = {}
        self._failure: Message | None = None
        """The failure of the latest model call, unless it succeeded."""
        self._folder_now = self._folder_at_first = ""
        self._end: Message | None = None

    def ask(self, file: Path | None) -> Message:
        """Ask, and return the agent's last message, of kind `returned`, `failed` or `ended`."""
        if file:
            # The attachment's temporary folder has a new name at each try, which is in every
            # request. The record keeps to the first name, so that its requests still match.
            self._folder_now = file.parent.parent.name
            record = self._question.limits.record
            self._folder_at_first = record.once("seen", "attachment", lambda: self._folder_now)
        self._connection.printed()  # Discard what was printed before this question.
        task = {"question": self._question.text, "task_id": self._question.task_id}
        self._connection.send(task | {"file": file and str(file)})
        try:
            while not self._end:
                self._handle(self._receive())
        except OutOfTimeError:
            if self._failure:  # It spent its time on trying again.
                raise _as_error(self._failure) from None
            raise
        finally:
            self._complete_steps()
        # Raise even if the agent answered: many catch the error and return its text as the answer.
        # A `GaiaAgent` does not, and keeps its draft if only the format pass was rejected.
        failure = self._failure
        if failure and (
            failure["is_refused"] or failure["is_outage"] or not self._end.get("answer")
        ):
            raise _as_error(failure)
        return self._end

    def _receive(self) -> Message:
        message = self._connection.receive(self._check)
        return _renamed(message, self._folder_now, self._folder_at_first)

    def _check(self) -> None:
        limits = self._question.limits
        check_cancelled(limits.cancel)
        if limits.record.seconds > self._seconds:
            raise OutOfTimeError(f"The agent was stopped after {self._seconds:g} seconds.")

    def _handle(self, message: Message) -> None:
        match message["kind"]:
            case "call":
                self._call(message)
            case "step":
                self._step(message)
            case "tool":
                self._question.tool_use.calls += 1
                if message["failed"]:
                    self._question.tool_use.failures += 1
            case "other_call":  # It was streamed, made beside another, or made without smolagents.
                self._failure = message if "error" in message else None
            case "tokens":
                self._question.limits.meter.add(Usage(**message["counts"]))
            case "refused":
                self._question.flags.add("leak_blocked")
            case "returned" | "failed" | "ended":
                self._end = message

    def _call(self, call: Message) -> None:
        """Record a model call. The agent waits for permission, unless `call` has its `reply`."""
        was_made = False

        def let_it_call() -> Message:
            nonlocal was_made
            was_made = True
            return call.get("reply") or self._wait_for_reply()

        model = self._model.with_model(_Relay(call["model"], let_it_call))
        model.position = Position(1, len(self._question.steps) + 1)
        tools = [SimpleNamespace(**tool) for tool in call["tools"]]
        options = call["options"] | ({"tools_to_call_from": tools} if tools else {})
        try:
            reply = model.generate(list(map(_as_message, call["messages"])), **options)
        except _CallFailedError:
            return
        except RefusedError as error:  # The agent's own code decides what to do next.
            refusal = Details(finish_reason="refusal", refusal=str(error))
            reply = reply_message("", (), refusal)
            reply.token_usage = TokenUsage(0, 0)
        self._failure = None
        if not was_made and "reply" not in call:
            recorded = {"text": reply.content, "tool_calls": calls_of(reply)}
            recorded |= {"details": asdict(details_of(reply)), **reply.token_usage.dict()}
            self._connection.send(_renamed(recorded, self._folder_at_first, self._folder_now))

    def _wait_for_reply(self) -> Message:
        self._connection.send({})
        while not self._end:
            message = self._receive()
            if message["kind"] == "reply":
                return message
            if message["kind"] == "call_failed":
                self._failure = message
                break
            self._handle(message)
        raise _CallFailedError("The call has no reply.")

    def _step(self, told: Message) -> None:
        if told["plan"]:
            self._plan = told
            return
        plan, self._plan = self._plan, {}
        self.stopped_by = "max_steps" if told["is_at_limit"] else "final_answer"
        self._question.add_step(
            Step(
                number=len(self._question.steps) + 1,
                **{name: told[name] for name in ("reply", "code", "observation", "error")},
                input_tokens=token_count(told["input_tokens"] + plan.get("input_tokens", 0)),
                output_tokens=token_count(told["output_tokens"] + plan.get("output_tokens", 0)),
                seconds=round(told["seconds"], 3),
                plan=plan.get("plan"),
            )
        )

    def _complete_steps(self) -> None:
        """Add a step for a traceback, or for what an agent without steps printed.

        Also count the tokens that only the steps report.
        """
        question, meter = self._question, self._question.limits.meter
        printed, trouble = self._connection.printed(), (self._end or {}).get("traceback")
        if trouble or (printed and not question.steps):
            seconds = 0 if question.steps else round(question.limits.record.seconds, 3)
            shown = "" if question.steps else printed
            question.add_step(
                Step(len(question.steps) + 1, "", None, shown, trouble, 0, 0, seconds)
            )
        # The tokens of a streamed call are reported only in its step.
        in_steps = Usage(
            input_tokens=sum(step.input_tokens for step in question.steps),
            output_tokens=sum(step.output_tokens for step in question.steps),
        )
        meter.add(in_steps - meter.usage)


class _Relay(Model):  # type: ignore[misc]
    """A stand-in for the agent's own model. It gets each reply from `call`."""

    def __init__(self, name: str, call: Callable[[], Message]) -> None:
        super().__init__(model_id=name)
        self._call = call

    def generate(self, messages: list[ChatMessage], **options: Any) -> ChatMessage:
        told = self._call()
        details = told["details"] | {"cached_tokens": token_count(told["details"]["cached_tokens"])}
        calls = [
            tool_call(call["id"], call["name"], call["arguments"]) for call in told["tool_calls"]
        ]
        reply = reply_message(told["text"], calls, Details(**details))
        counts = (token_count(told[name]) for name in ("input_tokens", "output_tokens"))
        reply.token_usage = TokenUsage(*counts)
        return reply


def _as_error(failure: Message) -> ModelError:
    if failure["is_refused"]:
        return ModelUnavailableError(f"The agent's model is unavailable. {failure['error']}")
    kind = OutageError if failure["is_outage"] else ModelError
    return kind(f"The agent's last call to its model failed. {failure['error']}")


def _renamed(message: Message, old: str, new: str) -> Message:
    return message if old == new else dict(json.loads(json.dumps(message).replace(old, new)))


def _as_message(told: Message) -> ChatMessage:
    pictures = (Image.open(io.BytesIO(base64.b64decode(png))) for png in told["pictures"])
    parts = [{"type": "image", "image": picture} for picture in pictures]
    role = told["role"] if told["role"] in MessageRole.roles() else "user"
    return ChatMessage(MessageRole(role), [{"type": "text", "text": told["text"]}, *parts])
