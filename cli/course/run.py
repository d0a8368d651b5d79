"""`gaia-agent course run`."""

from argparse import Namespace

from agent import AgentConfig
from cli.options.common import agent_settings
from cli.progress import ProgressDisplay
from cli.running import on_ctrl_c
from cli.summary import show_summary
from cli.terminal import say
from eval.course.student.client import CourseClient
from eval.course.student.reruns import notes_on, pending_reruns
from eval.course.student.run import CourseRun, default_folder
from eval.course.student.watcher import Watcher
from eval.run.setup_checks import Finding
from eval.scorers.rows import rows_of
from eval.store.result import Result
from eval.store.run_folder import read_run
from eval.store.stored_run import Run


def run(args: Namespace) -> int:
    config = AgentConfig.load(args.config, **agent_settings(args))
    client = CourseClient.from_settings(args.url)
    course = CourseRun(args.out or default_folder(client), client, config)
    with on_ctrl_c(course.cancel), ProgressDisplay() as progress:
        paused = course.answer(_Terminal(progress), rerun=args.rerun, workers=args.workers)

    stored = read_run(course.folder)
    show_summary(stored, args.json)
    outcomes = {row.outcome for row in rows_of(stored)}
    notes, unfinished = notes_on(stored), pending_reruns(stored)
    for task_id, note in notes.items():
        say(f"{task_id}: {note}")
    if paused:
        say(f"Paused. {paused}")
    if work_left := bool(unfinished or outcomes & {"pending", "error"}):
        say("Running again answers the pending and failed tasks, and keeps the rest.")
    if "answered" in outcomes:
        moved = "" if stored.info.get("service") == client.url else f" --url {client.url}"
        say("This command sends nothing. To submit, with a public link to your code as URL:")
        say(f"  gaia-agent course submit {course.folder}{moved} --agent-code URL")
    return 1 if paused or work_left or notes.keys() & args.rerun else 0


class _Terminal(Watcher):
    def __init__(self, progress: ProgressDisplay) -> None:
        self._progress = progress

    def on_status(self, text: str) -> None:
        say(text)

    def on_finding(self, name: str, finding: Finding) -> None:
        say(f"{name}: {finding.text}\n{finding.fix}".strip())

    def on_start(self, run: Run) -> None:
        self._progress.start(run)

    def on_wait(self, task_id: str, reason: str, seconds: float) -> None:
        how_long = f" Trying again in {max(seconds, 1):.0f} s." if seconds else ""
        say(f"{task_id}: {reason}{how_long}")

    def on_result(self, result: Result) -> None:
        self._progress.advance(result)
