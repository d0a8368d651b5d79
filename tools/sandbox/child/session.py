"""The process in which generated code runs.

It is started by its path and imports only the standard library. Requests arrive on stdin as
pickles, and replies leave on stdout as lines of JSON. Whatever the code prints, also from C or
a subprocess, goes to stderr, and a marker there ends each step's output.
"""

import ast
import builtins
import io
import json
import linecache
import os
import pickle
import runpy
import sys
import threading
import types
import warnings
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn


def _load(module: str) -> Any:
    """Load a file by its path from this folder, which is not on the import path."""
    return types.SimpleNamespace(**runpy.run_path(str(Path(__file__).parent / f"{module}.py")))


arguments, hints, streams = _load("../arguments"), _load("hints"), _load("streams")
plain, Parent = _load("../plain").plain, _load("pipes").Parent
replaying, seeds = _load("replaying"), _load("startup/seeds")

MAX_CALL_BYTES = 250 * 2**20  # Just under the longest message that the parent reads.


class FinalAnswer(BaseException):
    """Ends the step. `except Exception` in generated code does not catch it."""


class ToolError(Exception):
    """A tool call failed."""


# A process pool sends a worker's error as a pickle, which must be able to find its class.
ToolError.__module__ = "builtins"
vars(builtins)["ToolError"] = ToolError


class Interpreter:
    """Runs each step's code, and keeps the variables from one step to the next."""

    def __init__(self) -> None:
        self._parent = Parent()
        self._output = os.dup(2)
        self._answers: list[Any] = []
        self._assigned: Any = None  # What a step wrote with `final_answer = ...`.
        self._tools: dict[str, Callable[..., Any]] = {}
        self._steps = 0
        self._root = Path.cwd()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        streams.reset_streams(self._output)
        # A real __main__, so that pickle and dataclasses can find what the code defines.
        self._main = sys.modules["__main__"] = types.ModuleType("__main__")
        warnings.simplefilter("ignore", DeprecationWarning)  # These warnings only waste tokens.
        warnings.simplefilter("ignore", PendingDeprecationWarning)
        sys.path.append(str(self._root))

    def serve(self) -> None:
        seeds.start(pickle.load(self._parent.requests))
        self._parent.send(json.dumps({"ready": True}))
        while self._parent.requests.peek(1):
            request = pickle.load(self._parent.requests)
            self._answers.clear()
            self._parent.begin_step(list(request.get("order", ())))
            error = self._step(request["code"], request["tools"], request.get("variables", {}))
            order = self._parent.end_step()
            streams.reset_streams(self._output)
            os.write(self._output, request["marker"])
            replaying.restore_files(self._root, request.get("files") or {}, overwrite=True)
            variables = replaying.checksums(vars(self._main), self._root)
            facts = {"order": order, "variables": variables, "writes": streams.take_long_writes()}
            # The first answer counts even if a bare `except:` caught FinalAnswer.
            result = {"answer": self._answers[0]} if self._answers else {"error": error}
            self._parent.send(json.dumps(result | facts))

    def _step(self, code: str, tools: list[str], variables: dict[str, bytes]) -> str | None:
        """Run one step, and return the description of its error if it has one."""
        namespace = vars(self._main)
        if not callable(assigned := namespace.get("final_answer", print)):
            self._assigned = assigned
        for name in self._tools.keys() - tools:
            namespace.pop(name, None)
        self._tools = {name: self._tool(name) for name in tools}
        namespace |= self._tools | {"final_answer": self.final_answer, "run_python": run_python}
        error, status = None, 0
        try:
            namespace |= {name: pickle.loads(value) for name, value in variables.items()}
            self._execute(code, namespace)
        except BaseException as raised:
            code_of_exit = (raised.code or 0) if isinstance(raised, SystemExit) else None
            status = code_of_exit if isinstance(code_of_exit, int) else 1
            error = hints.describe(raised, namespace) if status else None
        if self._parent.forked:  # After `os.fork()`, two processes reach the end of the code.
            streams.flush_streams()
            os.write(self._output, f"{error}\n".encode() if error else b"")
            os._exit(status)
        return error

    def _execute(self, code: str, namespace: dict[str, Any]) -> None:
        """Run `code`, and print its last expression as a notebook would."""
        self._steps += 1
        name = f"<step {self._steps}>"
        linecache.cache[name] = (len(code), None, io.StringIO(code, None).readlines(), name)
        module = ast.parse(code, name)
        last = module.body[-1] if module.body else None
        if isinstance(last, ast.Expr):
            module.body.pop()
        exec(compile(module, name, "exec"), namespace)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), name, "eval"), namespace)
            if value is not None:
                print(value)

    def final_answer(self, answer: Any, *more: Any) -> NoReturn:
        self._refuse_in_fork("final_answer")
        answer = self._assigned if getattr(answer, "__self__", None) is self else answer
        self._answers.append(plain([answer, *more] if more else answer))
        raise FinalAnswer

    def _tool(self, name: str) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            self._refuse_in_fork(name)
            try:
                encoded = arguments.Encoder().encode([args, kwargs])
            except arguments.ArgumentError as error:
                raise ToolError(f"{name} was not called. {error}") from None
            has_threads = threading.active_count() > 1
            line = json.dumps({"tool": name, "arguments": encoded, "has_threads": has_threads})
            if len(line) > MAX_CALL_BYTES:
                limit = f"{MAX_CALL_BYTES >> 20} MB"
                raise ToolError(f"{name} was not called. The arguments take over {limit} as JSON.")
            reply = self._parent.ask(line)
            if has_threads:
                self._parent.take_turn(self._checksum(line))
            replaying.restore_files(self._root, reply["files"], overwrite=reply["overwrite"])
            if "error" in reply:
                raise ToolError(reply["error"])
            try:
                return pickle.loads(reply["value"])
            except (ImportError, AttributeError) as error:
                raise ToolError(f"{name} returned a type that is unknown here: {error}") from None

        # A process pool finds a function by these names.
        call.__module__, call.__name__, call.__qualname__ = "__main__", name, name
        return call

    def _checksum(self, call: str) -> int:
        """Leave out the workspace's path, which is another in a replay."""
        return zlib.crc32(call.replace(json.dumps(str(self._root))[1:-1], "").encode())

    def _refuse_in_fork(self, name: str) -> None:
        if self._parent.forked:
            raise ToolError(
                f"{name} cannot be called from another process. Call it from the main code, "
                "or from the threads of concurrent.futures.ThreadPoolExecutor."
            )


def run_python(path: str, *args: str) -> str:
    """Run a program as its own process, here in the sandbox, and return what it printed."""
    import subprocess  # Imported here, because it adds a tenth to this process's start-up time.

    done = subprocess.run(
        [sys.executable, path, *args],
        env=os.environ | {"SANDBOX_SEED": seeds.next_seed()},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise ToolError(f"{path} ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout.rstrip("\n")


def main() -> None:
    Interpreter().serve()


if __name__ == "__main__":
    main()
