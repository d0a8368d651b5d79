"""The `course` commands, and `app`, which serves the web page."""

import argparse
from datetime import date, datetime, time
from pathlib import Path

from cli.options.common import Commands, add_agent_flags, add_command, add_model_flags, positive


def add_commands(commands: Commands) -> None:
    course = commands.add_parser("course", help="take the Agents Course's test, or host your own")
    group = course.add_subparsers(title="commands", metavar="COMMAND", required=True)
    _add_student_commands(group)
    _add_instructor_commands(group)
    _add_homework_commands(group)

    app = _add_plain_command(commands, "app", "cli.app", "serve the web page")
    app.add_argument(
        "--port", metavar="P", type=_port, help="the port (default: 7860, or the next free one)"
    )
    _add_url_flag(app)
    add_model_flags(app)
    add_agent_flags(app)


def _add_student_commands(group: Commands) -> None:
    run = add_command(
        group, "run", "cli.course.run", "answer the course's questions; run it again to resume"
    )
    _add_url_flag(run)
    run.add_argument(
        "--out", metavar="RUN", type=Path, help="the run folder (default: under runs/)"
    )
    run.add_argument(
        "--rerun", metavar="ID", nargs="+", default=[], help="answer only these tasks again"
    )
    run.add_argument(
        "--workers",
        metavar="N",
        type=positive,
        default=1,
        help="tasks to run at a time (default: 1)",
    )
    add_model_flags(run)
    add_agent_flags(run)

    submit = add_command(group, "submit", "cli.course.submit", "send a run's answers to be scored")
    submit.add_argument("run", metavar="RUN", type=Path, help="a run folder")
    submit.add_argument(
        "--url", metavar="U", help="the scoring service (default: the one that the run used)"
    )
    submit.add_argument(
        "--username",
        metavar="N",
        help="your user name (default: the owner of your Hugging Face token)",
    )
    submit.add_argument(
        "--agent-code",
        metavar="URL",
        help="required: a public link to your agent's code, which the leaderboard shows beside "
        "your score, such as https://huggingface.co/spaces/YOU/NAME/tree/main or a GitHub address",
    )
    submit.add_argument(
        "--key", help="your key, if your instructor gave one (default: $GAIA_AGENT_COURSE_KEY)"
    )
    submit.add_argument("--yes", action="store_true", help="send without asking")


def _add_instructor_commands(group: Commands) -> None:
    serve = _add_plain_command(group, "serve", "cli.course.serve", "host an assignment")
    grades = _add_plain_command(
        group, "grades", "cli.course.grades", "print an assignment's grades as CSV"
    )
    for parser in (serve, grades):
        parser.add_argument("tasks", metavar="TASKS", help="the task file, with its answers")
        parser.add_argument(
            "--db",
            metavar="FILE",
            type=Path,
            help="the database of submissions (default: TASKS.submissions.sqlite)",
        )
        parser.add_argument(
            "--keys",
            metavar="FILE.csv",
            type=Path,
            help="the class list, with a username and a key in each row",
        )
    grades.add_argument(
        "--out", metavar="FILE.csv", type=Path, help="write the CSV to this file, not to stdout"
    )
    serve.add_argument(
        "--host",
        metavar="H",
        default="127.0.0.1",
        help="the address to listen on (default: 127.0.0.1)",
    )
    serve.add_argument(
        "--port", metavar="P", type=_port, default=8000, help="the port (default: 8000)"
    )
    serve.add_argument(
        "--scorer",
        choices=["course", "gaia"],
        default="course",
        help="the course's exact match (the default), or GAIA's more lenient one",
    )
    serve.add_argument(
        "--deadline",
        metavar="TIME",
        type=_deadline,
        help="when submissions close, such as 2027-03-01T17:00+01:00; a time with no zone is "
        "local, and a date alone means the end of that day",
    )
    serve.add_argument(
        "--max-attempts",
        metavar="N",
        type=positive,
        help="the most submissions that each student may send",
    )

    keys = _add_plain_command(group, "keys", "cli.course.keys", "print a key for each student")
    keys.add_argument(
        "roster", metavar="CLASS.csv", type=Path, help="a table with a username column"
    )


def _add_homework_commands(group: Commands) -> None:
    job = "copy the project for students, without the exercises' solutions"
    handout = _add_plain_command(group, "handout", "cli.course.handout", job)
    handout.add_argument("target", metavar="TARGET", type=Path, help="a new folder or .zip file")

    job = "run the exercises' checks on students' forks or zips, and print a CSV"
    mark = _add_plain_command(group, "mark", "cli.course.mark", job)
    mark.add_argument(
        "folder",
        metavar="FOLDER",
        type=Path,
        help="a folder with one subfolder or zip for each student",
    )
    mark.add_argument(
        "--out", metavar="FILE.csv", type=Path, help="write the CSV to this file, not to stdout"
    )
    mark.add_argument(
        "--checks",
        metavar="FOLDER",
        type=Path,
        help="the folder of your check_*.py files (default: exercises/)",
    )
    mark.add_argument(
        "--time-limit",
        metavar="SECONDS",
        type=positive,
        default=120,
        help="the time limit for each check (default: 120)",
    )
    mark.add_argument(
        "--workers",
        metavar="N",
        type=positive,
        default=1,
        help="submissions to mark at a time (default: 1)",
    )
    mark.add_argument(
        "--unconfined",
        action="store_true",
        help="run students' code even if the sandbox cannot protect your files",
    )


def _add_plain_command(
    commands: Commands, name: str, module: str, job: str
) -> argparse.ArgumentParser:
    """Add a command, as `add_command` does, but without --json."""
    added = commands.add_parser(name, help=job, description=f"{job[0].upper()}{job[1:]}.")
    added.set_defaults(module=module)
    return added


def _add_url_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--url",
        metavar="U",
        help="the scoring service (default: $GAIA_AGENT_COURSE_URL, else the Agents Course's)",
    )


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _deadline(text: str) -> datetime:
    try:
        if len(text) <= len("2027-03-01"):
            return datetime.combine(date.fromisoformat(text), time.max).astimezone()
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not like 2027-03-01T17:00+01:00") from None
    return moment if moment.tzinfo else moment.astimezone()
