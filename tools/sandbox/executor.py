"""The parent's side of the sandbox: send code, serve its tool calls, and enforce the time limit.

smolagents' own interpreter differs silently from Python and cannot stop a long step, so code
runs as real CPython in a confined child process.
"""

import copy
import io
import math
import pickle
import secrets
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from tools.base.errors import GaiaError, InputError
from tools.base.workspace import Workspace
from tools.sandbox.arguments import decode
from tools.sandbox.channel import ChildError, Message
from tools.sandbox.confine import CHILD_FOLDER
from tools.sandbox.connection import Connection
from tools.sandbox.forks import START_TIMEOUT
from tools.sandbox.printed import Fetched, Printed, Unprinted, divide, not_printed
from tools.sandbox.threads import StepCalls

RESULTS_KEPT = 50
VARIABLES_LOST = "Python was restarted: your variables and imports are gone, but files remain."
# Reading and printing a table imports more of pandas.
_PRELOAD_PANDAS = "import io, pandas; str(pandas.read_csv(io.StringIO('a,b\\nc,1')))"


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


@dataclass(frozen=True)
class Outcome:
    """All that came of a step, as JSON values."""

    printed: str
    error: str | None = None
    output: Any = None
    is_final_answer: bool = False
    lengths: list[int] = field(default_factory=list)
    """The lengths of the results in `printed`, but for the last."""
    unprinted: Sequence[Unprinted] = ()
    call_order: list[int] = field(default_factory=list)
    """A checksum of each tool call that a thread made, in the order in which they returned."""
    variables: dict[str, int] = field(default_factory=dict)
    """A checksum of each variable."""
    files: dict[str, Any] = field(default_factory=dict)
    """What a replay writes after the step."""

    @property
    def has_lost_variables(self) -> bool:
        return (self.error or "").endswith(VARIABLES_LOST)

    def after(self, note: str) -> "Outcome":
        """Return a copy with `note` before what the step printed, as a result of its own."""
        return replace(self, printed=note + self.printed, lengths=[len(note), *self.lengths])

    def result(self) -> CodeOutput:
        """Return the step's result, or raise its error."""
        printed = Printed(self.printed)
        printed.lengths = self.lengths
        printed.unprinted = [Unprinted(*result) for result in self.unprinted]
        if self.error:
            raise CodeError(self.error, printed)
        return CodeOutput(self.output, printed, self.is_final_answer)


@dataclass
class ToolCall:
    tool: str
    arguments: Any
    has_threads: bool
    """Whether the code has other threads, which go on during the call."""
    files: dict[str, bytes | str] = field(default_factory=dict)
    """What the child writes before the call returns, if the call is replayed."""

    @cached_property
    def decoded(self) -> tuple[Sequence[Any], dict[str, Any]]:
        """The positional and the named arguments."""
        args, kwargs = decode(self.arguments)
        return args, kwargs


