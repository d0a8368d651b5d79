"""The commands that make and read runs."""

from pathlib import Path

from cli.options.common import Commands, add_command, add_model_flags, positive


def add_commands(commands: Commands) -> None:
    evaluate = add_command(
        commands, "eval", "cli.evaluate", "run and score tasks; the same command resumes"
    )
    evaluate.add_argument(
        "tasks",
        metavar="TASKS",
        nargs="?",
        default="sample",
        help="`sample` (the default), a folder in GAIA's layout, or a task file",
    )
    evaluate.add_argument("--out", metavar="RUN", type=Path, help="the run folder (under runs/)")
    evaluate.add_argument("--split", default="validation", help="the split (validation)")
    evaluate.add_argument(
        "--level", metavar="N", action="append", default=[], help="only this level; may be repeated"
    )
    evaluate.add_argument("--limit", metavar="N", type=positive, help="only the first N tasks")
    evaluate.add_argument(
        "--workers", metavar="N", type=positive, default=1, help="tasks at a time (1)"
    )
    add_model_flags(evaluate)

    report = add_command(commands, "report", "cli.report", "show a run's answers and score")
    report.add_argument("run", metavar="RUN", type=Path, help="a run folder")
