"""How the terminal and the page follow a course run."""

from agent import Step
from eval.run.setup_checks import Finding
from eval.store.result import Result
from eval.store.stored_run import Run

PREPARING = "Preparing the model. An embedded one is downloaded on first use."


class Watcher:
    """Receives the events of a course run. The terminal and the page override those they show."""

    def on_status(self, text: str) -> None:
        """What the run is doing before its first task."""

    def on_finding(self, name: str, finding: Finding) -> None:
        """Something that the student should know, such as a missing file."""

    def on_start(self, run: Run) -> None:
        """The model is ready, and the first task is about to start."""

    def on_task(self, task_id: str) -> None:
        """A task has started. This and the next two are called in the thread that solves it."""

    def on_step(self, task_id: str, step: Step) -> None:
        """A task has finished a step."""

    def on_wait(self, task_id: str, reason: str, seconds: float) -> None:
        """A task has to wait for its model. `seconds` is 0 if it is not known how long."""

    def on_result(self, result: Result) -> None:
        """A task has ended, and its result is on the disk."""
