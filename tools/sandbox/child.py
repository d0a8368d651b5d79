"""The process in which generated code runs.

It is started by its path and imports only the standard library. Requests arrive on stdin as
pickles, and replies leave on stdout as lines of JSON. Whatever the code prints, also from C or
a subprocess, goes to stderr, and a marker there ends each step's output.
"""

import ast
import json
import linecache
import os
import pickle
import runpy
import sys
import threading
import types
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

plain = runpy.run_path(str(Path(__file__).with_name("plain.py")))["plain"]
describe = runpy.run_path(str(Path(__file__).with_name("hints.py")))["describe"]


class FinalAnswer(BaseException):
    """Ends the step. `except Exception` in generated code does not catch it."""


class ToolError(Exception):
    """A tool in the parent failed."""


class Session:
    """The variables that last from step to step, and the pipes to the parent."""

    def __init__(self) -> None:
        self._requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
        self._output = os.dup(2)
        self._pipe_lock = threading.Lock()  # Generated code may call tools from several threads.
        self._answers: list[Any] = []
        self._assigned: Any = None  # What a step wrote with `final_answer = ...`.
        self._steps = 0
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._stdout = open(1, "w", 1, "utf-8", "backslashreplace", "\n", closefd=False)  # noqa: SIM115
        # A real __main__, so that pickle and dataclasses can find what the code defines.
        self._main = sys.modules["__main__"] = types.ModuleType("__main__")
        warnings.simplefilter("ignore", DeprecationWarning)  # They cost tokens and help nobody.
        warnings.simplefilter("ignore", PendingDeprecationWarning)
        sys.path.append(str(Path.cwd()))

    def serve(self) -> None:
        self._send({"ready": True})
        while self._requests.peek(1):
            request = pickle.load(self._requests)
            result = self._step(request["code"], request["tools"], request["variables"])
            if not self._stdout.closed:
                self._stdout.flush()
            os.write(self._output, request["marker"])
            self._send(result)

    def _step(self, code: str, tools: list[str], variables: dict[str, bytes]) -> dict[str, Any]:
        namespace = vars(self._main)
        if not callable(assigned := namespace.get("final_answer", print)):
            self._assigned = assigned
        namespace |= {name: self._tool(name) for name in tools}
        namespace |= {"final_answer": self.final_answer, "run_python": run_python}
        sys.stdout = self._stdout
        self._answers.clear()
        error = None
        try:
            namespace |= {name: pickle.loads(value) for name, value in variables.items()}
            self._execute(code, namespace)
        except BaseException as raised:
            if not (isinstance(raised, SystemExit) and raised.code in (None, 0)):
                error = describe(raised, namespace)
        # The first answer stands even if a bare `except:` swallowed FinalAnswer.
        return {"answer": self._answers[0]} if self._answers else {"error": error}

    def _execute(self, code: str, namespace: dict[str, Any]) -> None:
        """Run `code`, and print its last expression as a notebook would."""
        self._steps += 1
        name = f"<step {self._steps}>"
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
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
        answer = self._assigned if getattr(answer, "__self__", None) is self else answer
        self._answers.append(plain([answer, *more] if more else answer))
        raise FinalAnswer

    def _tool(self, name: str) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            message = {"tool": name, "args": plain(args), "kwargs": plain(kwargs)}
            with self._pipe_lock:
                self._send(message)
                reply = pickle.load(self._requests)
            if "error" in reply:
                raise ToolError(reply["error"])
            return pickle.loads(reply["value"])

        return call

    def _send(self, message: dict[str, Any]) -> None:
        print(json.dumps(message), file=self._replies, flush=True)


def run_python(path: str, *args: str) -> str:
    """Run a program as its own process, here in the sandbox, and return what it printed."""
    import subprocess  # A tenth of the time that every task waits for this process to start.

    done = subprocess.run(
        [sys.executable, path, *args], capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise ToolError(f"{path} ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout.rstrip("\n")


if __name__ == "__main__":
    Session().serve()
