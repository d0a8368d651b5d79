"""Ask someone else's agent one question, and record its steps, tool calls and model calls."""

import base64
import io
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from PIL import Image
from smolagents import ChatMessage, MessageRole, Model, TokenUsage

from agent.attempt import Question
from agent.core.answer import Step, StoppedBy
from agent.core.errors import AttemptError, ModelUnavailableError, check_cancelled
from agent.models.base.calls import Position
from agent.models.base.completion import token_count
from agent.models.messages import Details
from agent.models.metered import MeteredModel
from eval.external.connection import Connection
from eval.external.host.parent import Message


class OutOfTimeError(AttemptError):
    """The agent has not returned within the time limit."""


class _CallFailedError(AttemptError):
    """A model call failed. The agent's own code decides what to do next."""


class Conversation:
    """Each model call goes through `model`, which counts it, logs it and replays it."""

    def __init__(
        self, connection: Connection, question: Question, model: MeteredModel, seconds: float
    ) -> None:
        self.stopped_by: StoppedBy = "final_answer"
        self._connection, self._question, self._model = connection, question, model
        self._seconds = seconds
        self._plan: Message = {}
        self._refusal: str | None = None
        self._end: Message | None = None

    def ask(self, file: str | None) -> Message:
        """Ask, and return the agent's last message, of kind `returned`, `failed` or `ended`."""
        self._connection.printed()  # Discard what was printed before this question.
        self._connection.send({"question": self._question.text, "file": file})
        try:
            while not self._end:
                self._handle(self._connection.receive(self._check))
        finally:
            self._complete_steps()
        # Raise even if the agent answered: many catch the error and return its text as the answer.
        if self._refusal:
            raise ModelUnavailableError(f"The agent's model is unavailable. {self._refusal}")
        return self._end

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
                self._question.tool_use.failures += message["failed"]
            case "returned" | "failed" | "ended":
                self._end = message

    def _call(self, call: Message) -> None:
        """Record a model call. The agent waits for permission, unless `call` has its `reply`."""
        was_made = False

        def let_it_call() -> Message:
            nonlocal was_made
            was_made = True
            return call.get("reply") or self._wait_for_reply()

        model = self._model.also(_Relay(call["model"], let_it_call))
        model.position = Position(1, len(self._question.steps) + 1)
        tools = [SimpleNamespace(**tool) for tool in call["tools"]]
        options = call["options"] | ({"tools_to_call_from": tools} if tools else {})
        try:
            reply = model.generate(list(map(_as_message, call["messages"])), **options)
        except _CallFailedError:
            return
        self._refusal = None
        if not was_made and "reply" not in call:
            self._connection.send({"text": reply.content, **reply.token_usage.dict()})

    def _wait_for_reply(self) -> Message:
        self._connection.send({})
        while not self._end:
            message = self._connection.receive(self._check)
            if message["kind"] == "reply":
                return message
            if message["kind"] == "call_failed":
                self._refusal = message["error"] if message["is_refused"] else None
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
        question, usage = self._question, self._question.limits.usage
        printed, trouble = self._connection.printed(), (self._end or {}).get("traceback")
        if trouble or (printed and not question.steps):
            seconds = 0 if question.steps else round(question.limits.record.seconds, 3)
            shown = "" if question.steps else printed
            question.add_step(
                Step(len(question.steps) + 1, "", None, shown, trouble, 0, 0, seconds)
            )
        # The tokens of a streamed call are reported only in its step.
        for name in ("input_tokens", "output_tokens"):
            in_steps = sum(getattr(step, name) for step in question.steps)
            setattr(usage, name, max(getattr(usage, name), in_steps))


class _Relay(Model):  # type: ignore[misc]
    """A stand-in for the agent's own model. It gets each reply from `call`."""

    def __init__(self, name: str, call: Callable[[], Message]) -> None:
        super().__init__(model_id=name)
        self._call = call

    def generate(self, messages: list[ChatMessage], **options: Any) -> ChatMessage:
        told = self._call()
        details = Details(
            finish_reason=told["finish_reason"],
            reasoning=told["reasoning"],
            served_model=told["served_model"],
            cached_tokens=token_count(told["cached_tokens"]),
        )
        usage = TokenUsage(token_count(told["input_tokens"]), token_count(told["output_tokens"]))
        return ChatMessage(MessageRole.ASSISTANT, told["text"], raw=details, token_usage=usage)


def _as_message(told: Message) -> ChatMessage:
    pictures = (Image.open(io.BytesIO(base64.b64decode(each))) for each in told["pictures"])
    parts = [{"type": "image", "image": picture} for picture in pictures]
    role = told["role"] if told["role"] in MessageRole.roles() else "user"
    return ChatMessage(MessageRole(role), [{"type": "text", "text": told["text"]}, *parts])