class SandboxExecutor:
    """Starts the child at the first step, and again after a step had to be killed.

    `check` is called while a step runs, and may raise to end it. `meter` wraps each tool call.
    Both may be replaced between steps.
    A tool's error goes to the code that called it, unless its type is in `fatal`.
    Tools whose `is_thread_safe` is true may run at the same time. The others run one at a time,
    in the thread that runs the step.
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
        self._starts = 0
        self._calls: StepCalls | None = None
        self._fetched: deque[Fetched] = deque(maxlen=RESULTS_KEPT)
        """The latest results of tools. A step may print those of earlier steps."""
        self._fetched_in_step: deque[Fetched] = deque(maxlen=RESULTS_KEPT)
        self.setup = ""
        """Code that each new child runs first."""
        self.seed = new_seed()
        """The code's random numbers follow from this."""

    def send_tools(self, tools: dict[str, Callable[..., Any]]) -> None:
        self._tools = dict(tools)

    def send_variables(self, variables: dict[str, Any]) -> None:
        for name, value in variables.items():
            try:
                self._variables[name] = self._unsent[name] = _pickle(value)
            except (pickle.PicklingError, TypeError, AttributeError) as error:
                raise InputError(f"The argument {name} cannot be pickled: {error}") from error

    def __call__(self, code_action: str) -> CodeOutput:
        return self._step(code_action).result()

    def cleanup(self) -> None:
        if self._child:
            self._child.close()
            self._child = None

    def _step(
        self, code: str, call_order: Sequence[int] = (), files: dict[str, Any] | None = None
    ) -> Outcome:
        """Run a step. A replay gives `call_order` and `files`, which are explained in `Outcome`."""
        note = "" if self._child else self._load()
        variables, self._unsent = self._unsent, {}
        outcome = self._run(code, self._timeout, variables=variables, order=call_order, files=files)
        return outcome.after(note) if note else outcome

    def _load(self) -> str:
        """Prepare a new child. If that fails, the model is told and can open the file itself."""
        self._unsent = dict(self._variables)
        if self.setup and (error := self._run(self.setup, max(self._timeout, START_TIMEOUT)).error):
            self.setup = ""
            return f"The attachment was not loaded. {error}\n"
        return ""

    def _run(self, code: str, timeout: float, **request: Any) -> Outcome:
        starting = self._child is None
        child = self._child = self._child or self._connect()
        self._fetched_in_step.clear()
        try:
            if starting:
                self._starts += 1
                child.send(f"{self.seed} {self._starts}")
                child.receive(time.monotonic() + START_TIMEOUT)
            request |= {"code": code, "tools": list(self._tools), "marker": child.output.marker}
            child.send(request)
            result = self._serve_tools(child, timeout)
            child.enforce_limits()
        except BaseException as error:
            self.cleanup()
            if not isinstance(error, TimeoutError | ChildError):
                raise
            cause = str(error) or f"The code was stopped at its time limit of {timeout:g} seconds."
            result = {"error": f"{cause} {VARIABLES_LOST}"}
        return self._outcome(result, child.output.take())

    def _connect(self) -> Connection:
        preload = _PRELOAD_PANDAS if "import pandas" in self.setup else ""
        script = CHILD_FOLDER / "session.py"
        return Connection(script, self._workspace.root, self._check, preload=preload)

    def _outcome(self, result: Message, printed: str) -> Outcome:
        error = str(result["error"]) if result.get("error") else None
        pieces = divide(printed, result.get("writes", ()), self._fetched)
        return Outcome(
            "".join(pieces),
            error,
            result.get("answer"),
            is_final_answer="answer" in result,
            lengths=[len(piece) for piece in pieces[:-1]],
            unprinted=not_printed(printed, self._fetched_in_step) if error else (),
            call_order=result.get("order", []),
            variables=result.get("variables", {}),
        )

    def _check(self) -> None:
        self.check()
        if self._calls:
            self._calls.check()

    def _serve_tools(self, child: Connection, timeout: float) -> Message:
        calls = self._calls = StepCalls(timeout, child.send)
        try:
            while "tool" in (message := child.receive(math.inf)):
                call = ToolCall(str(message["tool"]), message["arguments"], message["has_threads"])
                reply = partial(self._reply, call, message["number"])
                if call.has_threads and self._is_thread_safe(call.tool):
                    calls.start(reply, self._check)
                else:
                    calls.run(reply)
        except Exception:
            self.cleanup()
            calls.wait(self.check)  # Their results belong in the record, and to this step.
            raise
        finally:
            self._calls = None
        return message

    def _is_thread_safe(self, name: str) -> bool:
        return getattr(self._tools.get(name), "is_thread_safe", False)

    def _reply(self, call: ToolCall, number: int) -> Message:
        reply: Message
        try:
            if call.tool not in self._tools:
                raise InputError("This tool is no longer available.")
            value = self._invoke(call)
            # The child may not be able to import a subclass of str.
            value = str(value) if isinstance(value, str) else value
            reply = {"value": _pickle(value)}
            self._fetched.append(fetched := Fetched(call.tool, *call.decoded, value))
            self._fetched_in_step.append(fetched)
        except self._fatal:
            raise
        except Exception as error:
            reply = {"error": f"{call.tool}: {describe_error(error)}"}
        overwrite = not self._is_thread_safe(call.tool)
        return reply | {"number": number, "files": call.files, "overwrite": overwrite}

    def _invoke(self, call: ToolCall) -> Any:
        args, kwargs = call.decoded
        with self.meter():
            return self._tools[call.tool](*args, **kwargs)


def new_seed() -> str:
    return secrets.token_hex(16)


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
