"""Work that runs in a thread, since Gradio ends a handler when its browser tab goes away."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agent import CancelledError, Step
from tools import GaiaError, InputError
from ui.site import Visitor

logger = logging.getLogger(__name__)

MAX_GUEST_JOBS = 3  # A Space has two cores. The owner's jobs are not counted.


@dataclass(frozen=True)
class Wait:
    """A wait for the model, and its reason. `seconds` is 0 if the length is unknown."""

    reason: str
    seconds: float
    started: float = field(default_factory=time.monotonic)

    @property
    def waited(self) -> float:
        return time.monotonic() - self.started

    @property
    def is_over(self) -> bool:
        """Whether the wait ended over a second ago, so the notice does not blink between waits."""
        return 0 < self.seconds < self.waited - 1


@dataclass
class Progress:
    """How far the agent is with one question."""

    steps: list[Step] = field(default_factory=list)
    wait: Wait | None = None
    """The latest wait in the current step."""
    running: dict[str, str] | None = None
    """The reply and the code of the step whose code is running."""

    def add_step(self, step: Step) -> None:
        self.steps.append(step)
        self.wait = self.running = None

    def begin_code(self, reply: str, code: str) -> None:
        self.running = {"reply": reply, "code": code}

    def begin_wait(self, reason: str, seconds: float) -> None:
        self.wait = Wait(reason, seconds)


@dataclass
class Job:
    """Status that a worker thread writes and the page reads. `Job()` means that nothing has run."""

    running: bool = False
    note: str = ""
    """What the job is doing now."""
    subject: Any = None
    """What the job is working on."""
    live: dict[str, Progress] = field(default_factory=dict)
    """The questions under way, by task id."""
    result: Any = None
    error: str | None = None
    cancel: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    by_guest: bool = False
    started: float = field(default_factory=time.monotonic)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    @property
    def waits(self) -> list[Wait]:
        """The current waits, one per reason, since parallel tasks hit the same rate limit."""
        waits = [progress.wait for progress in list(self.live.values())]
        return list({wait.reason: wait for wait in waits if wait and not wait.is_over}.values())


class Jobs:
    """Each visitor's latest job on each tab."""

    def __init__(self) -> None:
        self._jobs: dict[tuple[Path, str], Job] = {}
        self._lock = threading.Lock()

    def latest(self, visitor: Visitor, tab: str) -> Job:
        return self._jobs.get((visitor.folder, tab)) or Job()

    def forget(self, visitor: Visitor, tab: str) -> None:
        """Drop a job that has ended, with its error."""
        with self._lock:
            if not self.latest(visitor, tab).running:
                self._jobs.pop((visitor.folder, tab), None)

    def start(
        self, visitor: Visitor, tab: str, work: Callable[[Job], object], subject: Any = None
    ) -> None:
        with self._lock:
            if self.latest(visitor, tab).running:
                raise InputError("This is already running. Wait for it, or stop it.")
            guests = [key[0] for key, job in self._jobs.items() if job.running and job.by_guest]
            if visitor.folder in guests:
                raise InputError("You have a job running on another tab. Wait for it, or stop it.")
            if not visitor.is_owner and len(guests) >= MAX_GUEST_JOBS:
                raise InputError("This Space is busy with other visitors. Try again in a while.")
            job = Job(running=True, subject=subject, by_guest=not visitor.is_owner)
            self._jobs[visitor.folder, tab] = job
        threading.Thread(target=_run, args=(work, job), daemon=True).start()


def _run(work: Callable[[Job], object], job: Job) -> None:
    try:
        work(job)
    except CancelledError:
        pass
    except GaiaError as error:
        job.error = str(error)
    except Exception:  # The message could hold a secret, so it goes only to the owner's log.
        logger.exception("A job met an unexpected error.")
        job.error = "Something unexpected went wrong. The log has the details."
    finally:
        job.running = False
        job.ended.set()
