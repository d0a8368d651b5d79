"""llama.cpp in a child process. Unlike a thread, a child can be stopped at any moment."""

import atexit
import json
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from agent.core.errors import ModelUnavailableError, check_cancelled
from agent.models.messages import Json
from tools.base.waiting import holding, within

_CHILD = Path(__file__).with_name("llama_child.py")
_ADVICE = "The file may be damaged, or too large for this computer's memory."


@dataclass(frozen=True)
class Settings:
    path: str
    projector: str
    context: int
    threads: int


# Loading takes seconds and gigabytes of memory, so models with the same settings share one child.
_children: dict[Settings, subprocess.Popen[bytes]] = {}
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
    return child is not None and child.poll() is None


def _start(settings: Settings, cancel: threading.Event) -> None:
    _stop(settings)
    # The child gets its own session, so Ctrl-C reaches only the parent, which then ends the child.
    _children[settings] = subprocess.Popen(
        [sys.executable, "-P", _CHILD],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )
    if error := _ask(settings, asdict(settings), cancel).get("error"):
        problem = f"llama.cpp could not load {settings.path}: {error['message']}"
        raise ModelUnavailableError(problem, _ADVICE)


def _ask(settings: Settings, message: Json, cancel: threading.Event) -> Any:
    child = _children[settings]

    def exchange() -> bytes:
        assert child.stdin and child.stdout
        with suppress(OSError):  # The child has ended.
            child.stdin.write(f"{json.dumps(message)}\n".encode())
            child.stdin.flush()
        return child.stdout.readline()

    if line := within(None, exchange, partial(check_cancelled, cancel)):
        return json.loads(line)
    check_cancelled(cancel)
    problem = f"llama.cpp stopped with status {child.wait()} while running {settings.path}."
    raise ModelUnavailableError(problem, _ADVICE)


def _stop(settings: Settings) -> None:
    if child := _children.pop(settings, None):
        with suppress(OSError), child:  # Leaving the block closes its pipes and waits for it.
            child.kill()


@atexit.register
def stop_all() -> None:
    for settings in list(_children):
        _stop(settings)
