"""The parent's side of the sandbox: send code, serve its tool calls, and keep the time limit.

smolagents' own interpreter differs silently from Python and cannot stop a long step, so code
runs as real CPython in a child process.
"""

import json
import pickle
import queue
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from smolagents.local_python_executor import CodeOutput, PythonExecutor

from agent.answer import CancelledError, ModelUnavailableError
from agent.sandbox.output import Output
from tools.base.errors import GaiaError, InputError
from tools.base.process import ChildProcess
from tools.base.workspace import Workspace

START_TIMEOUT = 60
MAX_MESSAGE_BYTES = 32 * 2**20
VARIABLES_LOST = "Python was restarted: all variables and imports are gone, but files remain."

Message = dict[str, Any]


class CodeError(GaiaError):
    """A step failed. The message is for the model, and `printed` is what came before it."""

    def __init__(self, message: str, printed: str = "") -> None:
        super().__init__(message)
        self.printed = printed


class SandboxExecutor(PythonExecutor):  # type: ignore[misc]
    """Starts the child at the first step, and again after a step had to be killed."""

    def __init__(self, workspace: Workspace, timeout: float, cancel: threading.Event) -> None:
        self._workspace = workspace
        self._timeout = timeout
        self._cancel = cancel
        self._tools: dict[str, Callable[..., Any]] = {}
        self._variables: dict[str, bytes] = {}
        self._unsent: dict[str, bytes] = {}
        self._child: _Connection | None = None
        self.setup = ""
        """Code that each new child runs first."""

    def send_tools(self, tools: dict[str, Callable[..., Any]]) -> None:
        self._tools = dict(tools)

    def send_variables(self, variables: dict[str, Any]) -> None:
        for name, value in variables.items():
            try:
                self._variables[name] = self._unsent[name] = pickle.dumps(value)
            except (pickle.PicklingError, TypeError, AttributeError) as error:
                raise InputError(f"The argument {name} cannot be pickled: {error}") from error

    def __call__(self, code_action: str) -> CodeOutput:
        note = ""
        if self.setup and not self._child:
            try:
                self._run(self.setup)
            except CodeError as error:
                self.setup, note = "", f"The attachment was not loaded. {error}\n"
        try:
            result = self._run(code_action)
        except CodeError as error:
            raise CodeError(str(error), note + error.printed) from None
        return CodeOutput(result.output, note + result.logs, result.is_final_answer)

    def _run(self, code: str) -> CodeOutput:
        try:
            child = self._child or self._start()
            request = {"code": code, "tools": list(self._tools), "variables": self._unsent}
            child.send(request | {"marker": child.output.marker})
            self._unsent = {}
            result = self._serve_tools(child)
        except (TimeoutError, EOFError) as error:
            raise self._stop_after(error) from None
        except BaseException:
            self.cleanup()  # The child is in the middle of a step that nobody will finish.
            raise
        printed = child.output.take()
        if result.get("error"):
            raise CodeError(str(result["error"]), printed)
        return CodeOutput(result.get("answer"), printed, is_final_answer="answer" in result)

    def cleanup(self) -> None:
        if self._child:
            self._child.process.kill()
            self._child = None

    def _start(self) -> "_Connection":
        self._child = _Connection(self._workspace.root, self._cancel)
        self._unsent = dict(self._variables)
        self._child.receive(time.monotonic() + START_TIMEOUT)
        return self._child

    def _serve_tools(self, child: "_Connection") -> Message:
        deadline = time.monotonic() + self._timeout
        while "tool" in (message := child.receive(deadline)):
            called = time.monotonic()
            reply = self._call_tool(message)
            deadline += time.monotonic() - called  # Time in a tool is not the code's.
            child.send(reply)
        return message

    def _call_tool(self, call: Message) -> Message:
        try:
            value = self._tools[call["tool"]](*call["args"], **call["kwargs"])
            # smolagents wraps text in a subclass that the child would have to import.
            return {"value": pickle.dumps(str(value) if isinstance(value, str) else value)}
        except (ModelUnavailableError, CancelledError):
            raise  # As an observation, "no credit" would only make the model guess.
        except Exception as error:
            kind = "" if isinstance(error, GaiaError) else f"{type(error).__name__}: "
            return {"error": f"{call['tool']}: {kind}{error}"}

    def _stop_after(self, error: Exception) -> CodeError:
        assert self._child
        status, printed = self._child.process.kill(), self._child.output.take()
        self._child = None
        if isinstance(error, TimeoutError):
            cause = f"The code was stopped at its time limit of {self._timeout:g} seconds."
        else:
            cause = str(error) or f"The Python process died (exit status {status})."
        return CodeError(f"{cause} {VARIABLES_LOST}", printed)


class _Connection:
    """A child and its pipes. Threads do the reading, since Windows cannot `select` on a pipe."""

    def __init__(self, folder: Path, cancel: threading.Event) -> None:
        self.process = ChildProcess(Path(__file__).with_name("child.py"), folder)
        self.output = Output(self.process.stderr)
        self._cancel = cancel
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=(self.process.stdout,), daemon=True).start()

    def send(self, message: Message) -> None:
        try:
            pickle.dump(message, self.process.stdin)
            self.process.stdin.flush()
        except OSError:
            raise EOFError from None

    def receive(self, deadline: float) -> Message:
        while (left := deadline - time.monotonic()) > 0:
            if self._cancel.is_set():
                raise CancelledError("Cancelled.")
            try:
                line = self._lines.get(timeout=min(left, 0.1))
            except queue.Empty:
                continue
            if len(line) == MAX_MESSAGE_BYTES:
                raise EOFError(f"A value of over {MAX_MESSAGE_BYTES >> 20} MB was passed on.")
            try:
                return dict(json.loads(line))
            except (ValueError, TypeError):
                raise EOFError from None
        raise TimeoutError

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while (line := pipe.readline(MAX_MESSAGE_BYTES)).endswith(b"\n"):
                self._lines.put(line)
        self._lines.put(line)
