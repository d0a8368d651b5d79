"""Tell the harness of each step of a smolagents agent, and of each call to a smolagents model.

The classes are wrapped, not the objects, so this also sees an agent that is inside the user's own
class or is made for each question. Outside `recording`, the wrappers only pass the call on.
"""

from __future__ import annotations

import functools
import importlib
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from . import messages
from .parent import Parent

_parent: ContextVar[Parent | None] = ContextVar("parent")
_recording: list[Parent] = []
_ONLY_PASS_ON = ("agent.models.metered", "eval.external.conversation")
_wrapping = threading.Lock()


@contextmanager
def recording(parent: Parent | None) -> Iterator[None]:
    """Report this thread's steps and calls to `parent`. With None, record nothing."""
    if parent and "smolagents" in sys.modules:
        wrap_classes(sys.modules["smolagents"])
    token = _parent.set(parent)
    _recording.extend(filter(None, [parent]))
    try:
        yield
    finally:
        _parent.reset(token)
        if parent:
            forget(parent)


@contextmanager
def counting_langchain(parent: Parent) -> Iterator[None]:
    """Report the tokens of LangChain's chat models, if the agent has loaded that library."""
    has_it = "langchain_core" in sys.modules
    callbacks = importlib.import_module("langchain_core.callbacks") if has_it else None
    if not (counting := getattr(callbacks, "get_usage_metadata_callback", None)):
        yield
        return
    with counting() as counter:
        try:
            yield
        finally:
            for usage in counter.usage_metadata.values():
                parent.tell("tokens", counts=messages.of_usage(usage))


def forget(parent: Parent) -> None:
    """Stop reporting other threads' calls to `parent`, whose task has ended."""
    with _wrapping:
        if parent in _recording:
            _recording.remove(parent)


def tell(kind: str, **content: Any) -> None:
    """Send a message to the harness, if a question is being recorded."""
    if parent := _current():
        parent.tell(kind, **content)


def _current() -> Parent | None:
    """Return this thread's parent, or else the only parent that is recording.

    smolagents runs tools and managed agents in threads, which do not inherit `_parent`.
    """
    only = _recording[:]
    return _parent.get(only[0] if len(only) == 1 else None)


def wrap_classes(smolagents: Any) -> None:
    with _wrapping:
        _wrap(smolagents.MultiStepAgent, "run", _run)
        _wrap(smolagents.Tool, "__call__", _use_tool)
        kinds = [smolagents.Model]
        for kind in kinds:  # The list grows while it is read.
            kinds += kind.__subclasses__()
            if kind.__module__ not in _ONLY_PASS_ON:
                _wrap(kind, "generate", _generate)
                _wrap(kind, "generate_stream", _generate_stream)


def _wrap(kind: type, name: str, wrapper: Callable[..., Any]) -> None:
    original = vars(kind).get(name)
    if not callable(original) or hasattr(original, "is_watched"):
        return

    @functools.wraps(original)
    def watched(self: Any, /, *args: Any, **options: Any) -> Any:
        parent = _current()
        if parent is None:
            return original(self, *args, **options)
        return wrapper(parent, original, self, *args, **options)

    vars(watched)["is_watched"] = True
    setattr(kind, name, watched)


def _run(
    parent: Parent, original: Callable[..., Any], agent: Any, *args: Any, **options: Any
) -> Any:
    smolagents, callbacks = sys.modules["smolagents"], agent.step_callbacks
    wrap_classes(smolagents)  # The model's class may have been defined after the question started.
    if not hasattr(callbacks, "register"):  # Before smolagents 1.21 they are a list.
        agent.step_callbacks = [*(other for other in callbacks if other is not _on_step), _on_step]
    elif not vars(callbacks).get("is_watched"):
        callbacks.is_watched = True
        for kind in (smolagents.ActionStep, smolagents.PlanningStep):
            callbacks.register(kind, _on_step)
    return original(agent, *args, **options)


def _on_step(step: Any, agent: Any = None) -> None:
    if _current():
        tell("step", **messages.of_step(step, agent))


def _use_tool(
    parent: Parent, original: Callable[..., Any], tool: Any, /, *args: Any, **options: Any
) -> Any:
    failed = True
    try:
        result = original(tool, *args, **options)
        failed = False
        return result
    finally:
        if tool.name != "final_answer":
            parent.tell("tool", failed=failed)


def _generate(
    parent: Parent, original: Callable[..., Any], model: Any, *args: Any, **options: Any
) -> Any:
    """Use the reply that the harness saved before a pause, or else call the model and report it."""
    call = messages.of_call(model, args[0] if args else options.get("messages", []), options)
    # Do not wait for another thread's call: it may be waiting for this one, which is a deadlock.
    if not parent.turn.acquire(blocking=False):
        with recording(None), _telling_failure(parent, "other_call"):
            reply = original(model, *args, **options)
        parent.tell("call", **call, reply=messages.of_reply(reply))
        return reply
    try:
        # Pause recording, so that a call to the base class's `generate` is not counted again.
        with recording(None):
            stored = parent.ask("call", **call)
            if "text" in stored:
                return messages.as_reply(sys.modules["smolagents"], stored, model)
            with _telling_failure(parent, "call_failed"):
                reply = original(model, *args, **options)
            parent.tell("reply", **messages.of_reply(reply))
            return reply
    finally:
        parent.turn.release()


def _generate_stream(
    parent: Parent, original: Callable[..., Any], model: Any, *args: Any, **options: Any
) -> Iterator[Any]:
    with _telling_failure(parent, "other_call"):
        yield from original(model, *args, **options)
    parent.tell("other_call")


@contextmanager
def _telling_failure(parent: Parent, kind: str) -> Iterator[None]:
    try:
        yield
    except GeneratorExit:  # The agent has read as much of a stream as it wants.
        raise
    except BaseException as error:
        parent.tell(kind, **messages.of_failure(error))
        raise
