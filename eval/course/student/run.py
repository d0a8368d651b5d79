"""The course flow that the command line and the page share: check, answer, review, submit."""

import re
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from agent import AgentConfig
from agent.core.errors import check_cancelled
from agent.models.remote.server import hub_token
from eval.course.protocol import Submission, SubmitReply
from eval.course.student.changes import find_changes, follow_changes
from eval.course.student.client import CourseClient, NotCountedError, ServiceError
from eval.course.student.questions import fetch_task
from eval.course.student.reruns import pending_reruns, remember_reruns
from eval.course.student.review import Review, review_run
from eval.course.student.submission import NOT_COUNTED, account_name, check_submittable, send
from eval.course.student.watcher import PREPARING, Watcher
from eval.run.pools import Threads
from eval.run.runner import run_tasks
from eval.run.setup_checks import (
    Finding,
    check_agent,
    check_model,
    check_sandbox,
    require_search,
    run_check,
)
from eval.run.solver import Solver
from eval.store.result import Result
from eval.store.run_folder import is_run, read_run
from eval.tasks.hub import HubDataset
from eval.tasks.task import Task, TaskSet
from tools.base.errors import GaiaError, InputError
from tools.base.temporary import TemporaryFolder
from tools.base.waiting import within

T = TypeVar("T")
_START_AGAIN = "To answer them all with another model or agent, start a new run with --out."


@dataclass(frozen=True)
class CourseRun:
    """A student's run in `folder`, on the questions of the service at `client`."""

    folder: Path
    client: CourseClient
    config: AgentConfig = field(repr=False)
    cancel: threading.Event = field(default_factory=threading.Event)
    private_cache: bool = False
    """Do not use the Hub's shared cache, which holds gated files that other tokens fetched."""
    review_updates_run: bool = False
    """A review also stores the service's changes in the run, for a page that shows its tasks."""

    def check(self, watcher: Watcher) -> None:
        """Try the sandbox, the service, its files and the model, and report each finding."""
        watcher.on_finding("Sandbox", self._wait(run_check, check_sandbox, self.config))
        try:
            with self._fetch(watcher) as tasks:
                found = Finding("ok", f"{self.client.url} has {len(tasks)} questions.")
                watcher.on_finding("Service", found)
                watcher.on_finding("Files", self._check_files(tasks))
        except ServiceError as error:
            watcher.on_finding("Service", Finding.of(error))
        if self.config.agent:
            watcher.on_status("Loading your agent")
            watcher.on_finding("Agent", self._wait(run_check, check_agent, self.config))
            return
        watcher.on_status("Asking the model for one token")
        watcher.on_finding("Model", self._wait(run_check, check_model, self._config_with_model()))

    def answer(
        self, watcher: Watcher, *, rerun: Collection[str] = (), workers: int = 1
    ) -> str | None:
        """Answer the unfinished tasks, or only those in `rerun`. Return why it paused, if it did.

        The model and the settings may differ from the last time. The run records the change.
        """
        with self._fetch(watcher) as tasks:
            selected = _select(tasks, rerun)
            if is_run(self.folder):
                rerun = self._bring_up_to_date(tasks, rerun, watcher)
            if (files := self._check_files(tasks)).status != "ok":
                watcher.on_finding("Files", files)
            if not rerun and self._finished() >= {task.task_id for task in tasks}:
                watcher.on_finding("Tasks", Finding("ok", "None is left to answer.", _START_AGAIN))
                return None
            watcher.on_status(PREPARING)
            config = self._config_with_model()
            solver = self._wait(_CourseSolver, self.client.url, config, self.cancel, watcher)
            if self.client.official:
                watcher.on_status("Trying one search")
                self._wait(require_search, solver.agent)
            return run_tasks(
                self.folder,
                TaskSet("course", selected),
                solver,
                pool=Threads(workers),
                cancel=self.cancel,
                rerun=rerun,
                may_change=solver.describe()["fingerprint"],
                on_start=watcher.on_start,
                on_result=watcher.on_result,
            )

    def review(self, username: str | None, agent_code: str) -> Review:
        """Return what `submit` would send. `username` defaults to the token's account name."""
        run = read_run(self.folder)
        name = (username or "").strip() or account_name(hub_token(self.config))
        if not name:
            raise InputError(
                "Your user name is needed, and there is no Hugging Face token to look it up with.",
                "Give --username.",
            )
        check_submittable(run, agent_code)
        try:
            with self._fetch(Watcher()) as tasks:
                news = find_changes(run.tasks, tasks)
                if self.review_updates_run:
                    with suppress(GaiaError):  # A run that is locked can still be reviewed.
                        follow_changes(run, tasks)
                        run = read_run(self.folder)
                return review_run(run, tasks, news, self.client, name, agent_code)
        except ServiceError as error:
            raise NotCountedError(str(error), NOT_COUNTED) from error

    def submit(self, reviewed: Submission) -> SubmitReply:
        """Send what was reviewed, once, if the run and the questions are still the same."""
        if reviewed != self.review(reviewed.username, reviewed.agent_code).submission:
            raise InputError(
                "The answers or the questions have changed since the review, so nothing was sent.",
                "Review it again.",
            )
        return send(reviewed, self.client, self.folder)

    @contextmanager
    def _fetch(self, watcher: Watcher) -> Iterator[list[Task]]:
        watcher.on_status(f"Fetching the questions and their files from {self.client.url}")
        with TemporaryFolder() as files:
            cache = files / "hub" if self.private_cache else None
            dataset = HubDataset(hub_token(self.config), cache=cache)
            yield [
                self._wait(fetch_task, question, files / str(number), self.client, dataset)
                for number, question in enumerate(self._wait(self.client.questions))
            ]

    def _wait(self, function: Callable[..., T], *args: Any) -> T:
        """Call `function`, but stop waiting for it as soon as `cancel` is set."""
        return within(None, partial(function, *args), partial(check_cancelled, self.cancel))

    def _finished(self) -> set[str]:
        return read_run(self.folder).finished if is_run(self.folder) else set()

    def _check_files(self, tasks: list[Task]) -> Finding:
        finished = self._finished()
        missing = [task for task in tasks if task.unavailable and task.task_id not in finished]
        if not missing:
            return Finding("ok", "Every file that is needed can be downloaded.")
        names = ", ".join(f"{task.task_id}: {task.file.name}" for task in missing if task.file)
        text = f"These tasks lack their file, and are left for later: {names}."
        return Finding("problem", text, str(missing[0].unavailable))

    def _bring_up_to_date(
        self, tasks: list[Task], rerun: Collection[str], watcher: Watcher
    ) -> Collection[str]:
        """Apply the service's changes to the run. Return the finished tasks to answer again."""
        run = read_run(self.folder)
        if not run.is_of_a_course:
            raise InputError(f"{self.folder} is not a course run.", "Start a new run with --out.")
        if changes := follow_changes(run, tasks).describe():
            watcher.on_finding("Questions", Finding("note", changes, "The other answers are kept."))
        if rerun:
            remember_reruns(read_run(self.folder), rerun)
        return rerun or pending_reruns(read_run(self.folder))

    def _config_with_model(self) -> AgentConfig:
        """If no model is named, use the run's last model, even if the default has changed."""
        if self.config.model or self.config.agent:
            return self.config
        model, base_url = last_model(self.folder)
        # Never take the address from the run: an uploaded run could send the user's key anywhere.
        if base_url and not self.config.base_url and not str(model).startswith("local:"):
            raise InputError(
                f"This run last used {model} at {base_url}.",
                "Give --model and --base-url, to go on with that model or another.",
            )
        return self.config.model_copy(update={"model": model})


