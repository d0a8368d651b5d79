"""Put a question to a function, an object that can be called, or a smolagents agent."""

from __future__ import annotations

import asyncio
import inspect
from collections.abc import Awaitable
from typing import Any

FILE_ARGUMENTS = ("file", "file_path", "file_name")


def is_a(kind: type, name: str) -> bool:
    """Like `issubclass`, but by name, because the class's package may not be installed here."""
    packages = ("smolagents.", "agent.gaia_agent")
    return any(
        base.__name__ == name and base.__module__.startswith(packages) for base in kind.__mro__
    )


class Caller:
    def __init__(self, agent: Any) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._variables: list[tuple[dict[str, Any], dict[str, Any]]] = []
        self._function = agent
        if is_a(type(agent), "GaiaAgent"):
            if type(agent).__call__.__module__ == "agent.gaia_agent":
                self._function = agent.answer
        elif is_a(type(agent), "MultiStepAgent"):
            # `run` resets the steps between questions, but not the code's variables, so save them.
            owners = (agent, getattr(agent, "python_executor", None))
            states = (getattr(owner, "state", None) for owner in owners)
            self._variables = [(state, dict(state)) for state in states if isinstance(state, dict)]
            if type(agent).__call__.__module__.startswith("smolagents."):
                # smolagents' `__call__` would reword the question as a task from a manager agent.
                self._function = agent.run
        if not callable(self._function):
            raise TypeError(
                f"it is a {type(agent).__name__}, which cannot be called with a question. "
                "Name a function, a class with __call__, or a smolagents agent."
            )
        signature = inspect.signature(self._function)
        later = list(signature.parameters)[1:]
        self._file_argument = next((name for name in FILE_ARGUMENTS if name in later), None)
        try:
            signature.bind("question", **self._with_file("file"))
        except TypeError:
            raise TypeError(
                f"it takes {signature}, and must take the question, and at most a `file` too."
            ) from None
        self._needs_file = bool(
            self._file_argument
            and signature.parameters[self._file_argument].default is signature.empty
        )

    def __call__(self, question: str, file: str | None) -> Any:
        for state, at_first in self._variables:
            state.clear()
            state.update(at_first)
        if file and not self._file_argument:
            question += f"\n\nThe attached file is at: {file}"
        result = self._function(
            question, **(self._with_file(file) if file or self._needs_file else {})
        )
        if inspect.isawaitable(result):
            result = self._wait_for(result)
        return result.output if is_a(type(result), "RunResult") else result

    def _with_file(self, file: str | None) -> dict[str, str | None]:
        return {self._file_argument: file} if self._file_argument else {}

    def _wait_for(self, result: Awaitable[Any]) -> Any:
        """Await `result` in one shared loop, since an async client is tied to its first loop."""
        self._loop = self._loop or asyncio.new_event_loop()
        return self._loop.run_until_complete(result)
