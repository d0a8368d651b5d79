"""`gaia-agent course run`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from agent import AgentConfig
from cli.display.summary import show_summary
from cli.flags import (
    add_agent_flags,
    add_json_flag,
    add_model_flags,
    add_url_flag,
    flag_settings,
    positive,
)
from cli.terminal import on_stop_signals, say
from eval.course.student.client import CourseClient
from eval.course.student.reruns import notes_on, pending_reruns
from eval.scorers.rows import rows_of
from eval.store.run_folder import read_run


def add_flags(parser: ArgumentParser) -> None:
    add_json_flag(parser)
    add_url_flag(parser)
    parser.add_argument(
        "--out", metavar="RUN", type=Path, help="the run folder (default: under runs/)"
    )
    parser.add_argument(
        "--rerun", metavar="ID", nargs="+", default=[], help="answer only these tasks again"
    )
    parser.add_argument(
        "--workers",
        metavar="N",
        type=positive,
        default=1,
        help="tasks to run at a time (default: 1)",
    )
    add_model_flags(parser)
    add_agent_flags(parser)


def run(args: Namespace) -> int:
    from cli.display.progress import CourseProgress
    from eval.course.student.run import CourseRun, default_folder

    config = AgentConfig.load(args.config, **flag_settings(args))
    client = CourseClient.from_settings(args.url)
    course = CourseRun(args.out or default_folder(client), client, config)
    with on_stop_signals(course.cancel.set), CourseProgress() as progress:
        paused = course.answer(progress, rerun=args.rerun, workers=args.workers)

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
