"""Load the agent once, and then give it one question after another."""

from __future__ import annotations

import dataclasses
import importlib
import os
import re
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import watch
from .calling import Caller, Waiter, is_a, is_ours
from .making import make
from .parent import Message, Parent

_SECRET_NAME = re.compile(r"(?i)(KEY|TOKEN|SECRET|PASSWORD)$")
# Shorter values, such as the key "ollama", may be ordinary words and are not masked.
_SHORTEST_SECRET = 12


def serve(load: Callable[[], tuple[Any, str | None]], parent: Parent) -> None:
    """Load the agent, then answer questions until the connection closes.

    `load` returns the function, class or object that the user named, and any method of it.
    """
    try:
        (found, method), wait = load(), Waiter()
        made = make(found, wait)
        agent, caller = made.agent, Caller(made.agent, wait, method)
        ours = None
        if is_a(type(agent), "GaiaAgent"):
            ours = importlib.import_module("eval.base.describe").describe_agent(agent)
    except BaseException as error:
        parent.tell("failed", **_report(error), secrets=_secrets())
        return
    making = f"made once by {made.how}, and " if made.how else ""
    usage = f"is {making}called as {caller}.\n{made.advice}".strip()
    parent.tell("ready", model=_model_name(agent), ours=ours, usage=usage, secrets=_secrets())

    while task := parent.receive():
        try:
            with watch.recording(parent), watch.counting_langchain(parent):
                result = caller(task["question"], task["task_id"], task["file"])
                answer = dataclasses.asdict(result) if is_ours(result) else None
                raw = None if answer else parent.plain(result)
        except BaseException as error:  # Catch `sys.exit()` too, so that it fails only this task.
            parent.tell("failed", **_report(error))
        else:
            parent.tell("returned", raw=raw, answer=answer)


def _model_name(agent: Any) -> str | None:
    """Return the model id of a smolagents agent or model, which may be an attribute of `agent`."""
    for owner in (agent, *getattr(agent, "__dict__", {}).values()):
        model = owner.model if is_a(type(owner), "MultiStepAgent") else owner
        if is_a(type(model), "Model") and getattr(model, "model_id", None):
            return str(model.model_id)
    return None


def _secrets() -> list[str]:
    """List the environment's secrets. Call this after loading, as the agent may read a .env."""
    values = (value for name, value in os.environ.items() if _SECRET_NAME.search(name))
    return [value for value in values if len(value) >= _SHORTEST_SECRET]


def _report(error: BaseException) -> Message:
    """The error in one line, and its traceback without the frames that are not the user's."""
    here = str(Path(__file__).parent)
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((here, "<frozen"))
    ]
    lines = [*traceback.format_list(frames), *traceback.format_exception_only(type(error), error)]
    return {"error": f"{type(error).__name__}: {error}", "traceback": "".join(lines)}
