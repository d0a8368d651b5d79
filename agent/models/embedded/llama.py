"""llama.cpp in a child process. Unlike a thread, a child can be stopped at any moment."""

import atexit
import sys
import threading
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from agent.core.errors import ModelUnavailableError, check_cancelled
from agent.models.messages import Json
from tools.base.waiting import holding
from tools.sandbox.channel import Channel, ChildError, start_process

_CHILD = Path(__file__).with_name("llama_child.py")
_ADVICE = "The file may be damaged, or too large for this computer's memory."


@dataclass(frozen=True)
class Settings:
    path: str
    projector: str
    context: int
    threads: int


# Loading takes seconds and gigabytes of memory, so models with the same settings share one child.
_children: dict[Settings, Channel] = {}
_lock = threading.Lock()  # One request at a time, since each uses every core.


def complete(settings: Settings, request: Json, cancel: threading.Event) -> Any:
    """Return the reply's JSON. Cancelling ends the child, and the next request starts another."""
    with holding(_lock, partial(check_cancelled, cancel)):
        try:
            if not is_running(settings):
                _start(settings, cancel)
            return _ask(settings, request, cancel)
        except BaseException:
            _stop(settings)
            raise


def is_running(settings: Settings) -> bool:
    child = _children.get(settings)
    return child is not None and child.process.poll() is None


def _start(settings: Settings, cancel: threading.Event) -> None:
    _stop(settings)
    _children[settings] = Channel(start_process([sys.executable, "-P", str(_CHILD)]))
    if error := _ask(settings, asdict(settings), cancel).get("error"):
        problem = f"llama.cpp could not load {settings.path}: {error['message']}"
        raise ModelUnavailableError(problem, _ADVICE)


def _ask(settings: Settings, message: Json, cancel: threading.Event) -> Any:
    child = _children[settings]
    child.send(message)
    try:
        return child.receive(partial(check_cancelled, cancel))
    except ChildError as error:
        check_cancelled(cancel)
        problem = f"llama.cpp stopped while running {settings.path}. {error}"
        raise ModelUnavailableError(problem, _ADVICE) from None


def _stop(settings: Settings) -> None:
    if child := _children.pop(settings, None):
        child.close()


@atexit.register
def stop_all() -> None:
    for settings in list(_children):
        _stop(settings)