def _select(tasks: list[Task], rerun: Collection[str]) -> list[Task]:
    by_id = {task.task_id: task for task in tasks}
    for task_id in rerun:
        if task_id not in by_id:
            raise InputError(f"The service has no task {task_id}.")
        if reason := by_id[task_id].unavailable:
            raise InputError(reason)
    return [task for task in tasks if not rerun or task.task_id in rerun]


def default_folder(client: CourseClient) -> Path:
    """Return the service's own run folder, which the page and the command line share."""
    address = urlsplit(client.url)
    suffix = "" if client.official else f"-{address.netloc}{address.path}"
    return Path("runs", re.sub(r"[^\w.-]+", "-", f"course{suffix}"))


def last_model(folder: Path) -> tuple[str | None, str | None]:
    """The model that a run last used, and the address of its server if it had one."""
    info = read_run(folder).info if is_run(folder) else {}
    if info.get("agent"):  # Someone else's agent chose its model itself.
        return None, None
    config = info.get("config")
    model, base_url = info.get("model"), isinstance(config, dict) and config.get("base_url")
    return str(model) if model else None, str(base_url) if base_url else None


class _CourseSolver(Solver):
    """A solver that saves the service's URL in run.json, for `course submit` to use."""

    def __init__(
        self, service: str, config: AgentConfig, cancel: threading.Event, watcher: Watcher
    ) -> None:
        super().__init__(config, cancel, watcher.on_step, watcher.on_wait)
        self._service, self._watcher = service, watcher

    def __call__(self, task: Task) -> Result:
        self._watcher.on_task(task.task_id)
        return super().__call__(task)

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"service": self._service}
