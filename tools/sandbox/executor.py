"""The parent's side of the sandbox: send code, serve its tool calls, and enforce the time limit.

smolagents' own interpreter differs silently from Python and cannot stop a long step, so code
runs as real CPython in a confined child process.
"""

import copy
import io
import pickle
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from tools.base.errors import GaiaError, InputError
from tools.base.workspace import Workspace
from tools.sandbox.arguments import decode
from tools.sandbox.channel import ChildError, Message
from tools.sandbox.confine import CHILD_FOLDER
from tools.sandbox.connection import Connection

START_TIMEOUT = 60
VARIABLES_LOST = "Python was restarted: your variables and imports are gone, but files remain."


class CodeError(GaiaError):
    """A step failed. The message is for the model, and `printed` is the output before the error."""

    def __init__(self, message: str, printed: str = "") -> None:
        super().__init__(message)
        self.printed = printed


@dataclass(frozen=True)
class CodeOutput:
    """The result of a step, with the field names that smolagents expects of an executor."""

    output: Any
    logs: str
    is_final_answer: bool


class SandboxExecutor:
    """Starts the child at the first step, and again after a step had to be killed.

    `check` is called while a step runs, and may raise to end it. `meter` wraps each tool call.
    Both may be replaced between steps.
    A tool's error goes to the code that called it, unless its type is in `fatal`.
    """

    def __init__(
        self,
        workspace: Workspace,
        timeout: float,
        check: Callable[[], None],
        meter: Callable[[], AbstractContextManager[None]] = nullcontext,
        fatal: tuple[type[Exception], ...] = (),
    ) -> None:
        self._fatal = fatal
        self.meter = meter
        self._workspace = workspace
        self._timeout = timeout
        self.check = check
        self._tools: dict[str, Callable[..., Any]] = {}
        self._variables: dict[str, bytes] = {}
        self._unsent: dict[str, bytes] = {}
        self._child: Connection | None = None
        self.setup = ""
        """Code that each new child runs first."""

    def send_tools(self, tools: dict[str, Callable[..., Any]]) -> None:
        self._tools = dict(tools)

    def send_variables(self, variables: dict[str, Any]) -> None:
        for name, value in variables.items():
            try:
                self._variables[name] = self._unsent[name] = _pickle(value)
            except (pickle.PicklingError, TypeError, AttributeError) as error:
                raise InputError(f"The argument {name} cannot be pickled: {error}") from error

    def __call__(self, code_action: str) -> CodeOutput:
        note = "" if self._child else self._load()
        variables, self._unsent = self._unsent, {}
        try:
            result = self._run(code_action, variables, self._timeout)
        except CodeError as error:
            raise CodeError(str(error), note + error.printed) from None
        return CodeOutput(result.output, note + result.logs, result.is_final_answer)

    def _load(self) -> str:
        """Prepare a new child. If that fails, the model is told and can open the file itself."""
        self._unsent = dict(self._variables)
        try:
            if self.setup:
                self._run(self.setup, {}, max(self._timeout, START_TIMEOUT))
        except CodeError as error:
            self.setup = ""
            return f"The attachment was not loaded. {error}\n"
        return ""

    def cleanup(self) -> None:
        if self._child:
            self._child.close()
            self._child = None

    def _run(self, code: str, variables: dict[str, bytes], timeout: float) -> CodeOutput:
        starting = self._child is None
        script = CHILD_FOLDER / "session.py"
        child = self._child or Connection(script, self._workspace.root, lambda: self.check())
        self._child = child
        try:
            if starting:
                child.receive(time.monotonic() + START_TIMEOUT)
            request = {"code": code, "tools": list(self._tools), "variables": variables}
            child.send(request | {"marker": child.output.marker})
            result = self._serve_tools(child, time.monotonic() + timeout)
            child.enforce_limits()
        except BaseException as error:
            self.cleanup()
            if not isinstance(error, TimeoutError | ChildError):
                raise
            cause = str(error) or f"The code was stopped at its time limit of {timeout:g} seconds."
            raise CodeError(f"{cause} {VARIABLES_LOST}", child.output.take()) from None
        printed = child.output.take()
        if result.get("error"):
            raise CodeError(str(result["error"]), printed)
        return CodeOutput(result.get("answer"), printed, is_final_answer="answer" in result)

    def _serve_tools(self, child: Connection, deadline: float) -> Message:
        while "tool" in (message := child.receive(deadline)):
            called = time.monotonic()
            reply = self._call_tool(message)
            deadline += time.monotonic() - called  # Time in a tool does not count.
            child.send(reply)
        return message

    def _call_tool(self, call: Message) -> Message:
        try:
            if call["tool"] not in self._tools:
                raise InputError("This tool is no longer available.")
            value = self._invoke(call["tool"], call["arguments"])
            # The child may not be able to import a subclass of str.
            return {"value": _pickle(str(value) if isinstance(value, str) else value)}
        except self._fatal:
            raise
        except Exception as error:
            return {"error": f"{call['tool']}: {describe_error(error)}"}

    def _invoke(self, name: str, arguments: Any) -> Any:
        args, kwargs = decode(arguments)
        with self.meter():
            return self._tools[name](*args, **kwargs)


def describe_error(error: Exception) -> str:
    return str(error) if isinstance(error, GaiaError) else f"{type(error).__name__}: {error}"


class _Pickler(pickle.Pickler):
    """Unwraps smolagents' `AgentImage` and `AgentText`, so the child need not import smolagents."""

    def reducer_override(self, value: Any) -> Any:
        if type(value).__module__ != "smolagents.agent_types":
            return NotImplemented
        return copy.copy, (str(value) if isinstance(value, str) else value.to_raw(),)


def _pickle(value: Any) -> bytes:
    data = io.BytesIO()
    _Pickler(data).dump(value)
    return data.getvalue()
